"""Fused attention, for training and for inference, on one core that works in blocks."""
