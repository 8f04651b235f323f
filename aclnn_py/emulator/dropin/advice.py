"""Clear errors from the parts of torch_npu that need more of CANN than aclnn.

They fail before they call any library of ours, with advice to install what would not help. So
c/python.c imports this as the libraries load. It changes only calls that cannot succeed,
unless the job is watched.
"""

from __future__ import annotations

import functools
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from aclnn_py.emulator.watch import orders

_COMPILE_WITH = 'use torch.compile with backend="npugraphs", "npugraph_ex" or "aot_eager"'
ATB = (
    "libatb (NNAL) is not emulated: it launches kernels of its own, which are not aclnn operators. "
    "Use torch_npu's aclnn forms, such as npu_fused_infer_attention_score for paged and flash "
    "attention, npu_scatter_pa_kv_cache for the cache, and npu_apply_rotary_pos_emb"
)
TORCHAIR = (
    "torchair (torch.compile's backend=\"npu\") is not emulated: it needs CANN's graph engine. "
    f"Instead, {_COMPILE_WITH}"
)
INDUCTOR = (
    "Inductor, the default backend of torch.compile, is not emulated for NPU tensors: it generates "
    f"kernels for the chip, which are not aclnn operators. Instead, {_COMPILE_WITH}"
)
PROFILER = "the NPU's side of the profiler is not emulated, so this profile has only the CPU's"


def _explain_atb(module: Any, load: Callable[[ModuleType], None]) -> None:
    load(module)
    # torch_npu keeps its failure to load the library, and raises it at each call.
    if getattr(module, "NNAL_EX", None):
        module.NNAL_EX, module.GLOBAL_E = OSError(ATB), None


def _refuse_torchair(module: Any, load: Callable[[ModuleType], None]) -> None:
    raise ImportError(TORCHAIR)


def _guard_inductor(module: Any, load: Callable[[ModuleType], None]) -> None:
    load(module)
    compile_fx = module.compile_fx

    @functools.wraps(compile_fx)
    def guarded(model_: Any, example_inputs_: Sequence[Any], *rest: Any, **options: Any) -> Any:
        devices = [getattr(each, "device", None) for each in example_inputs_]
        if any(getattr(device, "type", None) == "npu" for device in devices):
            raise RuntimeError(INDUCTOR)
        return compile_fx(model_, example_inputs_, *rest, **options)

    module.compile_fx = guarded


def _keep_profiler_to_cpu(module: Any, load: Callable[[ModuleType], None]) -> None:
    """Otherwise it logs a missing library, and records nothing at all."""
    load(module)
    start = getattr(getattr(module, "_ProfInterface", None), "init_trace", None)
    if start is None:
        return

    @functools.wraps(start)
    def init_trace(self: Any) -> Any:
        if module.ProfilerActivity.NPU in self.activities:
            warnings.warn(PROFILER, stacklevel=2)
            self.activities = {module.ProfilerActivity.CPU}
        return start(self)

    module._ProfInterface.init_trace = init_trace


_LOADERS = {
    "torch_npu.profiler.profiler_interface": _keep_profiler_to_cpu,
    "torch_npu.op_plugin.atb._atb_ops": _explain_atb,
    "torch_npu.dynamo.torchair": _refuse_torchair,
    "torch._inductor.compile_fx": _guard_inductor,
}


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _LOADERS else None
        loader: Any = spec and spec.loader
        if loader:
            loader.exec_module = functools.partial(_LOADERS[name], load=loader.exec_module)
        return spec


sys.meta_path.insert(0, _Finder)

if orders().journal:
    from aclnn_py.emulator.watch import in_torch

    _LOADERS["torch_npu"] = in_torch.after_loading
    in_torch.after_this_import()
