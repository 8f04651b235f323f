"""Describes the public Python names and the command line, in a form that JSON can hold."""

import enum
import importlib
import inspect

MODULES = ("aclnn_py", "aclnn_py.emulator", "aclnn_py.testing")
_PROTOCOLS = "enter exit getitem len array dlpack dlpack_device init"


def python_surface():
    """By dotted name: a function's parameters, an enum's value, a class's public bases, or None."""
    surface = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            surface |= _describe(f"{module.__name__}.{name}", getattr(module, name))
    return surface


def flags_of(parser):
    """Each flag, with whether it takes a value."""
    return {flag: action.nargs != 0 for action in parser._actions for flag in action.option_strings}


def _describe(path, value):
    if isinstance(value, enum.Enum):
        return {path: value.value}
    if not inspect.isclass(value):
        return {path: _parameters(value) if inspect.isfunction(value) else None}
    described = {path: [base.__name__ for base in value.__mro__ if issubclass(base, Exception)]}
    if issubclass(value, enum.Enum):
        return described | {f"{path}.{each.name}": each.value for each in value}
    protocols = [f"__{name}__" for name in _PROTOCOLS.split()]
    for owner in (each for each in value.__mro__[::-1] if each.__module__.startswith("aclnn_py")):
        for name, member in vars(owner).items():
            if not name.startswith("_") or name in protocols:
                is_method = inspect.isfunction(member)
                described[f"{path}.{name}"] = _parameters(member) if is_method else None
    return described


def _parameters(function):
    return [
        f"{each.kind.name} {each.name}"
        + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    ]
