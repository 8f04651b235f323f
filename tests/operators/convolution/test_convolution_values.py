"""The convolution kernels against plain loops."""

import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.convolution import (
    GRADIENTS,
    assert_within,
    drawn,
    expected_by_reference,
    named,
    random_layer,
    random_tbc_layer,
    run,
    seeded,
    small_integers,
)

import aclnn_py as aclnn
from aclnn_py.conformance.runner import arrays_of, run_case, strided
from aclnn_py.operators.convolution import kernels, windows
from aclnn_py.operators.convolution.samples.layers import GROUPED, LAYERS, PLANE, Layer
from aclnn_py.operators.convolution.samples.tbc import PADDED

DTYPES = ("float32", "float16", "bfloat16")
MASKS = list(itertools.product((False, True), repeat=3))


@pytest.fixture(scope="module")
def device():
    return aclnn.Device(backend="emulator", soc="950")


def assert_exact(device, case, arrays):
    got = run(device, case, arrays)
    for name, expected in expected_by_reference(device, case, arrays).items():
        np.testing.assert_array_equal(got[name], expected.values, f"{name} of {case.args}")


def by_scalar_loops(layer, input, weight, grad_output):
    """The output and both gradients, one multiplication at a time."""
    settings = layer.settings()
    before = settings["padding"][:: len(settings["padding"]) // len(settings["stride"])]
    output, grad_input, grad_weight = map(np.zeros, (layer.output, layer.input, layer.weight))
    wide, narrow = (layer.output, layer.input) if layer.transposed else (layer.input, layer.output)
    for (image, filter_, *stop), (channel, *tap) in itertools.product(
        np.ndindex(narrow), np.ndindex(layer.weight[1:])
    ):
        axes = zip(stop, settings["stride"], tap, settings["dilation"], before, strict=True)
        place = [p * s + t * d - zeros for p, s, t, d, zeros in axes]
        if all(0 <= at < size for at, size in zip(place, wide[2:], strict=True)):
            group = filter_ // (layer.weight[0] // layer.groups)
            ends = (image, group * layer.weight[1] + channel, *place), (image, filter_, *stop)
            source, target = reversed(ends) if layer.transposed else ends
            output[target] += input[source] * weight[(filter_, channel, *tap)]
            grad_input[source] += grad_output[target] * weight[(filter_, channel, *tap)]
            grad_weight[(filter_, channel, *tap)] += grad_output[target] * input[source]
    return output, grad_input, grad_weight


@pytest.mark.parametrize("layer", LAYERS, ids=lambda layer: layer.name)
def test_results_equal_scalar_loops(device, layer):
    arrays = {**small_integers(layer.forward()), **small_integers(layer.backward())}
    arrays["bias"] *= 0
    wanted = by_scalar_loops(layer, arrays["input"], arrays["weight"], arrays["gradOutput"])
    got = {**run(device, layer.forward(), arrays), **run(device, layer.backward(), arrays)}
    for name, values in zip(("output", "gradInput", "gradWeight"), wanted, strict=True):
        np.testing.assert_array_equal(got[name], values, name)


@pytest.mark.parametrize("make", [random_layer, random_tbc_layer])
def test_seeded_calls_agree_with_the_references(npu, make):
    precisions = itertools.cycle(itertools.product((0, 1, 2, 3), DTYPES))
    for layer, (mode, dtype) in zip(seeded(make, 48), precisions, strict=False):
        if len(layer.input) == 5 and mode == 2:  # the 910B lacks some of these kernels
            mode = 0
        for case in (layer.forward(dtype, mode), layer.backward(dtype, mode)):
            assert run_case(npu, named(case)) == "values"
            assert run_case(npu, strided(named(case))) == "values"


@given(
    layer=drawn(random_layer),
    mask=st.sampled_from(MASKS),
    columns=st.sampled_from([16, 200, 1 << 20]),
    run_cost=st.sampled_from([0, 10**9]),
)
def test_tiling_and_overscan_do_not_change_results(device, layer, mask, columns, run_cost):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "_PREFERRED_COLUMNS", columns)
        patch.setattr(kernels, "_FEWEST_POSITIONS", 4)
        patch.setattr(windows, "_CACHED_COLUMNS", columns // 2)
        patch.setattr(kernels, "_RUN_COST", run_cost)
        for case in (layer.forward(), layer.backward(mask=mask)):
            assert_exact(device, case, small_integers(case))


@given(
    layer=st.one_of(drawn(random_layer), drawn(random_tbc_layer)),
    operand=st.integers(0, 2),
    place=st.integers(0, 10**6),
    value=st.sampled_from([np.inf, -np.inf, np.nan]),
)
def test_infinity_and_nan_reach_only_their_own_sums(device, layer, operand, place, value):
    for case in (layer.forward(), layer.backward()):
        arrays = small_integers(case)
        poisoned = list(arrays.values())[operand]
        poisoned.flat[place % poisoned.size] = value
        assert_exact(device, case, arrays)


@pytest.mark.parametrize(
    "layer",
    [
        Layer("before the data", (2, 1, 40), (1, 1, 2), padding=2),
        Layer("either side of it", (2, 1, 3, 40), (1, 1, 2, 1), padding=(2, 0), dilation=(4, 1)),
    ],
    ids=lambda layer: layer.name,
)
def test_a_nan_whose_window_holds_only_padding_reaches_the_weight(device, layer):
    case = layer.backward()
    arrays = small_integers(case)
    arrays["gradOutput"][0, 0, len(arrays["input"].shape) - 3] = np.nan
    assert_exact(device, case, arrays)


@pytest.mark.parametrize(
    "layer",
    [
        Layer("many tiles", (2, 16, 100, 90), (16, 16, 3, 3), padding=1),
        Layer("strided tiles", (1, 3, 200, 210), (8, 3, 7, 7), stride=2, padding=3),
        Layer("depthwise blocks", (2, 40, 50, 50), (40, 1, 3, 3), padding=1, groups=40),
        Layer("one long row", (1, 2, 200_000), (2, 2, 9), padding=4),
    ],
    ids=lambda layer: layer.name,
)
def test_large_layers_are_right_and_repeatable(device, layer, monkeypatch):
    case = layer.backward()
    assert_exact(device, case, small_integers(case))
    arrays = arrays_of(case)
    first = run(device, case, arrays)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    second = run(device, case, arrays)
    for name in GRADIENTS:
        assert first[name].tobytes() == second[name].tobytes()


def test_a_huge_dilation_needs_no_huge_buffer(device):
    far = 10**9
    case = Layer("", (1, 1, 4, 4), (1, 1, 3, 3), padding=far, dilation=far).backward()
    arrays = small_integers(case)
    got = run(device, case, arrays)
    centre = arrays["weight"][0, 0, 1, 1]
    np.testing.assert_array_equal(got["gradInput"], arrays["gradOutput"] * centre)
    total = (arrays["gradOutput"] * arrays["input"]).sum()
    np.testing.assert_array_equal(got["gradWeight"][0, 0], [[0, 0, 0], [0, total, 0], [0, 0, 0]])


@pytest.mark.parametrize("stride", [1, 2])
def test_memory_stays_far_below_whole_columns(device, stride):
    # All of this image's columns would take 510 MiB at stride 1.
    layer = Layer("", (1, 2, 1024, 1024), (2, 2, 8, 8), stride, padding=4)
    shapes = layer.output, layer.input, layer.weight
    operands = [device.tensor(np.ones(shape, np.float32)) for shape in shapes]
    tracemalloc.start()
    try:
        aclnn.convolution_backward(*operands, stride=stride, padding=4)
        device.synchronize()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 32 << 20


def test_channels_last_volumes_on_the_910b():
    device = aclnn.Device(backend="emulator", soc="910B")
    case = Layer("", (2, 3, 4, 5, 6), (4, 3, 2, 3, 2), padding=1).forward()
    arrays = small_integers(case)
    last = {name: np.moveaxis(arrays[name], 1, -1) for name in ("input", "weight", "output")}
    tensors = {name: device.tensor(array, "NDHWC") for name, array in last.items()}
    device.call(
        "aclnnConvolution", **{**case.args, **tensors, "bias": device.tensor(arrays["bias"])}
    )
    expected = expected_by_reference(device, case, arrays)["output"].values
    np.testing.assert_array_equal(tensors["output"].numpy(), np.moveaxis(expected, 1, -1))


def without_last_tap(arrays):
    weight = arrays["weight"].copy()
    weight[..., -1, -1] = 0
    return {"weight": weight}


def without_one_term(arrays):
    source = arrays["gradOutput"].copy()
    source[-1, :, -1, -1] = 0
    return {"gradOutput": source}


# Each makes the right kernel act like a wrong one: (changed contents, changed arguments, output).
WRONG_KERNELS = {
    "a dropped tap": (without_last_tap, {}, "gradInput"),
    "a flipped kernel": (lambda a: {"weight": a["weight"][..., ::-1]}, {}, "gradInput"),
    "swapped groups": (lambda a: {"input": np.roll(a["input"], 2, axis=1)}, {}, "gradWeight"),
    "padding on the wrong side": (lambda a: {}, {"padding": [2, 0, 1, 1]}, "gradWeight"),
    "a dropped position": (without_one_term, {}, "gradWeight"),
    "a dropped position in the bias": (without_one_term, {}, "gradBias"),
}


@pytest.mark.parametrize("mode", [0, 2, 3])
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("fault", WRONG_KERNELS)
def test_the_tolerance_catches_a_wrong_kernel(device, fault, dtype, mode):
    change, arguments, name = WRONG_KERNELS[fault]
    case = GROUPED.backward(dtype, mode)
    arrays = arrays_of(case)
    expected = expected_by_reference(device, case, arrays)[name]
    assert_within(expected, run(device, case, arrays)[name], expected.values, name)
    case.args.update(arguments)
    wrong = run(device, case, {**arrays, **change(arrays)})[name]
    with pytest.raises(AssertionError, match="not close"):
        assert_within(expected, wrong, expected.values, name)


@pytest.mark.parametrize("mode", [2, 3])
@pytest.mark.parametrize("layer", [PLANE, PADDED], ids=["convolution", "tbc"])
def test_the_tolerance_catches_lost_precision_in_mode_0(npu, layer, mode):
    arrays = arrays_of(layer.backward())
    expected = expected_by_reference(npu, layer.backward(), arrays)
    rounded = run(npu, layer.backward(mode=mode), arrays)
    for name in GRADIENTS[:2]:
        with pytest.raises(AssertionError, match="not close"):
            assert_within(expected[name], rounded[name], expected[name].values, name)
