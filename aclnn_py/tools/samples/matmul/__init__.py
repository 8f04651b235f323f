"""Samples of the matrix and vector products."""
