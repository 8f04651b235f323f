"""Mixtures of experts: gates, sending tokens to their experts and back, grouped products."""
