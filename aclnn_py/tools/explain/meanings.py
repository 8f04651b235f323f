"""What each status means, and what usually brings it about."""

from __future__ import annotations

from typing import NamedTuple

from aclnn_py.abi.status import Status


class Meaning(NamedTuple):
    text: str
    causes: tuple[str, ...]


def _means(text: str, *causes: str) -> Meaning:
    return Meaning(text, causes)


_DOCTOR = "Driver, firmware, toolkit and kernel package do not match; run `aclnn-py doctor`."
_REINSTALL = "The kernel package is damaged, or from another release than the toolkit."
_CUSTOM = "A custom operator's library and its kernel descriptions come from different builds."
_LATE = "It is reported late, so an earlier launch may be at fault; set ACLNN_PY_BLOCKING=1."
_ADDRESS = "A tensor or a workspace was freed while its launch was still queued."
_OVERRUN = "A shape, stride or offset describes more memory than was allocated."
_INDEX = "An index tensor holds a value that is out of range."
_STUCK = "A kernel never finishes, or its input is too large for the time limit."
_MEMORY = (
    "The tensors, or an operator's workspace, are larger than the free memory.",
    "Another process holds the memory; see `npu-smi info`.",
    "Tensors or workspaces are being kept alive; see Device.memory_info().",
)

