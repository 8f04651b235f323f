"""Random numbers and dropout. Only distributions are judged, since bits differ between devices."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    absent,
    by_position,
    changed,
    parameter_names,
    tensor,
    tensor_of,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds
from aclnn_py.operators.kit.sampling.layers import FLOATS, INTEGERS, REALS

_COUNT = 2000
_STATE = (7, 4)  # seed and offset
_NUMBERS = (*REALS, *INTEGERS)
# A right generator exceeds this distance from the true distribution less than once in 10^6 times.
_TOLERANCE = math.sqrt(math.log(2e6) / (2 * _COUNT))


def _follows(
    description: str, below: Mapping[float, float], within: Callable[[Array], Any] = np.isfinite
) -> Holds:
    """`below` gives the share of the values that lie below each of some points."""

    def test(values: Array) -> bool:
        gaps = [abs(np.mean(values.real < point) - share) for point, share in below.items()]
        return bool(np.all(within(values)) and max(gaps) < _TOLERANCE)

    return Holds(description, test)


def _declare_fill(
    op: str,
    expected: Callable[[Arguments], Holds],
    options: Sequence[Any],
    dtypes: Sequence[str],
    fault: Mapping[str, Any],
    on_950: Sequence[str] | None = None,
) -> None:
    """An operator that fills its first argument."""

    @samples(op, lambda a: {"selfRef": expected(a)})
    def sampler(chip: Chip) -> Iterator[Case]:
        case = by_position(op, "", tensor((_COUNT,)), *options, *_STATE)
        supported = on_950 if chip.is_950 and on_950 else dtypes
        if not supported:
            yield absent(case)
            return
        yield from (
            changed(case, 0, dtype, selfRef=tensor((_COUNT,), dtype)) for dtype in supported
        )
        yield changed(case, NULL, "no tensor", selfRef=None)
        yield changed(
            case, INVALID, "an unsupported dtype", selfRef=tensor((_COUNT,), "float8_e5m2")
        )
        yield changed(case, INVALID, "nine dimensions", selfRef=tensor((1,) * 8 + (_COUNT,)))
        if fault:
            yield changed(case, INVALID, f"{fault} is out of range", **fault)


def _uniform(a: Arguments) -> Holds:
    return _follows("even over 2..6", {3: 0.25, 4: 0.5, 5: 0.75}, lambda x: (x >= 2) & (x < 6))


def _bell(mean: float, std: float) -> dict[float, float]:
    return {mean + z * std: (1 + math.erf(z / math.sqrt(2))) / 2 for z in (-1.5, -0.5, 0, 0.5, 1.5)}


def _normal(a: Arguments) -> Holds:
    if a.dtype_of("selfRef").kind == "bool":
        return Holds("true, since no draw is zero", np.all)
    return _follows("normal", _bell(a.mean, a.std))


def _any_integers(a: Arguments) -> Holds:
    dtype = a.dtype_of("selfRef")
    digits = {"bool": 1, "bfloat16": 8, "float16": 11, "float32": 24, "float64": 53, "uint8": 8}
    end: int = 2 ** digits.get(dtype.name, dtype.bits - 1)
    return _follows(
        f"even over 0..{end}", {end / 2: 0.5}, lambda x: (x * 1.0 >= 0) & (x * 1.0 <= end)
    )


def _exponential(a: Arguments) -> Holds:
    return _follows(
        "exponential", {x: 1 - math.exp(-2 * x) for x in (0.125, 0.5, 1)}, lambda x: x >= 0
    )


def _coin(a: Arguments) -> Holds:
    return _follows("1 three times in four", {1: 0.25}, lambda x: (x == 0) | (x == 1))


def _zero_or_one(a: Arguments) -> Holds:
    return _follows("0 or 1, evenly", {1: 0.5}, lambda x: (x == 0) | (x == 1))


_ANY = (*_NUMBERS, "bool")
_ANY_ON_950 = (*_ANY, "uint16", "uint32", "uint64")
_CHANCES = tensor_of(np.resize([0.5, 1.0], _COUNT))

_declare_fill("aclnnInplaceUniform", _uniform, [2.0, 6.0], _NUMBERS, {"to": 1.0})
_declare_fill("aclnnInplaceNormal", _normal, [40.0, 8.0], _ANY, {"std": -1.0})
_declare_fill(
    "aclnnInplaceRandom",
    _zero_or_one,
    [0, 2],
    (*_ANY, "complex64", "complex128"),
    {"to": 0},
    on_950=_ANY,
)
_declare_fill("aclnnInplaceRandomWithoutFromTo", _any_integers, [], (), {}, on_950=_ANY)
_declare_fill("aclnnSimThreadExponential", _exponential, [_COUNT, 2.0], FLOATS, {"lambda": 0.0})
_declare_fill("aclnnInplaceBernoulli", _coin, [0.75], _ANY, {"prob": 1.5}, _ANY_ON_950)
_declare_fill("aclnnInplaceBernoulliTensor", _coin, [_CHANCES], _ANY, {}, _ANY_ON_950)


def _bernoulli_cases(op: str, prob: Any, chip: Chip) -> Iterator[Case]:
    for dtype in _ANY_ON_950 if chip.is_950 else _ANY:
        like = tensor((_COUNT,), dtype)
        case = by_position(op, dtype, like, prob, *_STATE, like)
        yield case
    yield changed(
        case,
        INVALID,
        "an integer probability",
        prob=1 if prob == 0.75 else tensor((_COUNT,), "int32"),
    )
    yield from usual_faults(case, "self", "out")


for _op, _prob in (("aclnnBernoulli", 0.75), ("aclnnBernoulliTensor", _CHANCES)):
    samples(_op, lambda a: {"out": _coin(a)})(partial(_bernoulli_cases, _op, _prob))


def _normal_reference(a: Arguments) -> Expected:
    standard = _follows("standard normal", _bell(0, 1))
    return {"out": Holds("normal round each mean", lambda x: standard.test((x - a.mean) / a.std))}


def _normal_cases(op: str, chip: Chip) -> Iterator[Case]:
    for dtype in REALS:
        like = tensor((_COUNT,), dtype, between=(1, 4))
        mean, std = like if "NormalTensor" in op else 3.0, like if op.endswith("Tensor") else 2.0
        case = by_position(op, dtype, mean, std, *_STATE, like)
        yield case
    yield changed(case, NULL, "no out", out=None)
    yield changed(case, INVALID, "an integer out", out=tensor((_COUNT,), "int32"))
    if "Tensor" in op:
        yield changed(case, INVALID, "out of the wrong shape", out=tensor((3,)))


for _op in (
    f"aclnnNormal{mean}{std}" for mean in ("Float", "Tensor") for std in ("Float", "Tensor")
):
    samples(_op, _normal_reference)(partial(_normal_cases, _op))


def _is_shuffled(values: Array) -> bool:
    return sorted(values) == list(range(len(values))) != list(values)


@samples("aclnnRandperm", lambda a: {"out": Holds("a shuffle of 0..n-1", _is_shuffled)})
def randperm(chip: Chip) -> Iterator[Case]:
    for dtype in _NUMBERS:
        case = by_position("aclnnRandperm", dtype, 50, *_STATE, tensor((50,), dtype))
        yield case
    yield from usual_faults(case, "out", "out", null=LATE)


def _multinomial_reference(a: Arguments) -> Expected:
    def test(chosen: Array) -> bool:
        first = _follows("in proportion", {1: 0.125, 2: 0.125, 3: 0.5}).test(chosen[:, 0])
        repeats = np.any(chosen[:, 0] == chosen[:, 1])
        return bool(first and repeats == a.replacement and np.isin(chosen, [0, 2, 3]).all())

    return {"out": Holds("categories in proportion to their weights", test)}


@samples("aclnnMultinomial", _multinomial_reference)
def multinomial(chip: Chip) -> Iterator[Case]:
    for dtype in REALS:
        weights = tensor_of(np.tile([1, 0, 3, 4], (_COUNT, 1)), dtype)
        case = by_position(
            "aclnnMultinomial", dtype, weights, 2, False, *_STATE, tensor((_COUNT, 2), "int64")
        )
        yield case
    yield changed(case, 0, "with replacement", replacement=True)
    yield changed(
        case, INVALID, "more than there are", numsamples=5, out=tensor((_COUNT, 5), "int64")
    )
    yield from usual_faults(case, "self", "out")


_MASK = tensor((256,), "uint8", between=(0, 256))  # _COUNT bits, in whole blocks of 128


def _bits(mask: Array) -> Array:
    return np.array([int(mask[i // 8]) >> (i % 8) & 1 for i in range(_COUNT)])


def _drops(probability: float) -> Holds:
    def test(mask: Array) -> bool:
        allowed = _TOLERANCE if 0 < probability < 1 else 0
        return bool(abs(np.mean(_bits(mask) == 0) - probability) <= allowed)

    return Holds(f"a share of {probability} of the bits is clear", test)


def _mask_cases(op: str, chip: Chip) -> Iterator[Case]:
    prob_dtype = ["float32"] * ("probDataType" in parameter_names(op))
    for probability in (0.0, 1.0, 0.25):
        case = by_position(
            op, f"prob {probability}", [40, 50], probability, *_STATE, *prob_dtype, _MASK
        )
        yield case
    if prob_dtype:
        yield changed(case, 0, "prob held in 16 bits", probDataType="bfloat16")
    yield changed(case, INVALID, "prob above 1", prob=1.5)
    yield from usual_faults(case, "out", "out")


for _op in ("aclnnDropoutGenMask", "aclnnDropoutGenMaskV2"):
    samples(_op, lambda a: {"out": _drops(a.prob)})(partial(_mask_cases, _op))


@samples("aclnnDropoutDoMask", lambda a: {"out": a.self * _bits(a.mask) / (1 - a.prob)})
def do_mask(chip: Chip) -> Iterator[Case]:
    for dtype in FLOATS:
        like = tensor((_COUNT,), dtype)
        case = valid(dtype, self=like, mask=_MASK, prob=0.25, out=like)
        yield case
    yield changed(case, INVALID, "a mask that is not in whole blocks", mask=tensor((250,), "uint8"))
    yield from usual_faults(case, "self", "out")


def _dropout_reference(a: Arguments) -> Expected:
    def test(out: Array) -> bool:
        kept = out != 0
        return bool(abs(kept.mean() - 0.25) < _TOLERANCE and np.all(out[kept] == 4 * a.input[kept]))

    return {"out": Holds("a quarter of input, times 4", test), "maskOut": _drops(a.p)}


def _cases_on_950(
    op: str, arguments: Callable[[TensorCase], Sequence[Any]], out: str, chip: Chip
) -> Iterator[Case]:
    cases = [by_position(op, dtype, *arguments(tensor((_COUNT,), dtype))) for dtype in FLOATS]
    if chip.is_950:
        yield from cases
        yield from usual_faults(cases[0], parameter_names(op)[0], out)
    else:
        yield absent(cases[0])


samples("aclnnDropoutV3", _dropout_reference)(
    partial(_cases_on_950, "aclnnDropoutV3", lambda x: (x, None, 0.75, *_STATE, x, _MASK), "out")
)
samples("aclnnDropoutV3Grad", lambda a: {"gradX": a.gradY * _bits(a.mask) * a.scale})(
    partial(_cases_on_950, "aclnnDropoutV3Grad", lambda x: (x, _MASK, 1.25, x), "gradX")
)


def _declare_rrelu(op: str, out: str) -> None:
    slopes = _follows(
        "even over 0.25..0.75", {0.375: 0.25, 0.5: 0.5}, lambda x: abs(x - 0.5) < 0.26
    )

    def reference(a: Arguments) -> Expected:
        negative = a.self < 0
        if not a.training:
            return {out: np.where(negative, a.self / 2, a.self)}

        def has_slopes(values: Array, unit: Array) -> bool:
            kept = np.array_equal(values[a.self > 0], unit[a.self > 0])
            return bool(kept and slopes.test(values[negative] / unit[negative]))

        return {
            out: Holds("random slopes below zero", partial(has_slopes, unit=a.self)),
            "noise": Holds(
                "those slopes, and 1 above zero", partial(has_slopes, unit=np.ones(a.self.shape))
            ),
        }

    @samples(op, reference)
    def sampler(chip: Chip) -> Iterator[Case]:
        for dtype in FLOATS:
            like = tensor((3 * _COUNT,), dtype)
            case = by_position(
                op, dtype, like, like, 0.25, 0.75, True, *_STATE, *[like] * (out == "out")
            )
            yield case
        yield changed(case, 0, "inference", training=False)
        yield changed(case, INVALID, "an integer bound", lower=0)
        yield changed(case, INVALID, "too little noise", noise=tensor((3,), dtype))
        yield changed(case, NULL, "no noise", noise=None)


_declare_rrelu("aclnnRReluWithNoise", "out")
_declare_rrelu("aclnnInplaceRReluWithNoise", "self")
