"""Trying a chip: its memory, a copy there and back, and a tiny operator."""

from __future__ import annotations

import numpy as np

from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.tools.doctor.findings import FAILED, NO_KERNEL, OK, Finding

OPERATOR = "aclnnHardtanhBackward"
COPY_BYTES = 1 << 20
HEALTH_REMEDY = "Check the chip with `npu-smi info`, and read CANN's log under ~/ascend/log"
_GIB = 1 << 30


def examine_memory(device: Device) -> Finding:
    memory = device.memory_info()
    sizes = f"{memory.free / _GIB:.1f} of {memory.total / _GIB:.1f} GiB free"
    return Finding("chip", OK, f"{device.soc}, {sizes}")


def examine_copy(device: Device) -> Finding:
    sent = np.frombuffer(np.random.default_rng(0).bytes(COPY_BYTES), np.uint8)
    wrong = np.count_nonzero(device.tensor(sent).numpy() != sent)
    if wrong:
        detail = f"{wrong:,} of {COPY_BYTES:,} bytes came back changed"
        return Finding("copy", FAILED, detail, f"Do not trust its results. {HEALTH_REMEDY}")
    return Finding("copy", OK, "1 MiB came back unchanged")


def examine_operator(device: Device) -> Finding:
    gradient = device.tensor(np.array([1, 2, 3, 4], np.float32))
    values = device.tensor(np.array([-2, -0.5, 0.5, 2], np.float32))
    out = device.tensor(np.full(4, np.nan, np.float32))
    expected = [0.0, 2.0, 3.0, 0.0]
    remedy = f"Check that CANN's operator package is the one for {device.soc} and for this toolkit"
    try:
        device.call(OPERATOR, gradient, values, -1.0, 1.0, out)
    except BackendError as error:
        return Finding("operator", FAILED, error.cause, error.remedy or remedy)
    except AclError as error:
        return Finding("operator", FAILED, str(error), remedy, symptom=NO_KERNEL)
    result = out.numpy().tolist()
    if result != expected:
        detail = f"{OPERATOR} gave {result}, not {expected}"
        return Finding("operator", FAILED, detail, f"{remedy}, then run `aclnn-py selftest`")
    return Finding("operator", OK, f"{OPERATOR} gave the right values")
