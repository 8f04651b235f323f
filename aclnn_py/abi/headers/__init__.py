"""Reads operators' signatures from C headers: CANN's, a user's own, and the bundled ones."""

from aclnn_py.abi.headers.bundled import (
    BUNDLED_INCLUDE,
    bundled_function,
    bundled_function_names,
    bundled_index,
)
from aclnn_py.abi.headers.errors import HeaderError, HeaderWarning
from aclnn_py.abi.headers.index import HeaderIndex
from aclnn_py.abi.headers.reading import parse_operators, read_headers

__all__ = [
    "BUNDLED_INCLUDE",
    "HeaderError",
    "HeaderIndex",
    "HeaderWarning",
    "bundled_function",
    "bundled_function_names",
    "bundled_index",
    "parse_operators",
    "read_headers",
]
