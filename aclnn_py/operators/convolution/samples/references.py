"""The convolutions' formulas in float64, one kernel tap at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected

_NARROWEST_FIRST = (dt.BFLOAT16, dt.FLOAT16, dt.FLOAT32)


class Formula(NamedTuple):
    """narrow[n, o, p] = sum over i and t of weight[o, i, t] * padded[n, i, p * s + t * d].

    `padded` is the wide tensor with `sides` zeros around it, and i runs over o's group.
    """

    wide: Shape
    narrow: Shape
    weight: Shape
    stride: Sequence[int]
    padding: Sequence[int]
    dilation: Sequence[int]
    groups: int

    def narrow_from(self, wide: Array, weight: Array) -> Array:
        padded, narrow = self._padded(wide), np.zeros(self.narrow)
        for filters, window in self._taps(weight, padded):
            terms = filters @ _flat(window)
            narrow += terms.reshape(self.narrow)
        return narrow

    def wide_from(self, narrow: Array, weight: Array) -> Array:
        padded = self._padded(np.zeros(self.wide))
        for filters, window in self._taps(weight, padded):
            terms = filters.swapaxes(1, 2) @ _flat(self._grouped(narrow))
            window += terms.reshape(window.shape)
        starts = [before for before, _ in self._sides()]
        ends = np.add(starts, self.wide[2:])
        inside: list[Any] = list(map(slice, starts, ends))
        return padded[(..., *inside)].reshape(self.wide)

    def weight_from(self, wide: Array, narrow: Array) -> Array:
        weight = np.zeros(self.weight)
        for filters, window in self._taps(weight, self._padded(wide)):
            filters += (_flat(self._grouped(narrow)) @ _flat(window).swapaxes(2, 3)).sum(axis=0)
        return weight

    def _sides(self) -> list[tuple[int, int]]:
        if len(self.padding) == len(self.stride):
            return [(both, both) for both in self.padding]
        return list(zip(self.padding[::2], self.padding[1::2], strict=True))

    def _grouped(self, tensor: Array) -> Array:
        images, channels, *space = tensor.shape
        return tensor.reshape(images, self.groups, channels // self.groups, *space)

    def _padded(self, wide: Array) -> Array:
        return np.pad(self._grouped(wide), [(0, 0)] * 3 + self._sides())

    def _taps(self, weight: Array, padded: Array) -> Iterator[tuple[Array, Array]]:
        """Views of each tap's weights, and of what they meet in the padded tensor."""
        filters = weight.reshape(self.groups, -1, *self.weight[1:])
        tap: tuple[Any, ...]
        for tap in np.ndindex(*self.weight[2:]):
            axes = zip(tap, self.dilation, self.narrow[2:], self.stride, strict=True)
            window: list[Any] = [slice(t * d, t * d + n * s - s + 1, s) for t, d, n, s in axes]
            yield filters[(..., *tap)], padded[(..., *window)]


def _flat(grouped: Array) -> Array:
    """(images, groups, channels, positions)"""
    return grouped.reshape(*grouped.shape[:3], math.prod(grouped.shape[3:]))


def _sum_of_products(
    product: Callable[[Array, Array], Array], left: Array, right: Array, terms: int, **limits: Any
) -> Close:
    """Rounding errors grow with the size of the terms, however much of them cancels."""
    scale = np.sqrt(product(left**2, right**2))
    return Close(product(left, right), max(terms, 2), scale=scale, **limits)


def _narrowest(*dtypes: DType) -> DType:
    return min(dtypes, key=_NARROWEST_FIRST.index)


def _limits(args: Arguments, operands: Sequence[str], output: str) -> dict[str, Any]:
    """The precision of an output: that of the product, which is float32 for mixed operands."""
    dtypes = set(map(args.dtype_of, operands))
    product = dtypes.pop() if len(dtypes) == 1 else dt.FLOAT32
    if args.cubeMathType == CubeMathType.USE_FP16:
        product = _narrowest(product, dt.FLOAT16)
    dtype = _narrowest(product, args.dtype_of(output))
    return {"cube_math_type": args.cubeMathType, "dtype": dtype}


def _bias_gradient(args: Arguments, source: str, channel_axis: int) -> Close:
    values = args[source]
    others = tuple(axis for axis in range(values.ndim) if axis != channel_axis)
    terms = math.prod(values.shape[axis] for axis in others)
    dtype = _narrowest(args.dtype_of(source), args.dtype_of("gradBias"))
    scale = np.sqrt((values**2).sum(others))
    return Close(values.sum(others), max(terms, 2), dtype=dtype, scale=scale)


