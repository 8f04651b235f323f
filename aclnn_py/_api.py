"""The public names, which `aclnn_py` hands out."""

from typing import TYPE_CHECKING

from aclnn_py.abi.cube import (
    ALLOW_FP32_DOWN_PRECISION,
    KEEP_DTYPE,
    USE_FP16,
    USE_FP32_ADD,
    USE_HF32,
    CubeMathType,
)
from aclnn_py.abi.formats import Format
from aclnn_py.abi.headers import HeaderError, HeaderWarning, read_headers
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.abi.signature import Parameter, Signature
from aclnn_py.abi.specs import Scalar, TensorSpec
from aclnn_py.abi.status import Status
from aclnn_py.binding.current import current_device, set_default_device
from aclnn_py.binding.device import Device, device_count
from aclnn_py.binding.errors import (
    AclError,
    BackendError,
    FallbackWarning,
    MissingHeaderError,
    MissingLibraryError,
    MissingSymbolError,
)
from aclnn_py.binding.plan import Plan
from aclnn_py.binding.stream import Event, Stream
from aclnn_py.binding.tensor import Tensor

if TYPE_CHECKING:
    from aclnn_py.functional.inference import infer
    from aclnn_py.functional.typed.addbmm import addbmm, addbmm_
    from aclnn_py.functional.typed.convolution import (
        Gradients,
        conv_tbc,
        conv_tbc_backward,
        convolution,
        convolution_backward,
    )
    from aclnn_py.functional.typed.hardtanh import hardtanh, hardtanh_, hardtanh_backward
    from aclnn_py.functional.typed.padding import reflection_pad3d, reflection_pad3d_backward

# These modules of `functional` need operators' rules, so each is imported when it is first used.
LATER = {
    "inference": ("infer",),
    "typed.addbmm": ("addbmm", "addbmm_"),
    "typed.convolution": (
        "Gradients",
        "conv_tbc",
        "conv_tbc_backward",
        "convolution",
        "convolution_backward",
    ),
    "typed.hardtanh": ("hardtanh", "hardtanh_", "hardtanh_backward"),
    "typed.padding": ("reflection_pad3d", "reflection_pad3d_backward"),
}

__all__ = [
    "ALLOW_FP32_DOWN_PRECISION",
    "KEEP_DTYPE",
    "USE_FP16",
    "USE_FP32_ADD",
    "USE_HF32",
    "AclError",
    "BackendError",
    "ChipMayDifferWarning",
    "CubeMathType",
    "Device",
    "Event",
    "FallbackWarning",
    "Format",
    "Gradients",
    "HeaderError",
    "HeaderWarning",
    "MissingHeaderError",
    "MissingLibraryError",
    "MissingSymbolError",
    "Parameter",
    "Plan",
    "Scalar",
    "Signature",
    "Status",
    "Stream",
    "Tensor",
    "TensorSpec",
    "addbmm",
    "addbmm_",
    "conv_tbc",
    "conv_tbc_backward",
    "convolution",
    "convolution_backward",
    "current_device",
    "device_count",
    "hardtanh",
    "hardtanh_",
    "hardtanh_backward",
    "infer",
    "read_headers",
    "reflection_pad3d",
    "reflection_pad3d_backward",
    "set_default_device",
]
