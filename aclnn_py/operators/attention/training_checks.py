"""What the chip refuses of attention for training."""

from __future__ import annotations

import itertools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.attention import masks
from aclnn_py.operators.attention.options import present, refuse_options
from aclnn_py.operators.attention.training_call import (
    AFTER_SCALING,
    BEFORE_SCALING,
    COMPRESSED_SHIFT_ROWS,
    SLOPES,
    SLOPES_OF_ROOTS,
    Call,
)
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.refusal import not_emulated

_MAX_HEAD_SIZE = 768
_PREFIX_MASK = (3072, 2048)


def check_arguments(chip: Chip, call: Call) -> None:
    """What phase one sees."""
    if chip.is_950 and call.query.dtype.is_floating and call.query.dtype.bits == 8:
        raise not_emulated(f"attention in {call.query.dtype}")
    refuse_options(call.d_scale_q, call.d_scale_k, call.d_scale_v)
    checks.require_dtype(dt.FLOATS, call.query)
    checks.require_same_dtype(call.query, call.key, call.value, call.query_rope, call.key_rope)
    checks.require_plain_format(call.query, call.key, call.value)
    if call.pse_type in (SLOPES, SLOPES_OF_ROOTS):
        checks.require(
            call.pse_shift, f"pseType is {call.pse_type}, which needs a tensor of slopes"
        )
        checks.require_dtype([dt.FLOAT32], call.pse_shift)
    else:
        checks.require_same_dtype(call.query, call.pse_shift)
    checks.require_dtype([dt.FLOAT32], call.sink)
    checks.require(call.head_num > 0, f"headNum is {call.head_num}; it must be positive")
    query, key, value = call.sizes()
    checks.require(
        _MAX_HEAD_SIZE >= query.size == key.size >= value.size,
        f"the head sizes of query, key and value are {query.size}, {key.size} and {value.size}; "
        f"the first two must match and lie between the third and {_MAX_HEAD_SIZE}",
    )
    if call.query_rope or call.key_rope:
        _check_rope(chip, call)


def _check_rope(chip: Chip, call: Call) -> None:
    message = "the rope parts of query and key must both be given, or neither"
    checks.require(call.query_rope and call.key_rope, message, checks.NULL)
    assert call.query_rope is not None
    size = call.query_rope.shape[-1:]
    checks.require_shape((*call.query.shape[:-1], *size), call.query_rope)
    checks.require_shape((*call.key.shape[:-1], *size), call.key_rope)
    if "H" in call.input_layout:
        raise not_emulated(f"attention with rope parts in {call.input_layout}")
    if not chip.is_950:
        checks.require(call.atten_mask, "rope parts need attenMaskOptional", checks.NULL)
        is_plain = (
            not call.pse_shift
            and call.keep_prob == 1
            and call.sparse_mode != masks.COMPRESSED_PREFIX
        )
        checks.require(
            is_plain and call.query.dtype is dt.BFLOAT16 and size <= call.query.shape[-1:],
            "on the 910B, rope parts must be bfloat16 and no wider than a head, with no position "
            "shift, dropout or prefix",
        )


def check_tiling(chip: Chip, call: Call) -> None:
    """What the chip finds only when it cuts the work into tiles."""
    query, key, value = call.sizes()
    tensors = call.query, call.key, call.value
    checks.require(
        query.heads == call.head_num
        and key.heads
        and query.heads % key.heads == 0
        and (query.batch, *key[1:3]) == key[:3] == value[:3]
        and all(
            sizes.shape_in(call.input_layout) == each.shape
            for sizes, each in zip((query, key, value), tensors, strict=True)
        ),
        f"in {call.input_layout} with headNum {call.head_num}, query {call.query.shape}, key "
        f"{call.key.shape} and value "
        f"{call.value.shape} do not agree; the heads of key and value must divide those of query",
        TILING,
    )
    lengths = call.lengths()
    if call.is_packed:
        ends = call.actual_seq_q_len or (), call.actual_seq_kv_len or ()
        checks.require(
            len(ends[0]) == len(ends[1]) > 0
            and min(*ends[0], *ends[1]) >= 0
            and sum(rows for rows, _ in lengths) <= query.length
            and sum(keys for _, keys in lengths) <= key.length,
            f"the sequences end at {ends[0]} and {ends[1]}; TND needs equally many running totals, "
            f"within the {query.length} queries and {key.length} keys",
            TILING,
        )
    message = f"keepProb is {call.keep_prob}; it must be above 0 and at most 1"
    checks.require(0 < call.keep_prob <= 1, message, TILING)
    if drop_mask := present(call.drop_mask):
        bits = query.heads * sum(rows * keys for rows, keys in lengths)
        message = f"{drop_mask.name} is {drop_mask}; it must be uint8, with {bits} bits"
        checks.require(drop_mask.dtype is dt.UINT8 and 8 * drop_mask.size >= bits, message, TILING)
    checks.require_shape((query.heads,), present(call.sink), status=TILING)
    if call.query.size and call.key.size:
        _check_shift(chip, call, lengths)
        _check_mask(call, lengths)


