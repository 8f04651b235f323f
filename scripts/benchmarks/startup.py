"""From starting Python to a first result."""

import os
import subprocess
import sys

from measure import Row, emit, race

FIRST_RESULTS = {
    "hardtanh_backward": "hardtanh_backward(x, x)",
    "addbmm": "addbmm(x[0], x, x)",
    "convolution_backward": "convolution_backward(x, x, x[..., :1])",
}


# An installed package is compiled. Here the first, untimed run does that for both sides.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def python(code: str):
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


for name, call in FIRST_RESULTS.items():
    program = f"import numpy, aclnn_py; x = numpy.ones((2, 2, 2), 'float32'); aclnn_py.{call}"
    times = race(python(program), python("import numpy, cffi"))
    emit(Row("First result / import numpy, cffi", name, *times, limit=3))
