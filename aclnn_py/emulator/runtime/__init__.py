"""The in-process runtime. It defers work, and reports misuse that a chip would let pass."""
