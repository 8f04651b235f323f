"""The callee's side of the C ABI: a strict runtime and NumPy operators."""
