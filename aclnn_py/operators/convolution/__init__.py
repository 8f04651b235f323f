"""Convolution, ConvTbc and their gradients."""
