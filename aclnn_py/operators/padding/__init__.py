"""Padding by reflection, replication, wrapping or a constant, and its gradients."""
