"""Helpers for tests of code that uses aclnn_py."""

from aclnn_py.tools.conformance.tolerance import assert_close

__all__ = ["assert_close"]
