"""The convolutions, and their references, against PyTorch on the CPU in float64."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.convolution import (
    assert_within,
    drawn,
    expected_by_reference,
    expected_by_torch,
    random_layer,
    random_tbc_layer,
    run,
    seeded,
    small_integers,
)

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.casefile import case_from_json
from aclnn_py.conformance.runner import arrays_of
from aclnn_py.operators.convolution.samples.layers import PLANE, TRANSPOSED
from aclnn_py.operators.convolution.samples.tbc import PADDED
from aclnn_py.operators.kit.sampling.catalog import cases_of

torch = pytest.importorskip("torch")

OPERATORS = ["aclnnConvolution", "aclnnConvolutionBackward", "aclnnConvTbc", "aclnnConvTbcBackward"]


def assert_agrees_with_torch(device, case, arrays):
    """The reference must equal PyTorch, and lends its tolerance to the emulator's result."""
    got = run(device, case, arrays)
    references = expected_by_reference(device, case, arrays)
    wanted = expected_by_torch(torch, case, arrays)
    assert set(wanted) == set(references)
    for name, values in wanted.items():
        label = f"{name} of {case.why}"
        np.testing.assert_allclose(references[name].values, values, 1e-10, 1e-10, err_msg=label)
        assert_within(references[name], got[name], values, label)


@pytest.mark.parametrize("name", OPERATORS)
def test_samples_agree_with_torch(npu, name):
    cases = [case for case in cases_of(name, chip_from_soc(npu.soc)) if case.values]
    filled = [case for case in cases if all(0 not in each.spec.shape for each in case.tensors())]
    assert len(filled) > 10
    for case in filled:
        assert_agrees_with_torch(npu, case, arrays_of(case))


@pytest.mark.parametrize("name", ["convolution_backward", "conv_tbc_backward"])
def test_shared_cases_agree_with_torch(npu, shared, name):
    lines = (shared / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    family = chip_from_soc(npu.soc).family
    cases = [case_from_json(json.loads(line)) for line in lines]
    cases = [case for case in cases if case.values and chip_from_soc(case.soc).family == family]
    assert cases
    for case in cases:
        assert_agrees_with_torch(npu, case, arrays_of(case))


@pytest.mark.parametrize("make", [random_layer, random_tbc_layer])
def test_seeded_calls_agree_with_torch(npu, make):
    precisions = itertools.cycle(itertools.product(("float32", "float16", "bfloat16"), (0, 3)))
    for layer, (dtype, mode) in zip(seeded(make, 60), precisions, strict=False):
        for case in (layer.forward(dtype, mode), layer.backward(dtype, mode)):
            assert_agrees_with_torch(npu, case, arrays_of(case))


@given(layer=st.one_of(drawn(random_layer), drawn(random_tbc_layer)))
def test_drawn_calls_agree_with_torch(npu, layer):
    for case in (layer.forward(), layer.backward()):
        assert_agrees_with_torch(npu, case, arrays_of(case))


@pytest.mark.parametrize("value", [np.inf, np.nan])
@pytest.mark.parametrize("operand", range(3))
@pytest.mark.parametrize("layer", [PLANE, TRANSPOSED, PADDED], ids=lambda layer: layer.name)
def test_infinity_and_nan_spread_as_in_torch(npu, layer, operand, value):
    case = layer.backward()
    arrays = small_integers(case)
    list(arrays.values())[operand].flat[0] = value
    assert_agrees_with_torch(npu, case, arrays)
