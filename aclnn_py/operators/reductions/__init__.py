"""Operators that fold one or more axes away, or run along one."""
