"""The groups of dtypes that the vendor's lists are made of."""

from aclnn_py.abi import dtypes as dt

HALVES = (dt.FLOAT16, dt.BFLOAT16)
FLOATS = dt.FLOATS
REALS = (*FLOATS, dt.FLOAT64)
INEXACT = (*REALS, *dt.COMPLEXES)
WHOLE = (*dt.INTEGERS, dt.BOOL)
NUMBERS = (*REALS, *dt.INTEGERS)
ORDERED = (*REALS, *WHOLE)
STANDARD = (*INEXACT, *WHOLE)
ALL_ORDERED = (*ORDERED, *dt.WIDE_UNSIGNED)
# Every dtype that we compute in. The others can be copied, and little else.
ALL_STANDARD = (*STANDARD, *dt.WIDE_UNSIGNED)
