"""Optimisers, loss scaling, and the fused layers that large models train with."""
