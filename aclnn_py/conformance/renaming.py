"""Cases name parameters as our headers do, which other releases of CANN spell differently."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi.signature import Signature
from aclnn_py.binding.device import Device
from aclnn_py.binding.tensor import Tensor
from aclnn_py.conformance.casejson import emulated_signature


class OurNames(Device):
    """A device that takes a case's arguments, whatever the installed header calls them."""

    def check(self, name: str, /, *args: Any, **kwargs: Any) -> int:
        return super().check(name, *args, **self.renamed(name, kwargs))

    def call_and_wait(self, name: str, /, *args: Any, **kwargs: Any) -> dict[str, Tensor]:
        results = super().call_and_wait(name, *args, **self.renamed(name, kwargs))
        ours = {theirs: our for our, theirs in self._names(name).items()}
        return {ours.get(key, key): tensor for key, tensor in results.items()}

    def signature(self, name: str) -> Signature:
        return self._card.installation.operator(name).signature

    def has_other_types(self, name: str) -> bool:
        """Whether the installed operator takes other parameters than the emulated one."""
        installed, ours = self.signature(name), emulated_signature(name)
        return ours is not None and _types(ours) != _types(installed)

    def renamed(self, name: str, kwargs: dict[str, Any]) -> dict[str, Any]:
        names = self._names(name)
        return {names[key]: value for key, value in kwargs.items()}

    def _names(self, name: str) -> dict[str, str]:
        installed = self.signature(name)
        ours = emulated_signature(name) or installed
        pairs = zip(ours.parameters, installed.parameters, strict=True)
        return {our.name: theirs.name for our, theirs in pairs}


def _types(signature: Signature) -> list[str]:
    return [parameter.ctype.removeprefix("const ") for parameter in signature.parameters]
