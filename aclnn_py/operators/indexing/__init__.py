"""Operators that read or write where an index or a mask says."""
