"""Compiles the optional C extension: for an installation, or in place when run as a script."""

import os
import platform
import runpy
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARY = "aclnn_py/_speedups/_native.abi3.so"
FLAGS = ["-std=gnu11", "-O3", "-fPIC", "-fvisibility=hidden", "-Wall", "-Wextra"]
# Only the loops get these. module.c asks the processor before it runs any.
VECTOR_FLAGS = {"x86_64": ["-mavx2", "-mf16c", "-mfma"]}
speedups = runpy.run_path(str(ROOT / "aclnn_py/_speedups/__init__.py"))


def build(output):
    """Raises OSError or CalledProcessError. CC and CFLAGS are honoured."""
    compiler = [*shlex.split(os.environ.get("CC") or "cc"), *FLAGS]
    compiler += shlex.split(os.environ.get("CFLAGS", ""))
    for_python = [f"-I{sysconfig.get_path('include')}", f"-DCHECKSUM={speedups['checksum']()}"]
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        for source in (Path(path) for path in speedups["sources"]() if path.endswith(".c")):
            is_loop = source.parent.name == "loops"
            flags = VECTOR_FLAGS.get(platform.machine(), []) if is_loop else for_python
            subprocess.run([*compiler, *flags, "-c", source], cwd=folder, check=True)
        link = ["-shared", *["-undefined", "dynamic_lookup"] * (sys.platform == "darwin")]
        objects = sorted(Path(folder).glob("*.o"))
        subprocess.run([*compiler, *link, *objects, "-lm", "-o", "built"], cwd=folder, check=True)
        os.replace(Path(folder, "built"), output)


def try_to_build(output):
    try:
        build(output)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(
            f"aclnn-py works without its C extension, which did not build: {error}", file=sys.stderr
        )
        return False
    return True


def get_build_hook():
    """Hatchling's way in."""
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class Speedups(BuildHookInterface):
        def initialize(self, version, build_data):
            self.folder = tempfile.TemporaryDirectory()
            output = ROOT / LIBRARY if version == "editable" else Path(self.folder.name, "built.so")
            if speedups["is_wanted"]() and try_to_build(output) and version != "editable":
                machine = sysconfig.get_platform().replace("-", "_").replace(".", "_")
                build_data["force_include"][str(output)] = LIBRARY
                build_data.update(pure_python=False, tag=f"cp310-abi3-{machine}")

        def finalize(self, version, build_data, artifact_path):
            self.folder.cleanup()

    return Speedups


if __name__ == "__main__":
    sys.exit(not try_to_build(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / LIBRARY))
