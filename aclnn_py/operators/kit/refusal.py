"""How the emulator says no."""

from aclnn_py.abi import relay
from aclnn_py.abi.status import Status


class Refusal(Exception):
    """Becomes the status of the C call, and the text of aclGetRecentErrMsg."""

    def __init__(self, message: str, status: int = Status.PARAM_INVALID) -> None:
        super().__init__(message)
        self.status = status


def late_refusal(message: str) -> Refusal:
    """CANN has no check for this, but fails further into phase one, with 561103."""
    return Refusal(message, Status.INNER_NULLPTR)


def not_emulated(what: str) -> Refusal:
    """The chip can do this and we cannot."""
    return Refusal(f"{what} is not emulated", Status.INNER_FIND_KERNEL_ERROR)


def device_fault(message: str) -> Refusal:
    """For kernels: bad data, such as an index out of range. It surfaces at a synchronise."""
    return Refusal(message, Status.RT_VECTOR_CORE_EXCEPTION)


def chip_may_differ(message: str) -> None:
    """Warn that we compute the formula where the vendor's source would not, or may not."""
    relay.post(relay.ChipMayDifferWarning(message))
