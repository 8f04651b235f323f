"""HCCL: communicators and their calls. Gloo carries the bytes, and NumPy reduces them."""
