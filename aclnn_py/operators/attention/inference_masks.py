"""The masks and shifts that attention for inference takes."""

from __future__ import annotations

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.attention import masks
from aclnn_py.operators.attention.inference_call import Call
from aclnn_py.operators.attention.options import present
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.refusal import not_emulated

_TREE_MASK = 9


def _plane(call: Call) -> tuple[int, int]:
    """The rows and columns that a mask or a shift must have at least."""
    rows = max(call.row_counts()) if call.is_packed else call.query_sizes().length
    if call.is_paged:
        return rows, -(-max(call.key_counts()) // call.block_size) * call.block_size
    if call.is_packed:
        return rows, max(call.key_counts())
    return rows, max(call.cache_sizes(each).length for each in call.keys)


def check_shift(call: Call) -> None:
    if not (shift := present(call.pse_shift)):
        return
    if call.pse_type:
        raise not_emulated(f"attention for inference with pseType {call.pse_type}")
    checks.require(
        not call.is_packed and not call.query_rope,
        f"{shift.name} does not go with packed tokens or rope parts",
        TILING,
    )
    (batch, heads, *_), (rows, keys) = call.query_sizes(), _plane(call)
    checks.require(
        shift.rank == 4
        and shift.shape[:2] in ((batch, heads), (1, heads))
        and shift.shape[2] >= rows
        and shift.shape[3] >= keys,
        f"{shift.name} is {shift.shape}; it must be ({batch} or 1, {heads}, at least {rows}, at "
        f"least {keys})",
        TILING,
    )


def mode_of(chip: Chip, call: Call) -> int:
    """For a single query, the 910B reads a plain mask whatever sparseMode says."""
    mask = present(call.atten_mask)
    is_single = call.query_sizes().length == 1 and not call.is_packed
    has_triangle = (
        mask and mask.shape[-2:] == masks.TRIANGLE and masks.is_compressed(call.sparse_mode)
    )
    if is_single and not chip.is_950 and not has_triangle:
        return masks.ALL_MASK if mask else masks.DEFAULT_MASK
    return call.sparse_mode


def check_mask(chip: Chip, call: Call) -> None:
    mode, mask = mode_of(chip, call), present(call.atten_mask)
    if mode == _TREE_MASK:
        raise not_emulated(f"sparseMode {mode}")
    modes = range(masks.BAND + 1) if mask else [masks.DEFAULT_MASK]
    if mask and call.is_packed and not chip.is_950:
        modes = range(masks.LEFT_UP_CAUSAL, masks.BAND + 1)
    message = (
        f"sparseMode is {mode}; in {call.layout} with {'a' if mask else 'no'} mask it must be "
        f"{checks.one_of(modes)}"
    )
    checks.require(mode in modes, message, TILING)
    if not mask:
        return
    message = (
        f"preTokens is {call.pre_tokens} and nextTokens {call.next_tokens}, which leaves no key"
    )
    checks.require(
        mode not in (masks.DEFAULT_MASK, masks.BAND) or call.pre_tokens + call.next_tokens >= 0,
        message,
        TILING,
    )
    batch, (rows, keys) = len(call.row_counts()), _plane(call)
    if masks.is_compressed(mode):
        is_valid, rule = (
            mask.shape in [(1,) * extra + masks.TRIANGLE for extra in range(3)],
            str(masks.TRIANGLE),
        )
    else:
        shape = mask_shape(call, mask.shape)
        is_valid = (
            len(shape) == 4
            and shape[:2] in ((1, 1), (batch, 1))
            and shape[2] >= rows
            and shape[3] >= keys
        )
        is_valid &= mask.rank > 2 or not chip.is_950
        rule = (
            f"({batch} or 1, 1, at least {rows}, at least {keys}), with or without the second axis"
        )
    checks.require(
        is_valid, f"{mask.name} is {mask.shape}; in sparseMode {mode} it must be {rule}", TILING
    )


def mask_shape(call: Call, shape: Shape) -> Shape:
    """A plain mask as (batch, 1, rows, keys). For single queries, two axes are batch and keys."""
    if len(shape) == 2:
        shape = (shape[0], 1, shape[1]) if call.query_sizes().length == 1 else (1, *shape)
    return (shape[0], 1, *shape[1:]) if len(shape) == 3 else shape
