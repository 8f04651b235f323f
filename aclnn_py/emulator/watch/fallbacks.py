"""Notes the operators that torch_npu runs on the CPU.

They reach no library of ours, and torch_npu only prints a line for the first call. So each gets a
kernel in PyTorch's dispatcher that notes the call and passes it on.
"""

from __future__ import annotations

import ctypes
import functools
import warnings
from typing import Any

from aclnn_py.abi.layout import element_range
from aclnn_py.emulator.watch import journal, orders

_NPU = "PrivateUse1"
_SERVES_THE_NPU = (
    _NPU,
    "CompositeImplicitAutograd",
    "CompositeExplicitAutograd",
    "CompositeExplicitAutogradNonFunctional",
)
# These have a kernel in torch_npu, which for some calls copies to the CPU and computes there.
_SOMETIMES = {
    f"aten::{name}"
    for name in (
        *("_fused_adam_", "_masked_softmax", "_transform_bias_rescale_qkv", "complex", "gcd"),
        *("adaptive_max_pool3d", "adaptive_max_pool3d_backward", "isneginf", "isposinf"),
        *("logit", "logit_", "logit_backward", "nanmedian", "polar", "scatter_reduce"),
        *("scatter_reduce_", "sinc", "sinc_", "unfold_backward"),
    )
}
_CAUSE = "torch_npu copies its tensors to the host and computes there"
_ADVICE = "build it from other operators, or keep it out of the hot loop"
_LARGE = 1 << 22  # elements
# A library takes its kernels away when it is freed.
_libraries: dict[str, Any] = {}


def watch(torch: Any) -> None:
    if not hasattr(torch.library, "get_kernel"):
        cause = "this PyTorch cannot show which operators fall back"
        journal.note("cpu_fallbacks", "unknown", "", cause, "use PyTorch 2.9 or later")
        return
    has = torch._C._dispatch_has_kernel_for_dispatch_key
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of kernels that are overridden
        for name in torch._C._dispatch_get_all_op_names():
            always = has(name, "CPU") and not any(has(name, key) for key in _SERVES_THE_NPU)
            sometimes = name.partition(".")[0] in _SOMETIMES and has(name, _NPU)
            if (always or sometimes) and not name.startswith("c10d::"):
                _wrap(torch, name, always)


def _wrap(torch: Any, name: str, always: bool) -> None:
    space, _, operator = name.partition("::")
    if space not in _libraries:
        _libraries[space] = torch.library.Library(space, "IMPL")
    kernel = torch.library.get_kernel(name, _NPU)
    noting = functools.partial(_call, torch, name, always, kernel)
    _libraries[space].impl(operator, noting, _NPU, with_keyset=True, allow_override=True)
    # The job may yet bring a kernel of its own.
    torch.library._impls.discard(f"{space}/{operator}/{_NPU}")


def _call(
    torch: Any, name: str, always: bool, kernel: Any, keys: Any, /, *args: Any, **named: Any
) -> Any:
    core: Any = journal.core()
    operator = torch._library.utils.lookup_op(name)
    args = _with_tensors(torch, operator._schema, args)
    names = (each.name for each in operator._schema.arguments)
    given = dict(zip(names, args, strict=False)) | named
    tensors = [(key, each) for key, value in given.items() for each in _tensors(torch, value)]
    copies = core.aclnnPyCopiesToHost()
    for key, tensor in tensors if orders().preflight else ():
        if any(each.name == key and each.is_out for each in operator._schema.arguments):
            # Its junk goes to the host with the inputs, but nothing reads it there.
            core.aclnnPyTrust(*_bytes_of(tensor))
    try:
        if always and orders().preflight and sum(each.numel() for _, each in tensors) > _LARGE:
            return _guessed(torch, operator, given, (args, named))
        return kernel.call_boxed(keys, *args, **named)
    except _NoShapes:
        return kernel.call_boxed(keys, *args, **named)
    finally:
        if always or core.aclnnPyCopiesToHost() != copies:
            shapes = (f"{key} {str(t.dtype).split('.')[1]}{[*t.shape]}" for key, t in tensors)
            journal.note("cpu_fallbacks", name, journal.listed(shapes), _CAUSE, _ADVICE)


class _NoShapes(Exception):
    """PyTorch cannot give an operator's results without computing them."""


def _guessed(torch: Any, operator: Any, given: dict[str, Any], call: Any) -> Any:
    """Results that were not computed, since the host would have to hold them."""
    schema, each_tensor = operator._schema, torch.utils._pytree.tree_map_only
    written = [given[each.name] for each in schema.arguments if each.is_write]
    if written and all(each.alias_info for each in schema.returns):
        if not all(each.numel() for value in written for each in _tensors(torch, value)):
            raise _NoShapes  # an output has yet to get its size
        results = tuple(written[: len(schema.returns)])
        result = results[0] if len(results) == 1 else results or None
    else:
        try:
            args, named = each_tensor(torch.Tensor, lambda t: t.to("meta"), call)
            result = operator(*args, **named)
        except Exception:
            raise _NoShapes from None
        result = each_tensor(torch.Tensor, lambda t: torch.empty_like(t, device="npu"), result)
    core: Any = journal.core()
    for tensor in _tensors(torch, torch.utils._pytree.tree_leaves([written, result])):
        core.aclnnPyForget(*_bytes_of(tensor), True)
    return result


def _bytes_of(tensor: Any) -> tuple[ctypes.c_void_p, ctypes.c_uint64]:
    _, end = element_range(tensor.shape, tensor.stride(), 0)
    return ctypes.c_void_p(tensor.data_ptr()), ctypes.c_uint64(end * tensor.itemsize)


def _tensors(torch: Any, value: Any) -> list[Any]:
    members = value if isinstance(value, list | tuple) else [value]
    return [member for member in members if isinstance(member, torch.Tensor)]


def _with_tensors(torch: Any, schema: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """The 2 of `copysign(x, 2)` was a tensor, but comes to Python as a number."""
    partner = next((each for each in args if isinstance(each, torch.Tensor)), 0)
    return tuple(
        torch.scalar_tensor(value, dtype=torch.result_type(partner, value), device="cpu")
        if isinstance(value, int | float | complex) and str(parameter.type) == "Tensor"
        else value
        for parameter, value in zip(schema.arguments, args, strict=False)
    )
