"""Fused attention for training, and its gradients."""
