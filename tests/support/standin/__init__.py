"""Builds stand-ins for a CANN 8.1 or 9.1 installation, to be loaded through the real dlopen path.

The C files beside this one say which STANDIN_* variables steer them. A process can load only one
installation, so each use is a subprocess: see `StandIn.environment` and `StandIn.run`.
"""

import os
import platform
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from support.standin.operators import header_text, source_text

SOURCES = Path(__file__).parent
KERNELS = "opp/built-in/op_impl/ai_core/tbe/kernel/config"
COMPUTING = {
    "aclnnHardtanhBackward": "const aclTensor* gradOutput, const aclTensor* self, "
    "const aclScalar* min, const aclScalar* max, aclTensor* out",
    "aclnnNonzero": "const aclTensor* self, aclTensor* out",
}
_HOMES = {"8.1": "ascend-toolkit/latest", "9.1": "cann"}
_STEERING = ("ASCEND_", "ACLNN_PY_", "STANDIN_")


class StandIn:
    """An installation under `prefix`, which stands for /usr/local/Ascend."""

    def __init__(self, prefix, release):
        self.prefix = Path(prefix)
        self.release = release
        self.home = self.prefix / _HOMES[release]
        self.lib64 = self.home / "lib64"
        self.headers = self.home / "include/aclnnop"
        self.driver = self.prefix / "driver/lib64/driver"

    def copy(self, prefix):
        """A copy that a test may break."""
        shutil.copytree(self.prefix, prefix, symlinks=True)
        return StandIn(prefix, self.release)

    def environment(self, **changes):
        """Ours, as after sourcing set_env.sh. A change to None unsets the variable."""
        variables = {key: text for key, text in os.environ.items() if not key.startswith(_STEERING)}
        variables |= {
            "ASCEND_HOME_PATH": self.home,
            "ASCEND_OPP_PATH": self.home / "opp",
            "LD_LIBRARY_PATH": f"{self.lib64}:{self.driver}",
            **changes,
        }
        return {key: str(value) for key, value in variables.items() if value is not None}

    def run(self, *parts, **changes):
        """What a Python program, given in parts, prints. It must succeed with a silent stderr."""
        environment = self.environment(PYTHONPATH=SOURCES.parents[1], **changes)
        command = [sys.executable, "-c", "\n".join(map(textwrap.dedent, parts))]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
        return done.stdout

    def compile(self, library, *sources, text="", needs=(), flags=()):
        """Build a library from files of this folder and from C text."""
        library.parent.mkdir(parents=True, exist_ok=True)
        command = ["cc", "-shared", "-fPIC", f"-I{SOURCES}", *flags, "-o", library]
        command += [f"-Wl,-soname,{library.name}", "-Wl,-z,lazy", "-Wl,--no-as-needed"]
        command += [*(SOURCES / name for name in sources), "-x", "c", "-"]
        command += [f"-L{self.lib64}", f"-L{self.driver}", *(f"-l{name}" for name in needs)]
        subprocess.run(command, input=text, text=True, check=True)
        return library

    def replace_driver_with_dummy(self):
        """Returns the change that 9.x's set_env.sh makes on a machine with no driver."""
        shutil.rmtree(self.prefix / "driver")
        self.compile(self.home / "devlib/libascend_hal.so", "driver.c", flags=["-DDUMMY"])
        return {"LD_LIBRARY_PATH": f"{self.lib64}:{self.home}/devlib"}

    def add_operators(self, library, operators, *, echo=True, needs=()):
        """Add a built-in library and its header. Without `echo`, its operators do nothing."""
        path = self.lib64 / library
        write(self.headers / f"{path.stem}.h", header_text(operators))
        text = source_text(operators, library if echo else None)
        return self.compile(path, text=text, needs=["nnopbase", *needs])

    def add_package(self, folder, operators, *, needs=()):
        """Build a custom package, whose operators echo with the folder's name as their label."""
        write(folder / "op_api/include/custom.h", header_text(operators))
        library = folder / "op_api/lib/libcust_opapi.so"
        text = source_text(operators, folder.name)
        return self.compile(library, text=text, needs=["nnopbase", *needs])


def build_standin(prefix, release="9.1", *, kernels=True, flags=()):
    """An installation with the COMPUTING operators, or without `kernels`, with none yet.

    For timing launches: `build_standin(folder, kernels=False, flags=["-O2"])`, then
    `add_operators("libopapi_nn.so", operators, echo=False)`.
    """
    standin = StandIn(prefix, release)
    architecture = f"{platform.machine()}-linux"
    if release == "8.1":
        versioned = standin.home.with_name("8.1.RC1")
        versioned.mkdir(parents=True)
        standin.home.symlink_to(versioned.name)
        write(standin.home.parent / "set_env.sh", "")
        write(standin.home / "runtime/version.info", "Version=7.7.0.1.238\nversion_dir=8.1.RC1\n")
    else:
        write(standin.home / "set_env.sh", "")
        write(standin.home / architecture / "ascend_toolkit_install.info", "version=9.1.0\n")
    (standin.home / architecture / "lib64").mkdir(parents=True)
    standin.lib64.symlink_to(f"{architecture}/lib64")
    write(standin.home / KERNELS / "ascend910b/binary_info_config.json", "{}")
    write(standin.prefix / "driver/version.info", "Version=25.0.rc1\n")

    flags = [*flags, f"-DRELEASE={release[0]}"]
    standin.compile(standin.driver / "libascend_hal.so", "driver.c")
    runtime = "libascendcl.so" if release == "8.1" else "libacl_rt.so"
    standin.compile(
        standin.lib64 / runtime, "runtime.c", "cards.c", needs=["ascend_hal"], flags=flags
    )
    if release != "8.1":
        standin.compile(standin.lib64 / "libascendcl.so", needs=["acl_rt"])
    descriptors = standin.lib64 / "libnnopbase.so"
    standin.compile(descriptors, "descriptors.c", "echo.c", needs=["ascendcl"], flags=flags)
    if kernels:
        library = "libopapi.so" if release == "8.1" else "libopapi_nn.so"
        # CANN's libraries may leave functions unresolved, which only lazy binding forgives.
        unresolved = "void nowhere(void); void neverCalled(void) { nowhere(); }"
        standin.compile(standin.lib64 / library, "kernels.c", text=unresolved, needs=["nnopbase"])
        write(standin.headers / "computing.h", header_text(COMPUTING))
    return standin


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
