"""Dtype groups by name."""

FLOATS = ("float32", "float16", "bfloat16")
REALS = (*FLOATS, "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8")
