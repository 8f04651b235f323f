"""Bad data faults the device and names its cause; an extreme number gets a status or a result."""

from dataclasses import replace

import numpy as np
import pytest
from support.layers import run

import aclnn_py as aclnn
from aclnn_py.abi.chips import CHIPS
from aclnn_py.abi.status import Status
from aclnn_py.conformance.runner import LaunchFailed, arrays_of, run_on
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.sampling.catalog import cases_of

ONE, THREE = np.zeros((), np.float32), np.ones(3, np.float32)
PLANE, POINT = np.ones((1, 1, 2, 2), np.float32), np.ones((1, 1, 1, 1), np.float32)


@pytest.mark.parametrize(
    ("op", "arguments", "cause"),
    [
        ("aclnnNLLLoss", (THREE[None], np.array([3]), THREE, 1, -100, ONE, ONE), "target holds 3"),
        ("aclnnMultinomial", (-THREE, 1, True, 0, 0, np.array([0])), "not negative"),
        (
            "aclnnAdaptiveMaxPool2dBackward",
            (POINT, PLANE, np.full(POINT.shape, 4), PLANE),
            r"outside 0\.\.3",
        ),
    ],
)
def test_bad_data_faults_the_device(op, arguments, cause):
    device = aclnn.Device(backend="emulator", soc="950")
    with pytest.raises(aclnn.AclError, match=cause) as caught:
        run(device, op, *arguments)
    assert caught.value.status == Status.RT_VECTOR_CORE_EXCEPTION


FAMILIES = ("normalization", "losses", "random_numbers", "pooling", "attention")
EXTREMES = {
    int: (-(2**62), -1, 0, 2**40, 2**63 - 1),
    float: (-3e38, 1e-40, 3e38, np.inf, np.nan),
}


def extremes_of(value):
    if isinstance(value, list) and value and type(value[0]) is int:
        return [[each] * len(value) for each in EXTREMES[int]]
    return EXTREMES.get(type(value), ())


def failure_of(device, case, arrays):
    try:
        run_on(device, case, arrays)
    except LaunchFailed as failure:
        return failure.__cause__
    except ValueError as error:
        if "does not fit" not in str(error):  # the C type
            raise
    return None


@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize("op", [op for op, at in MODULES.items() if at.split(".")[0] in FAMILIES])
def test_an_extreme_number_never_ends_in_a_python_exception(op):
    chip, case = next(
        (chip, case) for chip in CHIPS[::-1] for case in cases_of(op, chip) if not case.status
    )
    device, arrays = aclnn.Device(backend="emulator", soc=chip.soc), arrays_of(case)
    for name, value in case.args.items():
        for extreme in extremes_of(value):
            error = failure_of(device, replace(case, args={**case.args, name: extreme}), arrays)
            assert error is None or isinstance(error, aclnn.AclError), (
                name,
                extreme,
                error,
            )
            if (
                isinstance(error, aclnn.AclError)
                and error.status == Status.RT_VECTOR_CORE_EXCEPTION
            ):
                device = aclnn.Device(backend="emulator", soc=chip.soc)
