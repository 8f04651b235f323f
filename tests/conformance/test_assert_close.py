"""What assert_close says. Its tolerances are tested with the operators."""

import numpy as np
import pytest

from aclnn_py.testing import assert_close


@pytest.mark.parametrize(
    ("expected", "options", "error", "words"),
    [
        (np.nan, {}, AssertionError, "expected nan; NaN and infinities must match"),
        (1.5, {"atol": 0.25, "rtol": 0}, AssertionError, "off by 0.5 where 0.25 is allowed"),
        (1.0, {"cube_math_type": "USE_HF32"}, TypeError, "cube_math_type must be an integer"),
        (1.0, {"reduction_length": -1}, ValueError, "cannot be negative"),
    ],
)
def test_what_it_says(expected, options, error, words):
    with pytest.raises(error, match=words):
        assert_close(np.float32(1), expected, **options)
