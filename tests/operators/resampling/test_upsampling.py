"""Upsampling at the edges of its scales, and the two ways in which an axis is mapped."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import aclnn_py as aclnn
from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import LaunchFailed, arrays_of, run_on
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.sampling.catalog import cases_of
from aclnn_py.operators.resampling.separable import AxisMap, apply_maps

OPERATORS = [name for name, module in MODULES.items() if module == "resampling.upsampling"]


@pytest.mark.npu_emulator  # a chip may fault
@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize("name", OPERATORS)
def test_any_scale_gets_a_status_in_little_memory(npu, name):
    case = cases_of(name, chip_from_soc(npu.soc))[0]
    scales = [each for each in case.args if each.startswith("scale")]
    for scale in (1e-8, 1e-40, 5e-324, 1e30, np.inf, np.nan) if scales else ():
        extreme = replace(case, args={**case.args, **dict.fromkeys(scales, scale)})
        tracemalloc.start()
        try:
            results, status = run_on(npu, extreme, arrays_of(extreme)), 0
        except LaunchFailed as error:
            results, status = {}, error.__cause__.status
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert status in (0, 161002)
        assert all(np.isfinite(each.astype(float)).all() for each in results.values())
        assert peak < 1 << 24


@pytest.mark.parametrize(("soc", "want"), [("910B", [0, 0, 1, 2]), ("950", [0, 1, 2, 3])])
def test_nearest_with_a_scale_that_changes_no_size(soc, want):
    device = aclnn.Device(backend="emulator", soc=soc)
    x, out = device.tensor(np.float32([[[0, 1, 2, 3]]])), device.empty((1, 1, 4), "float32")
    device.call("aclnnUpsampleNearest1dV2", x, [4], 1.1, out)
    assert out.numpy().ravel().tolist() == want


@pytest.mark.parametrize("share", [0.0, 0.1, 0.9])
def test_a_map_is_its_matrix_and_keeps_an_infinity_to_its_own_results(share):
    random = np.random.default_rng(0)
    matrix = random.uniform(1, 2, (9, 40)) * (random.random((9, 40)) < share)
    each = AxisMap.from_taps(np.broadcast_to(np.arange(40), matrix.shape), matrix)
    values = random.normal(size=(3, 40))
    np.testing.assert_allclose(apply_maps(values, [each], (9,)), values @ matrix.T)
    values[:, 7] = np.inf
    assert (np.isinf(apply_maps(values, [each], (9,))) == (matrix[:, 7] > 0)).all()
