"""The convolutions' refusals at their limits, their messages, and their warnings."""

import re
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.convolution import (
    check,
    drawn,
    named,
    random_layer,
    random_tbc_layer,
    run,
    small_integers,
)

import aclnn_py as aclnn
from aclnn_py import ChipMayDifferWarning, TensorSpec
from aclnn_py.conformance.runner import specs_of
from aclnn_py.operators.convolution.samples.layers import (
    EMPTY_BATCH,
    LINE,
    PLANE,
    TRANSPOSED,
    Layer,
)
from aclnn_py.operators.convolution.samples.tbc import PADDED, TbcLayer
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    changed,
    relabelled,
    retyped,
    tensor,
)

OK, WARNS = "accepted", "accepted with a warning"
INPUT, WEIGHT, BIAS = (True, False, False), (False, True, False), (False, False, True)


def outcome(device, case):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            check(device, case)
        except aclnn.AclError as error:
            return error.status
    return WARNS if any(each.category is ChipMayDifferWarning for each in caught) else OK


def volume(input=(4, 8, 8), kernel=(2, 2, 2), dtype="float32", mode=0, mask=INPUT, **settings):
    return Layer("", (1, 2, *input), (2, 2, *kernel), **settings).backward(dtype, mode, mask)


def misshapen(layer, shape, dtype="float32", mask=(True, True, True)):
    return changed(layer.backward(dtype, mask=mask), 0, "", gradOutput=tensor(shape, dtype))


def many_groups(groups, mask):
    return Layer("", (1, groups, 3), (groups, 1, 2), groups=groups).backward(mask=mask)


def of_storage(case, **shapes):
    """The case with some tensors as views of a storage that is not empty."""
    specs = {
        name: TensorSpec(shape, "float32", storage_shape=[999]) for name, shape in shapes.items()
    }
    return changed(case, 0, "", **specs)


STRIDE_3 = Layer("", (1, 2, 10, 10), (2, 2, 2, 2), stride=3)
WHOLE_LINE = Layer("", (2, 3, 5), (4, 3, 5))
HIFLOAT8_WEIGHT = retyped(PLANE.backward("hifloat8", mask=WEIGHT), 0, gradWeight="float32")
EMPTY_SHAPES = {"input": (0, 4, 6, 7), "gradOutput": (0, 6, 4, 6)}

