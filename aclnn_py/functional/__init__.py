"""Operators as Python functions."""
