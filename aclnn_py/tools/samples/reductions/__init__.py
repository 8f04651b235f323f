"""Samples of the operators that fold axes away, or run along one."""
