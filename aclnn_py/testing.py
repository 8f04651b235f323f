"""Helpers for tests of code that uses aclnn_py."""

from aclnn_py.conformance.tolerance import assert_close

__all__ = ["assert_close"]
