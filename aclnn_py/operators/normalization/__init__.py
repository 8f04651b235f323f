"""Batch, layer, group and RMS normalisation, and their gradients."""
