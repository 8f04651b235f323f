import collections
import ctypes
import re
import shutil
import struct
import subprocess
import threading
from pathlib import Path

import pytest

from aclnn_py import _speedups

LOOPS = Path(_speedups.__file__).with_name("loops")
NAMES = re.findall(r'^    \{"(\w+)", \w+, (\d)', (LOOPS / "loops.h").read_text(), re.MULTILINE)
KINDS = {"float32": 0, "float16": 1, "bfloat16": 2}


class Remote:
    """`_speedups.run`, in a process that serve_loops.c makes."""

    def __init__(self, process):
        self.process, self.lock = process, threading.Lock()

    def __call__(self, name, *arguments):
        index, count = next((at, int(row[1])) for at, row in enumerate(NAMES) if row[0] == name)
        request, spans = struct.pack("Q", index), []
        for array in arguments[:count]:
            head, span = described(array)
            request += head + struct.pack("Q", len(span)) + bytes(span)
            spans.append(span)
        with self.lock:
            self.process.stdin.write(
                request + struct.pack(f"{len(arguments) - count}d", *arguments[count:])
            )
            self.process.stdin.flush()
            done = self.process.stdout.read(1)[0]
            for span in spans:
                span.raw = self.process.stdout.read(len(span))
        return bool(done)


def described(array):
    if array is None:
        return bytes(144), ctypes.create_string_buffer(0)
    reaches = [(size - 1) * step for size, step in zip(array.shape, array.strides, strict=True)]
    low = sum(each for each in reaches if each < 0)
    size = sum(map(abs, reaches)) + array.itemsize if array.size else 0
    rest = [0] * (8 - array.ndim)
    fields = KINDS[array.dtype.name], array.ndim, *array.shape, *rest, *array.strides, *rest
    span = (ctypes.c_char * size).from_address(array.ctypes.data + low)
    return struct.pack("qii16q", -low, *fields), span


@pytest.fixture(
    scope="session", params=["this machine", pytest.param("aarch64", marks=pytest.mark.slow)]
)
def run_loop(request, tmp_path_factory):
    if request.param == "this machine":
        if not _speedups.has_loops:
            pytest.skip(f"the extension is {_speedups.state}")
        yield _speedups.run
        return
    compiler, qemu = shutil.which("aarch64-linux-gnu-gcc"), shutil.which("qemu-aarch64")
    if not (compiler and qemu):
        pytest.skip("it needs aarch64-linux-gnu-gcc and qemu-aarch64")
    program = tmp_path_factory.mktemp("aarch64") / "serve_loops"
    sources = Path(__file__).with_name("serve_loops.c"), *LOOPS.glob("*.c")
    flags = "-O2", "-static", "-Wall", "-Wextra", "-Werror", f"-I{LOOPS}"
    subprocess.run([compiler, *flags, *sources, "-lm", "-o", program], check=True)
    with subprocess.Popen(
        [qemu, program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        yield Remote(process)


@pytest.fixture
def both_ways(run_loop):
    """Gives what a function returns with the loops and without, and the loops that did work."""

    def compare(function):
        used = collections.Counter()

        def counting(name, *arguments):
            done = run_loop(name, *arguments)
            used[name] += done
            return done

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_speedups, "has_loops", True)
            patch.setattr(_speedups, "run", counting)
            in_c = function()
            patch.setattr(_speedups, "run", lambda *arguments: False)
            return in_c, function(), set(+used)

    return compare
