"""Sorting and selecting by rank."""
