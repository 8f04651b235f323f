"""The one function of libopapi that is not a phase: the storage that a format cast needs."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType, dtype_from_code
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.formats import Format, format_from_code, nz_shape, nz_width
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.status import Status
from aclnn_py.emulator.dropin.forwarded import reader_for
from aclnn_py.emulator.dropin.native import Native, pointer_type
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.matmul.format_cast import ROW_MAJOR, check_dtype


def calculate_size_and_format(native: Native, runtime: DropInRuntime, arguments: int) -> None:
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


def size_and_format(
    chip: Chip, source: TensorArg, format: Format, partner: DType
) -> tuple[Shape, Format]:
    """`partner` is the dtype of the activations that the tensor is to be multiplied with."""
    check_dtype(chip, source)
    partner = source.dtype if partner is dt.UNDEFINED else partner
    if source.is_empty:
        status = checks.INVALID if chip.is_950 else Status.RUNTIME_ERROR
        raise Refusal(f"srcTensor is {source.shape}; it cannot be empty", status)
    if source.format.is_nz and format is Format.ND:
        return source.shape, Format.ND
    if any(each.is_private and not each.is_nz for each in (source.format, format)):
        raise not_emulated(f"a cast from {source.format} to {format}")
    takes = ROW_MAJOR if partner is source.dtype else ROW_MAJOR[:2]
    if format is not Format.FRACTAL_NZ or source.format not in takes:
        raise Refusal(f"there is no cast from {source.format} to {format}", Status.RUNTIME_ERROR)
    checks.require_rank(range(2, 7), source)
    checks.require(partner.bits >= 8, f"additionalDtype is {partner}; it must have 8 bits or more")
    if chip.is_950:
        format = _format_on_950(source, partner)
    return nz_shape(source.shape, nz_width(format, partner.bits)), format


def _format_on_950(source: TensorArg, partner: DType) -> Format:
    if partner is source.dtype:
        if partner is dt.INT32 or (partner in dt.FLOATS and source.shape[-2] == 1):
            raise Refusal(
                f"srcTensor is {source}; the 950 needs more than one row of floats, and for "
                "int32 an additionalDtype"
            )
        return Format.FRACTAL_NZ
    checks.require_rank((2, 3), source)
    if partner in dt.HALVES:
        return Format.FRACTAL_NZ_C0_16
    checks.require(
        partner in (dt.INT8, dt.FLOAT8_E4M3FN),
        f"additionalDtype is {partner}; it must be srcTensor's, a 16-bit float, int8 or "
        "float8_e4m3fn",
    )
    return Format.FRACTAL_NZ_C0_32
