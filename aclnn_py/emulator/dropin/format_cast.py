"""The one function of libopapi that is not a phase: the storage that a format cast needs."""

from __future__ import annotations

from aclnn_py.abi.dtypes import dtype_from_code
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.formats import format_from_code
from aclnn_py.abi.status import Status
from aclnn_py.emulator.dropin.forwarded import reader_for
from aclnn_py.emulator.dropin.native import Native, pointer_type
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.operators.kit.refusal import Refusal


def calculate_size_and_format(native: Native, runtime: DropInRuntime, arguments: int) -> None:
    from aclnn_py.operators.matmul.format_cast import size_and_format  # records load on demand

    ctype = pointer_type("int", "uint64_t", "int", "int", "int64_t**", "uint64_t*", "int*")
    handle, code, partner, dims, rank, actual = reader_for(ctype).read(native, arguments)
    if not (handle and dims and rank and actual):
        raise Refusal("srcTensor or an output is NULL")
    source = runtime.read("tensor", handle, "srcTensor")
    wanted = format_from_code(code), dtype_from_code(partner)
    shape, format = size_and_format(runtime.chip, source, *wanted)
    array = ffi.cast("int64_t*", native.new_array(8 * len(shape) + 8))
    if not array:
        raise Refusal("the host is out of memory", Status.RUNTIME_ERROR)
    array[0 : len(shape)] = shape
    dims[0], rank[0], actual[0] = array, len(shape), format
