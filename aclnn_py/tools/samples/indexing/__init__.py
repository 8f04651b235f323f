"""Samples of the operators that read or write by an index or a mask."""
