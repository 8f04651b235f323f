"""Samples and references for Convolution, ConvTbc and their gradients."""
