"""Tensors that are made from nothing but numbers."""
