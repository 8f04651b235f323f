"""The numbers that Python knows, under the names that C knows them by."""

from aclnn_py.abi.dtypes import ALL_DTYPES
from aclnn_py.abi.formats import Format
from aclnn_py.abi.status import Status

_DTYPE_NAMES = {
    "undefined": "DT_UNDEFINED",
    "float32": "FLOAT",
    "float64": "DOUBLE",
    "bfloat16": "BF16",
}


def python_constants():
    constants = {"ACL_SUCCESS": 0, "ACLNN_SUCCESS": 0}
    for dtype in ALL_DTYPES:
        constants[f"ACL_{_DTYPE_NAMES.get(dtype.name, dtype.name.upper())}"] = dtype.code
    for layout in Format:
        prefix = "ACL_" if layout is Format.FRACTAL_Z_3D else "ACL_FORMAT_"
        constants[prefix + layout.name] = layout.value
    for status in Status:
        if status.name.startswith(("ACL_", "RT_")):
            constants["ACL_ERROR_" + status.name.removeprefix("ACL_")] = status.value
        elif status is not Status.SUCCESS:
            constants["ACLNN_ERR_" + status.name] = status.value
    return constants
