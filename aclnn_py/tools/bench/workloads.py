"""What `bench` times: each core operator, copies, and cases."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import aclnn_py as aclnn
from aclnn_py.abi.dtypes import DType
from aclnn_py.binding.device import Device
from aclnn_py.binding.tensor import Tensor
from aclnn_py.conformance import runner
from aclnn_py.conformance.renaming import OurNames
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools.output import CommandError, listed
from aclnn_py.tools.workers.serving import HOST_SECONDS, announce


class Workload(NamedTuple):
    """`amount` is the work of one call, in `unit`: "FLOP" or "B" (bytes read and written).

    A call that `blocks` the host does its work at once, outside any stream.
    """

    shape: str
    call: Callable[[], object]
    amount: int
    unit: str
    blocks: bool = False


class Workloads:
    """Each public method allocates one workload's tensors."""

    def __init__(self, device: Device, dtype: DType, large: bool) -> None:
        self._device = device
        self._dtype = dtype
        self._large = large
        self._copied_bytes = (256 if large else 8) << 20

    def addbmm(self, in_place: bool = False) -> Workload:
        batches, side = (8, 2048) if self._large else (4, 128)
        matrix, out = self._tensor(side, side), self._tensor(side, side)
        left, right = self._tensor(batches, side, side), self._tensor(batches, side, side)

        def call() -> object:
            if in_place:  # Halving keeps the repeated sum finite.
                return aclnn.addbmm_(matrix, left, right, beta=0.5)
            return aclnn.addbmm(matrix, left, right, out=out)

        return Workload(_text(left), call, 2 * batches * side**3, "FLOP")

    def convolution_backward(self) -> Workload:
        batch, channels, side = (32, 128, 56) if self._large else (2, 16, 28)
        image, grad = (self._tensor(batch, channels, side, side) for _ in range(2))
        weight = self._tensor(channels, channels, 3, 3)
        return Workload(
            f"{_text(image)}, 3x3",
            lambda: aclnn.convolution_backward(grad, image, weight, padding=1),
            4 * batch * side**2 * weight.size,
            "FLOP",
        )

    def conv_tbc_backward(self) -> Workload:
        length, batch, channels = (512, 32, 512) if self._large else (64, 4, 32)
        signal, grad = (self._tensor(length, batch, channels) for _ in range(2))
        weight, bias = self._tensor(3, channels, channels), self._tensor(channels)
        return Workload(
            f"{_text(signal)}, 3",
            lambda: aclnn.conv_tbc_backward(grad, signal, weight, bias, 1),
            4 * length * batch * weight.size,
            "FLOP",
        )

    def hardtanh_backward(self) -> Workload:
        side = 8192 if self._large else 512
        grad, values, out = (self._tensor(side, side) for _ in range(3))
        return Workload(
            _text(out), lambda: aclnn.hardtanh_backward(grad, values, out=out), 3 * out.nbytes, "B"
        )

    def reflection_pad3d_backward(self) -> Workload:
        channels, side = (32, 64) if self._large else (4, 24)
        volume, out = (self._tensor(2, channels, side, side, side) for _ in range(2))
        grad = self._tensor(2, channels, *[side + 4] * 3)
        return Workload(
            _text(volume),
            lambda: aclnn.reflection_pad3d_backward(grad, volume, [2] * 6, out=out),
            grad.nbytes + out.nbytes,
            "B",
        )

    def host_to_device(self) -> Workload:
        array = np.ones(self._copied_bytes, np.uint8)
        tensor = self._device.tensor(array)
        return self._copy(lambda: tensor.copy_from(array), blocks=True)

    def device_to_host(self) -> Workload:
        tensor = self._device.tensor(np.ones(self._copied_bytes, np.uint8))
        return self._copy(tensor.numpy, blocks=True)

    def device_to_device(self) -> Workload:
        array = np.ones(self._copied_bytes // 4, np.float32)
        source, target = self._device.tensor(array), self._device.tensor(array)
        return self._copy(lambda: self._device.call("aclnnInplaceCopy", target, source))

    def _copy(self, call: Callable[[], object], blocks: bool = False) -> Workload:
        return Workload(f"{self._copied_bytes >> 20} MiB", call, self._copied_bytes, "B", blocks)

    def _tensor(self, *shape: int) -> Tensor:
        announce("drawing the inputs", HOST_SECONDS)
        # A short random run, repeated: drawing hundreds of megabytes would take most of the time.
        run = np.random.default_rng(0).uniform(-1.5, 1.5, 65521).astype(self._dtype.numpy)
        array = np.resize(run, math.prod(shape)).reshape(shape)
        announce("copying the inputs")
        return self._device.tensor(array)


def workload_of(device: OurNames, case: Case) -> Workload:
    if device.has_other_types(case.op):
        raise CommandError(f"the installed CANN declares it as {device.signature(case.op)}")
    device.check(case.op, **runner.specs_of(case))
    announce("drawing the inputs", HOST_SECONDS)
    arrays = runner.arrays_of(case)
    announce("copying the inputs")
    arguments = device.renamed(case.op, case.args | runner.tensors_of(device, case, arrays))
    specs = [tensor.spec for tensor in case.tensors()]
    shapes = [f"{spec.acl_dtype}{list(spec.shape)}".replace(" ", "") for spec in specs]
    nbytes = sum(spec.acl_dtype.nbytes(math.prod(spec.shape)) for spec in specs)
    shape = listed(list(dict.fromkeys(shapes)), 2)
    return Workload(shape, lambda: device.call(case.op, **arguments), nbytes, "B")


BUILT_IN: dict[str, Callable[[Workloads], Workload]] = {
    "aclnnAddbmm": Workloads.addbmm,
    "aclnnInplaceAddbmm": lambda workloads: workloads.addbmm(in_place=True),
    "aclnnConvolutionBackward": Workloads.convolution_backward,
    "aclnnConvTbcBackward": Workloads.conv_tbc_backward,
    "aclnnHardtanhBackward": Workloads.hardtanh_backward,
    "aclnnReflectionPad3dBackward": Workloads.reflection_pad3d_backward,
    "copy, host to device": Workloads.host_to_device,
    "copy, device to host": Workloads.device_to_host,
    "copy, device to device": Workloads.device_to_device,
}


def _text(tensor: Tensor) -> str:
    return "x".join(map(str, tensor.shape))
