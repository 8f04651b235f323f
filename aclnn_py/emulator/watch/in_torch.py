"""Sets PyTorch up for a watched job, as soon as torch_npu has made its own changes to it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType

from aclnn_py.emulator.watch import fallbacks, host_weights, lone_rank, orders


def after_loading(module: ModuleType, load: Callable[[ModuleType], None]) -> None:
    """For a torch_npu that is imported after the libraries."""
    load(module)
    _set_up()


def after_this_import() -> None:
    """For the usual order, in which torch_npu has loaded them and is still being imported."""
    if spec := getattr(sys.modules.get("torch_npu"), "__spec__", None):
        spec.__class__ = _Importing


class _Importing(ModuleSpec):
    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        # Python's only sign that an import has ended. After a failure the module is gone.
        if name == "_initializing" and not value and self.name in sys.modules:
            _set_up()


def _set_up() -> None:
    torch, given = sys.modules["torch"], orders()
    # When the device is first used, the libraries that bring operators have been imported.
    torch.npu._lazy_call(lambda: fallbacks.watch(torch))
    if given.preflight:
        host_weights.leave_unfilled(torch)
    if given.world_size:
        lone_rank.stand_alone(int(given.world_size))