# A call, and its outcome on the 910B and on the 950.
OUTCOMES = {
    "height stride 63": (volume(stride=(1, 63, 1)), OK, OK),
    "height stride 64": (volume(stride=(1, 64, 1)), LATE, OK),
    "height stride 64, gradWeight": (volume(stride=(1, 64, 1), mask=WEIGHT), OK, OK),
    "height stride 64, closed kernel": (
        volume((4, 66, 8), dtype="float16", stride=(1, 64, 1)),
        WARNS,
        OK,
    ),
    "stride 64 as a matrix product": (volume((2, 128, 2), (2, 64, 2), stride=(2, 64, 2)), OK, OK),
    "depth padding 255": (volume(padding=(255, 0, 0)), OK, OK),
    "depth padding 256": (volume(padding=(256, 0, 0)), LATE, OK),
    "depth padding 256, gradWeight": (volume(padding=(256, 0, 0), mask=WEIGHT), OK, OK),
    "width padding 256, gradWeight": (volume(padding=(0, 0, 256), mask=WEIGHT), LATE, OK),
    "dilation 255": (volume((4, 8, 300), dilation=(1, 1, 255)), OK, OK),
    "dilation 256": (volume((4, 8, 300), dilation=(1, 1, 256), padding=1), LATE, OK),
    "256 zeros round gradOutput": (volume((4, 8, 300), (1, 1, 3), dilation=(1, 1, 128)), LATE, OK),
    "rows of 4096": (volume((2, 2, 4096), (1, 1, 2)), OK, OK),
    "rows that overflow L1": (volume((2, 20, 4096), (1, 5, 2)), LATE, OK),
    "mode 2 with a leftover": (volume((4, 9, 8), (2, 3, 3), mode=2, stride=2), OK, OK),
    "mode 2 with large planes": (volume((4, 75, 75), mode=2), OK, OK),
    "mode 2 with small planes": (volume((4, 74, 74), mode=2), LATE, OK),
    "mode 2 from float16": (volume(dtype="float16", mode=2), OK, OK),
    "a length past int32": (Layer("", (1, 1, 2**31), (1, 1, 2)).backward(), OK, LATE),
    "65535 groups": (many_groups(65535, INPUT), OK, OK),
    "65536 groups": (many_groups(65536, WEIGHT), LATE, LATE),
    "65536 groups, gradBias": (many_groups(65536, BIAS), LATE, OK),
    "2-D padding 256": (PLANE._replace(padding=256).backward(), WARNS, OK),
    "a cropped gradInput": (misshapen(STRIDE_3, (1, 2, 2, 3), mask=INPUT), WARNS, LATE),
    "no cropping in bfloat16": (misshapen(STRIDE_3, (1, 2, 2, 3), "bfloat16", INPUT), LATE, LATE),
    "gradWeight over unequal batches": (misshapen(PLANE, (3, 6, 6, 6), mask=WEIGHT), LATE, WARNS),
    "a 1-D product with a wrong length": (misshapen(WHOLE_LINE, (2, 4, 2)), LATE, WARNS),
    "a 1-D product into ND": (relabelled(WHOLE_LINE.backward(), 0, gradInput="ND"), LATE, OK),
    "an unwanted ND output": (relabelled(LINE.backward(mask=INPUT), 0, gradWeight="ND"), OK, OK),
    "hifloat8 gradWeight": (changed(HIFLOAT8_WEIGHT, 0, "", gradInput=None), INVALID, LATE),
    "hifloat8 gradBias": (TRANSPOSED.backward("hifloat8", mask=BIAS), INVALID, LATE),
    "transposed float8": (TRANSPOSED.backward("float8_e4m3fn", mask=INPUT), INVALID, INVALID),
    "empty views of storage": (of_storage(EMPTY_BATCH.backward(), **EMPTY_SHAPES), OK, OK),
    "only input has storage": (
        of_storage(EMPTY_BATCH.backward(), input=EMPTY_SHAPES["input"]),
        INVALID,
        INVALID,
    ),
    "an empty call misreads four paddings": (
        Layer("", (0, 1, 4, 2), (1, 1, 3, 3), padding=(0, 0, 1, 1)).backward(),
        INVALID,
        INVALID,
    ),
    "tbc with an empty view as self": (
        of_storage(TbcLayer("", (2, 1, 2), (3, 2, 2)).backward(), self=(0, 1, 2)),
        161001,
        161001,
    ),
    "tbc with one channel": (TbcLayer("", (5, 2, 1), (3, 1, 1)).backward(), OK, WARNS),
    "tbc with 256 taps": (TbcLayer("", (300, 1, 2), (256, 2, 2)).backward(), WARNS, WARNS),
    "tbc with pad 256": (PADDED._replace(pad=256).backward(), WARNS, OK),
    "a bias that CANN drops": (Layer("", (1, 1, 128), (2, 1, 64), 64).forward(), WARNS, WARNS),
    "terabytes": (Layer("", (2**20, 64, 2**10, 2**10), (64, 64, 3, 3)).backward(), OK, OK),
}


@pytest.mark.parametrize("name", OUTCOMES)
@pytest.mark.npu_emulator  # it expects the emulator's warning
def test_outcome(npu, name):
    case, on_910b, on_950 = OUTCOMES[name]
    assert outcome(npu, case) == (on_950 if "950" in npu.soc else on_910b)


@pytest.mark.parametrize(
    ("case", "changes", "message"),
    [
        (PLANE, {"stride": [2]}, "stride is [2]; for a 2-D convolution its length must be 2 (one"),
        (PLANE, {"dilation": [1, 0]}, "dilation is [1, 0]; every entry must be at least 1"),
        (PLANE, {"groups": 2}, "input's 4 channels must equal weight's dim 1 times groups, 8"),
        (PLANE, {"cubeMathType": 4}, "cubeMathType is 4; it must be 0 (KEEP_DTYPE), 1"),
        (PLANE, {"gradBias": None}, "gradBias is NULL, but outputMask is [True, True, True]"),
        (PLANE, {"padding": [0, 0]}, "gradOutput is (2, 6, 6, 6), but its height must be 4"),
        (PLANE, {"input": TensorSpec(PLANE.input, "float64")}, "astype(np.float32)"),
        (EMPTY_BATCH, {"biasSizes": [0]}, "biasSizes is [0]; with an empty operand it must be [6]"),
        (PADDED, {"pad": 0}, "self is (7, 2, 5); it must be (5, 2, 5)"),
        (PADDED, {"pad": -1}, "pad is -1; it must be at least 0"),
    ],
)
@pytest.mark.npu_emulator  # it expects the emulator's words
def test_message(npu, case, changes, message):
    with pytest.raises(aclnn.AclError, match=re.escape(message)):
        check(npu, case.backward(), **changes)


