"""The caller's side of the C ABI."""