MEANINGS = {
    Status.SUCCESS: _means(
        "The call succeeded.",
        "For a launch this means only that it was queued: a fault shows at the next synchronise.",
    ),
    Status.ACL_INVALID_PARAM: _means(
        "An acl function refused an argument.",
        "A pointer is NULL, or a size is 0.",
        "An enum value is out of range, or newer than the installed CANN.",
    ),
    Status.ACL_UNINITIALIZE: _means(
        "The library has not been initialised.",
        "aclInit was not called, or failed, or aclFinalize has already run.",
    ),
    Status.ACL_REPEAT_INITIALIZE: _means(
        "aclInit was called a second time.",
        "Another library in the process, such as torch_npu, came first. It is safe to go on.",
    ),
    Status.ACL_REPEAT_FINALIZE: _means(
        "aclFinalize was called a second time.",
        "Two libraries in one process both shut the runtime down at exit.",
    ),
    Status.ACL_COMPILING_STUB_MODE: _means(
        "The loaded library is a stub that is meant for linking only.",
        "LD_LIBRARY_PATH has a stub or devlib folder ahead of CANN's lib64.",
    ),
    Status.ACL_BAD_ALLOC: _means(
        "The library could not allocate memory.",
        "The host is out of memory, or its container's limit has been reached.",
        "A size was computed wrongly, and is huge.",
    ),
    Status.ACL_INTERNAL_ERROR: _means(
        "The acl library failed in a way that has no status of its own.", _DOCTOR
    ),
    Status.ACL_FAILURE: _means(
        "The acl library could not carry the call out.",
        "A part of CANN that it depends on did not load or start.",
        _DOCTOR,
    ),
    Status.RT_PARAM_INVALID: _means(
        "The runtime refused an argument.",
        "A stream or an event was destroyed, or never created.",
        "A copy is larger than its destination, or its direction does not fit its pointers.",
    ),
    Status.RT_INVALID_DEVICEID: _means(
        "There is no device with this index.",
        "ASCEND_RT_VISIBLE_DEVICES hides devices, and numbers the others from 0.",
        "The container was not given this /dev/davinci node.",
    ),
    Status.RT_CONTEXT_NULL: _means(
        "The calling thread has no current context.",
        "aclrtSetDevice was not called yet; even asking for the free memory needs it.",
        "The call comes from a new thread. Each thread selects its device for itself.",
        "The device has been reset, as happens at exit.",
    ),
    Status.RT_STREAM_CONTEXT: _means(
        "The stream does not belong to the current context.",
        "The stream was made on another device than the one that this thread has selected.",
        "The stream has been destroyed, or its device reset.",
    ),
    Status.RT_EVENT_TIMESTAMP_INVALID: _means(
        "An event has no timestamp to measure from.",
        "The event was not recorded, or has not happened yet; synchronise first.",
        "The event was created without the timing flag.",
    ),
    Status.RT_FEATURE_NOT_SUPPORT: _means(
        "This chip, driver or runtime does not offer the feature.",
        "The function exists for other chips only, or needs a newer driver.",
        "Under `aclnn-py emulate`: the function is not emulated.",
    ),
    Status.RT_MEMORY_ALLOCATION: _means("The runtime is out of memory.", *_MEMORY),
    Status.RT_NO_DEVICE: _means(
        "The runtime sees no device.",
        "The driver is not loaded, or the container lacks the /dev/davinci nodes.",
        "The user may not open the device nodes; run `aclnn-py doctor`.",
    ),
    Status.RT_NO_STREAM_RESOURCE: _means(
        "The device has no stream left to give.",
        "Streams are created in a loop and never destroyed.",
        "Many processes share the device.",
    ),
    Status.RT_DEVICE_OOM: _means("The device is out of memory.", *_MEMORY),
    Status.RT_AICORE_TIMEOUT: _means("A kernel on the AI cores ran out of time.", _STUCK, _LATE),
    Status.RT_AICORE_EXCEPTION: _means(
        "A kernel on the AI cores faulted.", _ADDRESS, _OVERRUN, _INDEX, _LATE
    ),
    Status.RT_AICPU_TIMEOUT: _means(
        "A kernel on the device's CPUs (AI CPU) ran out of time.",
        "A large call fell back to these slow cores, because the AI cores lack its dtype.",
        _LATE,
    ),
    Status.RT_AICPU_EXCEPTION: _means(
        "A kernel on the device's CPUs (AI CPU) reported an error.",
        _INDEX,
        "The kernel does not take this dtype or shape, which phase one did not check.",
        _LATE,
    ),
    Status.RT_DEV_SETUP_ERROR: _means(
        "The device could not be started for this process.",
        "The chip is unhealthy, or held by another container; see `npu-smi info`.",
        _DOCTOR,
    ),
    Status.RT_VECTOR_CORE_TIMEOUT: _means(
        "A kernel on the vector cores ran out of time.", _STUCK, _LATE
    ),
    Status.RT_VECTOR_CORE_EXCEPTION: _means(
        "A kernel on the vector cores faulted.", _INDEX, _ADDRESS, _OVERRUN, _LATE
    ),
    Status.RT_STREAM_SYNC_TIMEOUT: _means(
        "Waiting for a stream took longer than the caller allowed.",
        "The stream waits for an event, or for another device, that never gets there.",
        "More work was queued than fits in the time limit.",
    ),
    Status.RT_DRV_INTERNAL_ERROR: _means(
        "The driver reported an error of its own.",
        "The driver is not working, or the container lacks its device nodes.",
        "A pointer that was given to a copy or a free is not the device's, or is stale.",
        _DOCTOR,
    ),
    Status.PARAM_NULLPTR: _means(
        "An operator got NULL for an argument that it needs.",
        "None was passed for a parameter that is not optional, or an output was left out.",
        "Creating a tensor, scalar or array failed, and its NULL was passed on.",
        "The caller's signature is not the installed header's; see `aclnn-py ops NAME`.",
    ),
    Status.PARAM_INVALID: _means(
        "An operator refused its arguments.",
        "A dtype is not supported on this chip. NumPy's default, float64, seldom is; see "
        "`aclnn-py ops NAME`.",
        "Shapes do not fit each other or do not broadcast, or an output has the wrong shape.",
        "A format does not fit the rank: convolutions want NCL, NCHW or NCDHW, not ND.",
        "An attribute is out of range: an axis, a padding, biasSizes or cubeMathType.",
        "To learn which, make the same call on the emulator: it names the argument and the rule.",
    ),
    Status.RUNTIME_ERROR: _means(
        "A call to the runtime failed inside an operator.",
        "The thread has no device selected, or the stream is not this device's.",
        "The device is still in error after an earlier fault.",
    ),
    Status.INNER: _means(
        "An operator failed inside, in a way that has no status of its own.",
        "Its kernel could not be loaded or launched.",
        "An executor was used again after its launch, without being made repeatable.",
        _DOCTOR,
    ),
    Status.INNER_INFERSHAPE_ERROR: _means(
        "An operator could not work out the shape of a result.",
        "Shapes or attributes passed the first checks but contradict each other.",
    ),
    Status.INNER_TILING_ERROR: _means(
        "An operator found no way to split the work among the cores.",
        "A size, stride or kernel size is past a limit that only the kernel checks.",
        "An axis is empty, or the dtypes are a mixture that the kernel lacks.",
    ),
    Status.INNER_FIND_KERNEL_ERROR: _means(
        "No compiled kernel fits the call.",
        "The kernel package is missing, or is another chip's; run `aclnn-py doctor`.",
        "No kernel was built for this combination of dtypes and formats.",
    ),
    Status.INNER_CREATE_EXECUTOR: _means(
        "An operator could not create its executor.", "The host is out of memory."
    ),
    Status.INNER_NOT_TRANS_EXECUTOR: _means(
        "An operator did not hand its executor to the caller.",
        "A custom operator's phase one returns without setting its last argument.",
    ),
    Status.INNER_NULLPTR: _means(
        "A step inside an operator gave no result. Your own arguments need not be NULL.",
        "If even the simplest operator gives it, the kernel package is missing or does not match "
        "the chip; run `aclnn-py doctor`.",
        "A dtype, a shape or an empty tensor passed the first checks, and a later step refused it.",
        "An output's shape or dtype is not the result's.",
        "A strided view reaches past the end of its storage.",
    ),
    Status.INNER_WRONG_ATTR_INFO_SIZE: _means(
        "An operator has another number of attributes than its kernel.", _CUSTOM, _REINSTALL
    ),
    Status.INNER_KEY_CONFLICT: _means(
        "Two kernels of an operator have the same look-up key.",
        "A package describes the same kernel twice.",
        _REINSTALL,
    ),
    Status.INNER_INVALID_IMPL_MODE: _means(
        "An operator's implementation mode (precision or speed first) is not valid.",
        "A kernel description names a mode that this CANN does not know.",
        _REINSTALL,
    ),
    Status.INNER_OPP_PATH_NOT_FOUND: _means(
        "ASCEND_OPP_PATH does not lead to the kernels.",
        "CANN's set_env.sh was not sourced in this shell, service or container.",
    ),
    Status.INNER_LOAD_JSON_FAILED: _means(
        "A kernel description (a JSON file) could not be loaded.",
        "The file is missing, or this user may not read it.",
        _REINSTALL,
    ),
    Status.INNER_JSON_VALUE_NOT_FOUND: _means(
        "A kernel description lacks a field.", _REINSTALL, _CUSTOM
    ),
    Status.INNER_JSON_FORMAT_INVALID: _means(
        "A kernel description names a tensor format that is not valid.", _REINSTALL, _CUSTOM
    ),
    Status.INNER_JSON_DTYPE_INVALID: _means(
        "A kernel description names a dtype that is not valid.", _REINSTALL, _CUSTOM
    ),
    Status.INNER_OPP_KERNEL_PKG_NOT_FOUND: _means(
        "The package of compiled kernels was not found.",
        "Only the toolkit is installed. Install the kernel (ops) package for your chip too.",
        "ASCEND_OPP_PATH leads to another installation; run `aclnn-py doctor`.",
    ),
    Status.INNER_OP_FILE_INVALID: _means(
        "The fields of an operator's JSON file could not be read.", _REINSTALL, _CUSTOM
    ),
    Status.INNER_ATTR_NUM_OUT_OF_BOUND: _means(
        "An operator passes more attributes than its kernel description has.", _CUSTOM, _REINSTALL
    ),
    Status.INNER_ATTR_LEN_NOT_ENOUGH: _means(
        "An operator passes fewer attributes than its kernel description has.", _CUSTOM, _REINSTALL
    ),
    Status.INNER_INPUT_NUM_IN_JSON_TOO_LARGE: _means(
        "A kernel description has more inputs than the 32 that are allowed.",
        "A custom operator declares too many inputs; a tensor list counts as one.",
    ),
    Status.INNER_INPUT_JSON_IS_NULL: _means(
        "A kernel description leaves an input undescribed.", _CUSTOM, _REINSTALL
    ),
    Status.INNER_STATIC_WORKSPACE_INVALID: _means(
        "The workspace entry of a kernel that was compiled for fixed shapes cannot be read.",
        "The package of static kernels is damaged, or was built by another release.",
    ),
    Status.INNER_STATIC_BLOCK_DIM_INVALID: _means(
        "The core count of a kernel that was compiled for fixed shapes cannot be read.",
        "The package of static kernels is damaged, or was built by another release.",
    ),
}

# A status has six digits. The first says whose fault it is, and the next two which part speaks.
BLAME = {
    1: "a mistake in the call or in the environment",
    2: "a shortage of resources, or a feature that this machine lacks",
    3: "a failure of the work itself, such as a full queue",
    5: "an internal error of the software or the device",
}
PARTS = {
    0: "the acl library",
    7: "the runtime",
    45: "the graph engine",
    48: "the acl library's model and profiling functions",
    61: "an aclnn operator",
}
