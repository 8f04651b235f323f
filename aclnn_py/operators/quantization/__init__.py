"""Quantisation to 8 and 4 bits, the way back, and the products of quantised matrices."""