def _check_shift(chip: Chip, call: Call, lengths: list[tuple[int, int]]) -> None:
    shift, heads, batch = present(call.pse_shift), call.head_num, len(lengths)
    types = [AFTER_SCALING, BEFORE_SCALING, SLOPES, SLOPES_OF_ROOTS]
    if not shift and not chip.is_950:
        types = [BEFORE_SCALING]
    message = f"pseType is {call.pse_type}; it must be {checks.one_of(types)}"
    checks.require(call.pse_type in types, message, TILING)
    if not shift:
        return
    rows, keys = map(max, zip(*lengths, strict=True))
    heights = [] if call.is_packed else [rows, 1]
    if rows == keys > COMPRESSED_SHIFT_ROWS or call.is_packed:
        heights.append(COMPRESSED_SHIFT_ROWS)
    shapes: list[tuple[int, ...]] = [
        (each, heads, height, keys) for each in (batch, 1) for height in heights
    ]
    if call.pse_type >= SLOPES:
        checks.require(
            rows == keys, f"slopes need as many queries as keys, not {rows} and {keys}", TILING
        )
        shapes = [(heads,), (batch, heads)]
    elif call.is_packed:
        shapes.append((heads * sum(keys for _, keys in lengths),))
        shapes.append((heads * sum(rows * keys for rows, keys in lengths),))
    message = f"{shift.name} is {shift.shape}; it must be {checks.one_of(dict.fromkeys(shapes))}"
    checks.require(shift.shape in shapes, message, TILING)


def _check_mask(call: Call, lengths: list[tuple[int, int]]) -> None:
    mode, mask = call.sparse_mode, present(call.atten_mask)
    modes = [each for each in range(9) if each != masks.PREFIX] if call.is_packed else range(7)
    message = f"sparseMode is {mode}; in {call.input_layout} it must be {checks.one_of(modes)}"
    checks.require(mode in (modes if mask else range(9)), message, TILING)
    if not mask:
        return
    checks.require_dtype([dt.BOOL, dt.UINT8], mask, status=TILING)
    batch, plane = len(lengths), tuple(map(max, zip(*lengths, strict=True)))
    fronts = [(), (1, 1), (batch, 1), (batch, call.head_num)]
    shapes = [(*front, *plane) for front in fronts[2 * (mode == masks.PREFIX and batch > 1) :]]
    if masks.is_compressed(mode):
        shapes = [_PREFIX_MASK if mode == masks.COMPRESSED_PREFIX else masks.TRIANGLE]
    elif call.is_packed:
        shapes.append(tuple(map(sum, zip(*lengths, strict=True))))
    message = (
        f"{mask.name} is {mask.shape}; in sparseMode {mode} it must be "
        f"{checks.one_of(dict.fromkeys(shapes))}"
    )
    checks.require(mask.shape in shapes, message, TILING)
    if mode == masks.COMPRESSED_PREFIX:
        prefix = call.prefix or ()
        checks.require(
            len(prefix) == batch
            and all(
                max(keys - rows, 0) <= each <= keys
                for each, (rows, keys) in zip(prefix, lengths, strict=True)
            ),
            f"prefixOptional is {prefix}; it needs a length for each of {batch} sequences, "
            "from its number of keys less that of queries up to its number of keys",
            TILING,
        )
    for sequence, (rows, keys) in enumerate(lengths):
        if rows and keys:
            _check_window(call, mode_of(call, lengths, sequence), rows, keys)


def mode_of(call: Call, lengths: list[tuple[int, int]], sequence: int) -> int:
    """The last two modes have a band in one sequence, which was cut between two devices."""
    if call.sparse_mode == masks.CAUSAL_THEN_BAND:
        is_last = not any(rows for rows, _ in itertools.islice(lengths, sequence + 1, None))
        return masks.BAND if is_last else masks.RIGHT_DOWN_CAUSAL
    if call.sparse_mode == masks.BAND_THEN_CAUSAL:
        is_first = not any(rows for rows, _ in itertools.islice(lengths, sequence))
        return masks.BAND if is_first else masks.LEFT_UP_CAUSAL
    return call.sparse_mode


def _check_window(call: Call, mode: int, rows: int, keys: int) -> None:
    if mode > masks.BAND:
        return
    before, after = call.pre_tokens, call.next_tokens
    window = masks.window_of(mode, rows, keys, before, after)
    if call.is_packed:
        is_valid, rule = (
            window.highest >= 0 and window.lowest <= keys - rows,
            "every query must see a key",
        )
    else:
        is_valid, rule = (
            window.highest > -rows and window.lowest < keys,
            "some query must see a key",
        )
    checks.require(
        is_valid and window.lowest <= window.highest,
        f"sparseMode is {call.sparse_mode}, preTokens {before} and nextTokens {after}, for {rows} "
        "queries "
        f"and {keys} keys; in {call.input_layout}, {rule}",
        TILING,
    )
    checks.require(
        mode != masks.BAND or call.sparse_mode == masks.BAND or before >= keys,
        f"preTokens is {before}; in sparseMode {call.sparse_mode} it must cover the band's {keys} "
        "keys",
        TILING,
    )
