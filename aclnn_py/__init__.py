"""Call Huawei Ascend NPU operators from Python, on a chip or on the CPU emulator."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from aclnn_py import emulator as emulator
    from aclnn_py import functional as functional
    from aclnn_py import testing as testing
    from aclnn_py._api import *  # noqa: F403
else:
    # Loaded on first use, because pytest imports this package for its plugin in every suite.
    def __getattr__(name: str) -> Any:
        if name == "__all__" or not name.startswith("_"):
            importlib.import_module(f"{__name__}.abi")  # it guards the imports that follow
        if name in ("emulator", "functional", "testing"):
            return importlib.import_module(f"{__name__}.{name}")
        if name == "__all__" or not name.startswith("_"):
            api = importlib.import_module(f"{__name__}._api")
            globals().update({k: v for k, v in vars(api).items() if k in ("__all__", *api.__all__)})
            for module in (module for module, names in api.LATER.items() if name in names):
                home = importlib.import_module(f"{__name__}.functional.{module}")
                globals()[name] = getattr(home, name)
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__", "emulator", "functional", "testing"]