def _with_bias(product: Close, bias: Array) -> Close:
    return Close(
        product.values + bias,
        product.reduction_length + 1,
        product.cube_math_type,
        product.dtype,
        product.scale + np.abs(bias),
    )


def _formula(args: Arguments, input: Shape, output: Shape) -> Formula:
    wide, narrow = (output, input) if args.transposed else (input, output)
    weight = args.weight.shape
    return Formula(wide, narrow, weight, args.stride, args.padding, args.dilation, args.groups)


def _map_across(
    formula: Formula, to_wide: bool, source: Array, weight: Array, limits: dict[str, Any]
) -> Close:
    if to_wide:
        terms = weight[:, 0].size // formula.groups
        return _sum_of_products(formula.wide_from, source, weight, terms, **limits)
    return _sum_of_products(formula.narrow_from, source, weight, weight[0].size, **limits)


def convolution(args: Arguments) -> Expected:
    if args.output.size == 0:
        return {}
    formula = _formula(args, args.input.shape, args.output.shape)
    limits = _limits(args, ("input", "weight"), "output")
    result = _map_across(formula, args.transposed, args.input, args.weight, limits)
    if args.bias is not None:
        result = _with_bias(result, args.bias.reshape(-1, *[1] * len(args.stride)))
    return {"output": result}


def depthwise(args: Arguments) -> Expected:
    if args.out.size == 0:
        return {}
    shapes = args["self"].shape, args.out.shape, args.weight.shape
    formula = Formula(*shapes, args.stride, args.padding, args.dilation, args["self"].shape[1])
    limits = _limits(args, ("self", "weight"), "out")
    result = _map_across(formula, False, args["self"], args.weight, limits)
    return {"out": result if args.bias is None else _with_bias(result, args.bias[:, None, None])}


def convolution_backward(args: Arguments) -> Expected:
    wants_input, wants_weight, wants_bias = args.outputMask
    source, input, weight = args.gradOutput, args.input, args.weight
    expected: dict[str, Any] = {}
    if wants_bias:
        expected["gradBias"] = _bias_gradient(args, "gradOutput", channel_axis=1)
    if input.size == 0 or weight.size == 0:
        return {**expected, "gradWeight": Exact(weight * 0)} if wants_weight else expected
    formula = _formula(args, input.shape, source.shape)
    operands = ("gradOutput", "input", "weight")
    if wants_input:
        limits = _limits(args, operands, "gradInput")
        expected["gradInput"] = _map_across(formula, not args.transposed, source, weight, limits)
    if wants_weight:
        wide, narrow = (source, input) if args.transposed else (input, source)
        limits = _limits(args, operands, "gradWeight")
        terms = narrow[:, 0].size
        expected["gradWeight"] = _sum_of_products(
            formula.weight_from, wide, narrow, terms, **limits
        )
    return expected


def _tbc_terms(input_steps: int, taps: int, pad: int) -> Iterator[tuple[int, int, int]]:
    """Each output step, tap and input step that the formula joins."""
    for step in range(input_steps + 2 * pad + 1 - taps):
        for tap in range(taps):
            if 0 <= step + tap - pad < input_steps:
                yield step, tap, step + tap - pad


def conv_tbc(args: Arguments) -> Expected:
    def product(input: Array, weight: Array) -> Array:
        output = np.zeros(args.output.shape)
        for step, tap, source in _tbc_terms(len(input), len(weight), args.pad):
            output[step] += input[source] @ weight[tap]
        return output

    terms = math.prod(args.weight.shape[:2])
    limits = _limits(args, ("self", "weight"), "output")
    result = _sum_of_products(product, args["self"], args.weight, terms, **limits)
    return {"output": _with_bias(result, args.bias)}


def conv_tbc_backward(args: Arguments) -> Expected:
    source, input, weight = args["self"], args.input, args.weight
    joined = list(_tbc_terms(len(input), len(weight), args.pad))

    def to_input(gradient: Array, filters: Array) -> Array:
        result = np.zeros(input.shape)
        for step, tap, input_step in joined:
            result[input_step] += gradient[step] @ filters[tap].T
        return result

    def to_weight(gradient: Array, data: Array) -> Array:
        result = np.zeros(weight.shape)
        for step, tap, input_step in joined:
            result[tap] += data[input_step].T @ gradient[step]
        return result

    operands = ("self", "input", "weight")
    steps, batch, channels = source.shape
    return {
        "gradInput": _sum_of_products(
            to_input, source, weight, len(weight) * channels, **_limits(args, operands, "gradInput")
        ),
        "gradWeight": _sum_of_products(
            to_weight, source, input, steps * batch, **_limits(args, operands, "gradWeight")
        ),
        "gradBias": _bias_gradient(args, "self", channel_axis=2),
    }
