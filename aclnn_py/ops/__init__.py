"""Typed functions: output shapes and Python defaults over the binding."""