@pytest.mark.parametrize(
    ("layer", "axes"),
    [
        (TbcLayer("no input channels", (4, 2, 0), (2, 0, 3)), (0, 1)),
        (TbcLayer("no taps", (4, 2, 2), (0, 2, 3)), (0, 1)),
        (TbcLayer("no time steps", (0, 2, 2), (2, 2, 3), 1), (0, 1)),
        (Layer("no channels", (2, 0, 5), (3, 0, 2)), (0, 2)),
    ],
)
@pytest.mark.npu_emulator  # it expects the emulator's warning
def test_grad_bias_of_an_empty_call_is_the_sum_and_warns(npu, layer, axes):
    case = layer.backward()
    arrays = small_integers(case)
    with pytest.warns(ChipMayDifferWarning, match="gradBias"):
        got = run(npu, case, arrays)
    np.testing.assert_array_equal(got["gradBias"], next(iter(arrays.values())).sum(axes))
    assert not got["gradInput"].any()
    assert not got["gradWeight"].any()


def test_running_hifloat8_says_that_it_is_not_emulated():
    device = aclnn.Device(backend="emulator", soc="950")
    case = TRANSPOSED.backward("hifloat8", mask=INPUT)
    specs = {name: spec for name, spec in specs_of(case).items() if isinstance(spec, TensorSpec)}
    tensors = {name: device.allocate(spec) for name, spec in specs.items()}
    check(device, case)
    with pytest.raises(aclnn.AclError, match="hifloat8 is not emulated"):
        device.call_and_wait("aclnnConvolutionBackward", **{**case.args, **tensors})


def damaged(value):
    if isinstance(value, TensorSpec):
        sizes = [st.sampled_from([size, size, size, size + 1, 1, 0]) for size in value.shape]
        shapes = st.one_of(st.tuples(*sizes), st.lists(st.integers(0, 3), max_size=6))
        dtypes = st.sampled_from(["float32", "float32", "float16", "bfloat16", "hifloat8"])
        return st.builds(TensorSpec, shapes, dtypes, st.sampled_from([None, None, "ND", "NDHWC"]))
    if isinstance(value, bool):
        return st.booleans()
    if isinstance(value, int):
        return st.integers(-1, 5)
    if isinstance(value[0], bool):
        return st.lists(st.booleans(), min_size=2, max_size=3)
    numbers = st.sampled_from([-1, 0, 1, 1, 2, 3, 2**62])
    return st.one_of(st.tuples(*[numbers] * len(value)), st.lists(numbers, max_size=6))


@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@settings(max_examples=100)
@given(layer=st.one_of(drawn(random_layer), drawn(random_tbc_layer)), data=st.data())
@pytest.mark.npu_emulator  # a fault would leave a chip in error
def test_a_damaged_call_is_refused_or_runs(npu, layer, data):
    case = named(data.draw(st.sampled_from([layer.backward(), layer.forward()])))
    args = specs_of(case)
    for name in data.draw(st.sets(st.sampled_from(sorted(args)), min_size=1, max_size=2)):
        args[name] = data.draw(damaged(args[name]))
    specs = {name: spec for name, spec in args.items() if isinstance(spec, TensorSpec)}
    tensors = {name: npu.allocate(spec) for name, spec in specs.items()}
    status = 0
    try:
        npu.call_and_wait(case.op, **{**args, **tensors})
    except aclnn.AclError as error:
        status = 0 if "hifloat8 is not emulated" in error.detail else error.status
    assert status in (0, 161001, INVALID, LATE, 361001)
