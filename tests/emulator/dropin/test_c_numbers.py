"""The conversions and sizes that the libraries offer to C programs, against NumPy's."""

import pytest
from support.emulate import python, run

CHECKS = {
    "widening": """
        widen = cann.aclFloat16ToFloat
        widen.argtypes, widen.restype = [ctypes.c_uint16], ctypes.c_float
        found = np.array([widen(bits) for bits in range(1 << 16)], np.float32)
        np.testing.assert_array_equal(found, halves)
    """,
    "rounding": """
        narrow = cann.aclFloatToFloat16
        narrow.argtypes, narrow.restype = [ctypes.c_float], ctypes.c_uint16
        ties = (halves[:0x7BFF] + halves[1:0x7C00]) / 2
        edges = np.float32([65519.99, 65520, 1e30, 1e-30, np.nan])
        values = np.concatenate([halves, ties, -np.nextafter(ties, np.float32(9e9)), edges])
        found = np.array([narrow(value) for value in values.tolist()], np.uint16)
        np.testing.assert_array_equal(found.view(np.float16), values.astype(np.float16))
    """,
    "sizes": """
        from aclnn_py.abi.dtypes import ALL_DTYPES
        for dtype in ALL_DTYPES:
            assert cann.aclDataTypeSize(dtype.code) == dtype.nbytes(1), dtype
    """,
}
START = """
        import ctypes
        import numpy as np
        cann = ctypes.CDLL("libascendcl.so")
        halves = np.arange(1 << 16).astype(np.uint16).view(np.float16).astype(np.float32)
"""


@pytest.mark.parametrize("name", CHECKS)
def test_agrees_with_numpy(environment, name):
    assert (
        run(*python(f"{START}{CHECKS[name]}    print('done')"), env=environment).stdout == "done\n"
    )
