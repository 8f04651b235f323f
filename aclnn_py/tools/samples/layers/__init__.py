"""Samples of network layers: normalisation, pooling, attention, losses and random numbers."""
