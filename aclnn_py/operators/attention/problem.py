"""One attention call: its checks, and its kernels over arrays in any of the layouts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import round_to, widen
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, not_emulated
from aclnn_py.operators.random_numbers.source import (
    apply_mask,
    draw_mask,
    generator,
    mask_bytes,
)

# For each layout: its rank, and where B, N, S and D lie once H is split into N and D.
_LAYOUTS = {
    "BNSD": (4, (0, 1, 2, 3)),
    "BSND": (4, (0, 2, 1, 3)),
    "BSH": (3, (0, 2, 1, 3)),
    "SBH": (3, (1, 2, 0, 3)),
}
_DEFAULT_MASK, _ALL_MASK, _LEFT_UP_CAUSAL, _RIGHT_DOWN_CAUSAL, _BAND = range(5)
_LAST_SPARSE_MODE = 8
_COMPRESSED_MASK = (2048, 2048)
_MAX_HEAD_SIZE = 768
_HANDLES_HIDDEN_ROWS = 2
# Each row's maximum and sum are repeated to fill a 32-byte block.
_STATISTIC_COPIES = 8
_LARGEST = np.finfo(np.float32).max
_TILING = Status.INNER_TILING_ERROR


class Options(NamedTuple):
    scale: float
    keep_prob: float
    pre_tokens: int
    next_tokens: int
    heads: int
    layout: str
    inner_precise: int
    sparse_mode: int
    # The seed and offset of a dropout mask that the operator draws itself.
    random_state: tuple[int, int] | None = None


class Attention:
    def __init__(
        self,
        query: TensorArg,
        key: TensorArg,
        value: TensorArg,
        drop_mask: TensorArg | None,
        mask: TensorArg | None,
        options: Options,
    ) -> None:
        self._options = options
        self._inputs = query, key, value
        self._drop_mask = None if drop_mask is None or drop_mask.is_empty else drop_mask
        self._mask = None if mask is None or mask.is_empty else mask
        checks.require_dtype(dt.FLOATS, query)
        checks.require_same_dtype(query, key, value)
        self._read_shapes()
        self._check_mask()
        self._check_dropout()

    def _read_shapes(self) -> None:
        query, key, value = self._inputs
        layout, heads = self._options.layout, self._options.heads
        if layout == "TND":
            raise not_emulated("the attention layout TND")
        checks.require(
            layout in _LAYOUTS, f"inputLayout is {layout!r}; it must be {checks.one_of(_LAYOUTS)}"
        )
        checks.require(heads > 0, f"headNum is {heads}; it must be positive")
        rank, self._order = _LAYOUTS[layout]
        checks.require_rank([rank], query, key, value)
        if query.is_empty or key.is_empty or value.is_empty:
            raise not_emulated("attention over an empty query, key or value")
        size = query.shape[-1] if rank == 4 else max(query.shape[-1] // heads, 1)
        key_heads = key.shape[self._order[1]] if rank == 4 else max(key.shape[-1] // size, 1)
        batch, query_heads, rows, _ = self._heads_first(query, heads)
        key_shape, value_shape = (
            self._heads_first(key, key_heads),
            self._heads_first(value, key_heads),
        )
        checks.require(
            _MAX_HEAD_SIZE >= size == key_shape[3] >= value_shape[3],
            f"the head sizes of query, key and value are {size}, {key_shape[3]} and "
            f"{value_shape[3]}; the first two must match and lie between it and {_MAX_HEAD_SIZE}",
        )
        checks.require(
            query_heads == heads
            and heads % key_heads == 0
            and key_shape[0] == batch
            and key_shape[:3] == value_shape[:3],
            f"in {layout} with headNum {heads}, query {query.shape}, key {key.shape} and value "
            f"{value.shape} do not agree; the heads of key and value must divide those of query",
            _TILING,
        )
        self._key_heads = key_heads
        self._scores = batch, heads, rows, key_shape[2]
        self._out_shape = (*query.shape[:-1], value_shape[3] * (1 if rank == 4 else heads))

    def _heads_first(self, tensor: TensorArg, heads: int) -> Shape:
        shape = tensor.shape
        if tensor.rank == 3:
            message = f"{tensor.name} is {shape}; its last axis does not split into {heads} heads"
            checks.require(shape[2] % heads == 0, message, _TILING)
            shape = (*shape[:2], heads, shape[2] // heads)
        return tuple(shape[axis] for axis in self._order)

    def _check_mask(self) -> None:
        mode, mask = self._options.sparse_mode, self._mask
        checks.require(
            0 <= mode <= _LAST_SPARSE_MODE,
            f"sparseMode is {mode}; it must be in 0..{_LAST_SPARSE_MODE}",
            _TILING,
        )
        if mode > _BAND:
            raise not_emulated(f"sparseMode {mode}")
        if mask is None:
            return
        checks.require_dtype([dt.BOOL, dt.UINT8], mask)
        batch, heads, *plane = self._scores
        shapes = [(*front, *plane) for front in [(), (1, 1), (batch, 1), (batch, heads)]]
        if mode >= _LEFT_UP_CAUSAL:
            shapes = [_COMPRESSED_MASK]
        message = (
            f"{mask.name} is {mask.shape}; in sparseMode {mode} it must be {checks.one_of(shapes)}"
        )
        checks.require(mask.shape in shapes, message, _TILING)

    def _check_dropout(self) -> None:
        keep_prob, drop_mask = self._options.keep_prob, self._drop_mask
        checks.require(
            0 < keep_prob <= 1,
            f"keepProb is {keep_prob}; it must be above 0 and at most 1",
            _TILING,
        )
        checks.require_dtype([dt.UINT8], drop_mask)
        if keep_prob < 1 and drop_mask is None and self._options.random_state is None:
            raise not_emulated("a keepProb below 1 with no dropMaskOptional")
        if keep_prob < 1 and drop_mask is not None:
            message = f"{drop_mask.name} is {drop_mask.shape}; it needs {self._scores} bits"
            checks.require(8 * drop_mask.size >= math.prod(self._scores), message, _TILING)

    def _check_results(self, maxima: TensorArg, sums: TensorArg, *like_out: TensorArg) -> None:
        checks.require_dtype([dt.FLOAT32], maxima, sums)
        checks.require_same_dtype(self._inputs[0], *like_out)
        checks.require_shape((*self._scores[:3], _STATISTIC_COPIES), maxima, sums, status=_TILING)
        checks.require_shape(self._out_shape, *like_out, status=_TILING)

    def forward(self, maxima: TensorArg, sums: TensorArg, out: TensorArg) -> Launch:
        self._check_results(maxima, sums, out)
        reads = [*self._inputs, self._drop_mask, self._mask]
        return Launch(self._attend, reads, [maxima, sums, out], needs_workspace=True)

    def backward(
        self,
        dy: TensorArg,
        maxima: TensorArg | None,
        sums: TensorArg | None,
        out: TensorArg | None,
        gradients: Sequence[TensorArg],
    ) -> Launch:
        if maxima is None or sums is None or out is None:
            message = (
                "softmaxMaxOptional, softmaxSumOptional and attentionInOptional are all needed"
            )
            raise Refusal(message, Status.PARAM_NULLPTR)
        self._check_results(maxima, sums, out, dy)
        for input, gradient in zip(self._inputs, gradients, strict=True):
            checks.require_same_dtype(input, gradient)
            checks.require_same_shape(input, gradient, status=_TILING)
        reads = [*self._inputs, self._drop_mask, self._mask, dy, maxima, sums, out]
        return Launch(self._differentiate, reads, gradients, needs_workspace=True)

    def _grouped(self, array: Array, heads: int) -> Array:
        """As (B, key heads, query heads for each, S, D), so that shared keys broadcast."""
        if array.ndim == 3:
            array = array.reshape(*array.shape[:2], heads, -1)
        array = widen(array).transpose(self._order)
        return array.reshape(array.shape[0], self._key_heads, -1, *array.shape[2:])

    def _in_layout(self, grouped: Array, shape: Shape) -> Array:
        heads_first = grouped.reshape(grouped.shape[0], -1, *grouped.shape[3:])
        return heads_first.transpose(np.argsort(self._order)).reshape(shape)

    def _outside_band(self, before: int, after: int, from_the_end: bool) -> Array:
        rows, columns = self._scores[2:]
        lead = np.arange(columns) - np.arange(rows)[:, None] - (columns - rows) * from_the_end
        return np.asarray((lead > after) | (-lead > before))

    def _hidden(self, mask: Array) -> Array:
        """Which scores are left out. The chip skips whole tiles on the word of sparseMode."""
        mode, band = (
            self._options.sparse_mode,
            (self._options.pre_tokens, self._options.next_tokens),
        )
        if mode <= _ALL_MASK:
            hidden = mask.astype(np.bool_, copy=False)
            if mode == _DEFAULT_MASK and (self._outside_band(*band, False) & ~hidden).any():
                chip_may_differ("attenMaskOptional shows scores outside preTokens and nextTokens")
            return hidden
        used = max(self._scores[2:])
        corner = mask[:used, :used] != 0
        if (corner == np.tri(len(corner), dtype=np.bool_)).any():
            chip_may_differ(f"sparseMode {mode} needs a mask that is set just above its diagonal")
        before, after = band if mode == _BAND else (used, 0)
        return self._outside_band(before, after, from_the_end=mode != _LEFT_UP_CAUSAL)

    def _masked_scores(self, query: Array, key: Array, mask: Array | None) -> Array:
        scores: Array = (query @ key.swapaxes(-1, -2)).reshape(self._scores)
        scores *= np.float32(self._options.scale)
        if mask is not None:
            hidden = self._hidden(mask)
            np.copyto(scores, -np.inf, where=hidden)
            options = self._options
            handled = (
                options.inner_precise == _HANDLES_HIDDEN_ROWS or options.sparse_mode > _ALL_MASK
            )
            if not handled and hidden.all(axis=-1).any():
                chip_may_differ("a row of scores is wholly masked, which needs innerPrecise 2")
        return scores

    def _dropout(self, drop_mask: Array | None) -> Callable[[Array], Array]:
        keep_prob, random_state = self._options.keep_prob, self._options.random_state
        if keep_prob < 1 and drop_mask is None and random_state is not None:
            size = mask_bytes(math.prod(self._scores))
            drop_mask = draw_mask(generator(*random_state), size, 1 - keep_prob)
        if keep_prob == 1 or drop_mask is None:
            return lambda values: values
        return partial(apply_mask, mask=drop_mask, scale=1 / keep_prob)

    def _for_cube(self, scores: Array) -> Array:
        """Scores, grouped, in the dtype in which the matrix unit gets them."""
        batch, _, *plane = self._scores
        return round_to(scores, self._inputs[0].dtype).reshape(batch, self._key_heads, -1, *plane)

    def _attend(
        self, query: Array, key: Array, value: Array, drop_mask: Array | None, mask: Array | None
    ) -> tuple[Array, Array, Array]:
        query = self._grouped(query, self._options.heads)
        key, value = self._grouped(key, self._key_heads), self._grouped(value, self._key_heads)
        scores = self._masked_scores(query, key, mask)
        maxima = np.maximum(scores.max(axis=-1, keepdims=True), -_LARGEST)
        powers = np.exp(scores - maxima)
        sums = powers.sum(axis=-1, keepdims=True)
        sums[sums == 0] = _LARGEST  # a wholly masked row gives zeros
        out = self._for_cube(self._dropout(drop_mask)(powers)) @ value
        out /= sums.reshape(*out.shape[:-1], 1)
        return maxima, sums, self._in_layout(out, self._out_shape)

    def _differentiate(
        self,
        query: Array,
        key: Array,
        value: Array,
        drop_mask: Array | None,
        mask: Array | None,
        dy: Array,
        maxima: Array,
        sums: Array,
        out: Array,
    ) -> tuple[Array, ...]:
        query, dy, out = (self._grouped(each, self._options.heads) for each in (query, dy, out))
        key, value = self._grouped(key, self._key_heads), self._grouped(value, self._key_heads)
        dropout = self._dropout(drop_mask)
        weights = np.exp(self._masked_scores(query, key, mask) - maxima[..., :1]) / sums[..., :1]
        of_weights = dropout((dy @ value.swapaxes(-1, -2)).reshape(self._scores))
        expected = (dy * out).sum(axis=-1).reshape(*self._scores[:3], 1)
        of_scores = self._for_cube(weights * (of_weights - expected))
        scale = np.float32(self._options.scale)
        gradients = (
            of_scores @ key * scale,
            (of_scores.swapaxes(-1, -2) @ query).sum(axis=2, keepdims=True) * scale,
            (self._for_cube(dropout(weights)).swapaxes(-1, -2) @ dy).sum(axis=2, keepdims=True),
        )
        pairs = zip(gradients, self._inputs, strict=True)
        return tuple(self._in_layout(gradient, input.shape) for gradient, input in pairs)
