"""Running programs on the drop-in libraries."""

import ctypes
import importlib.util
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = (sys.executable, "-m", "aclnn_py", "emulate")
TIME_LIMIT = 180


def under_emulate():
    """Whether this process was started by `aclnn-py emulate`."""
    home = os.environ.get("ASCEND_HOME_PATH")
    return bool(home) and os.path.isfile(os.path.join(home, "python"))


def torch_npu_folder():
    """None if it is not installed. Then `tests/torch_npu` is found instead, with no origin."""
    spec = importlib.util.find_spec("torch_npu")
    return Path(spec.origin).parent if spec and spec.origin else None


def live_objects():
    """Like aclnn_py.emulator.live_objects, for the drop-in libraries that this process has."""
    from aclnn_py.emulator.dropin.bridge import bridges
    from aclnn_py.emulator.dropin.descriptors import KINDS

    core = ctypes.CDLL("libascendcl.so")
    kinds = {**KINDS, "event": 10, "repeated executor": 13}
    counts = {f"{kind}s": core.aclnnPyCountObjects(number) for kind, number in kinds.items()}
    counts["allocations"] = core.aclnnPyCountAllocations()
    counts["executors"] = sum(len(bridge.phases.executors) for bridge in bridges.values())
    return {kind: count for kind, count in counts.items() if count}


def plain_environment(**changes):
    """This environment without CANN or settings of the emulator, apart from its cache."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name == "ACLNN_PY_CACHE" or not name.startswith(("ASCEND_", "ACLNN_PY_", "TASK_QUEUE"))
    }
    folders = kept.pop("LD_LIBRARY_PATH", "").split(os.pathsep)
    others = [each for each in folders if each and not Path(each, "libascendcl.so").exists()]
    if others:
        kept["LD_LIBRARY_PATH"] = os.pathsep.join(others)
    return kept | {name: str(value) for name, value in changes.items()}


def run(*command, env=None, check=True, **options):
    """The finished process, with its output as text."""
    done = subprocess.run(
        list(map(str, command)),
        env=plain_environment() if env is None else env,
        capture_output=True,
        text=True,
        timeout=TIME_LIMIT,
        **options,
    )
    assert not check or done.returncode == 0, f"{done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def emulate(*arguments, **options):
    return run(*LAUNCHER, *arguments, **options)


def python(code):
    """The command that runs some indented code."""
    return [sys.executable, "-c", textwrap.dedent(code)]


def printed_environment(*arguments, env=None):
    """The environment of a shell that has read `--print-env`."""
    settings = emulate("--print-env", *arguments, env=env).stdout
    listing = run("sh", "-c", 'eval "$1"; exec env -0', "sh", settings, env=env).stdout
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)


def compile_program(compiler, source, program, environment, *flags):
    """As a user would: against the include/ and lib64/ of ASCEND_HOME_PATH."""
    home = environment["ASCEND_HOME_PATH"]
    libraries = (f"-L{home}/lib64", "-lascendcl", "-lnnopbase", "-lopapi", "-lpthread")
    warnings = ("-Wall", "-Wextra", "-Werror")
    run(compiler, *warnings, *flags, f"-I{home}/include", source, "-o", program, *libraries)
    return program
