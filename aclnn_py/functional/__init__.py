"""Every operator as a Python function: `F.layer_norm(x, [16])` runs aclnnLayerNorm.

Inputs come in the header's order, in snake case. Outputs are inferred and allocated unless they
are given by keyword; several come as a named tuple. Operands are NumPy arrays, device tensors,
or torch or DLPack tensors, and results are of their kind. `dir()` lists the functions, and
`help()` describes each.
"""

_made: set[str] = set()


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or _is_a_module(name):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from aclnn_py.functional.catalog import function_named
    from aclnn_py.operators.kit.registry import listeners

    function = globals()[name] = function_named(name)
    if _forget not in listeners:
        listeners.append(_forget)
    _made.add(name)
    return function


def __dir__() -> list[str]:
    from aclnn_py.functional.catalog import function_names

    return function_names()


def _is_a_module(name: str) -> bool:
    """`from aclnn_py.functional import module` asks here first."""
    from importlib.machinery import PathFinder

    return PathFinder.find_spec(f"{__name__}.{name}", __path__) is not None


def _forget() -> None:
    """A user's operator may have replaced one, with other parameters."""
    while _made:
        globals().pop(_made.pop(), None)
