"""Call Huawei Ascend NPU operators from Python, on a chip or on the CPU emulator."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from aclnn_py import emulator as emulator
    from aclnn_py import functional as functional
    from aclnn_py import testing as testing
    from aclnn_py._api import *  # noqa: F403
    from aclnn_py.functional.inference import infer as infer
else:
    # Loaded on first use, because pytest imports this package for its plugin in every suite.
    def __getattr__(name: str) -> Any:
        if name in ("emulator", "functional", "testing"):
            return importlib.import_module(f"{__name__}.{name}")
        if name == "infer":  # which a first call should not pay for
            return importlib.import_module(f"{__name__}.functional.inference").infer
        if name == "__all__" or not name.startswith("_"):
            api = importlib.import_module(f"{__name__}._api")
            globals().update({each: getattr(api, each) for each in api.__all__})
            globals()["__all__"] = [*api.__all__, "infer"]
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__", "emulator", "functional", "testing"]
