"""The README's commands work as written in a new environment, however the package gets there."""

import email
import os
import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from support.emulate import ROOT, run
from support.pages import READMES, examples_for, run_page, run_script, user_environment

import aclnn_py
from aclnn_py.tools import cli

pytestmark = pytest.mark.skipif(
    not os.environ.get("ACLNN_PY_TEST_DOWNLOADS"),
    reason="installs from the package index; set ACLNN_PY_TEST_DOWNLOADS=1",
)
needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")


def new_environment(folder, **variables):
    """The variables of a shell in a new virtual environment, which cannot see the checkout."""
    run(sys.executable, "-m", "venv", folder / "venv")
    variables |= {"ACLNN_PY_CACHE": folder / "cache", "PIP_COMPILE": "no"}
    environment = user_environment(folder / "venv/bin/python", **variables)
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "CC"):
        environment.pop(name, None)
    return environment


def site_packages(venv):
    return Path(sysconfig.get_path("purelib", "posix_prefix", {"base": str(venv)}))


def check_installed_copy(folder, environment, extension):
    """Leaves the README's first example in page_examples.py."""
    where = run_script("python -c 'import aclnn_py; print(aclnn_py.__file__)'", folder, environment)
    assert where.startswith(str(folder / "venv"))
    run_page(READMES[0], folder, None, environment=environment)
    assert "batch1" in run_script("aclnn-py ops aclnnAddbmm", folder, environment)
    assert extension in run_script("aclnn-py doctor", folder, environment)


@pytest.fixture(scope="module")
def from_a_wheel(tmp_path_factory, cc):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    [wheel] = folder.glob("aclnn_py-*-cp310-abi3-*.whl")
    environment = new_environment(folder)
    run_script(f"pip install {wheel.name}", folder, environment)
    return wheel, environment


def test_a_wheel(from_a_wheel):
    wheel, environment = from_a_wheel
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
        about = archive.read(f"aclnn_py-{aclnn_py.__version__}.dist-info/METADATA")
    headers = {f"aclnn_py/{path.relative_to(ROOT)}" for path in ROOT.glob("include/**/*.h")}
    data = (".c", ".h", ".txt", ".pyi", ".typed")
    others = {str(p.relative_to(ROOT)) for p in ROOT.glob("aclnn_py/**/*") if p.suffix in data}
    assert headers | others <= shipped
    metadata = email.message_from_bytes(about)
    assert "ascend" in metadata["Keywords"]
    assert "Typing :: Typed" in metadata.get_all("Classifier")

    check_installed_copy(wheel.parent, environment, "in use")
    emulated = run_script("aclnn-py emulate -- python page_examples.py", wheel.parent, environment)
    assert "backend library" in emulated


def test_a_wheel_beside_torch_npu(from_a_wheel):
    wheel, environment = from_a_wheel
    # It takes gigabytes, so it is borrowed.
    borrowed = site_packages(ROOT / ".venvs/torch-npu")
    if not (borrowed / "torch_npu").is_dir():
        pytest.skip("needs the environment with torch_npu that scripts/test --full makes")
    link = site_packages(wheel.parent / "venv") / "borrowed.pth"
    link.write_text(f"{borrowed}\n")
    try:
        run_page(READMES[0], wheel.parent, "torch_npu", environment=environment)
    finally:
        link.unlink()


@needs_git
def test_a_git_url_with_no_compiler(tmp_path):
    environment = new_environment(tmp_path, PATH=tmp_path / "venv/bin")
    (tmp_path / "venv/bin/git").symlink_to(shutil.which("git"))
    run_script(f"pip install git+{ROOT.as_uri()}", tmp_path, environment)
    check_installed_copy(tmp_path, environment, "not built")

    needs_a_compiler = {"emulate": 125, "preflight": 1}
    the_rest = {
        "doctor": "--json >doctor.json",
        "compare": "doctor.json doctor.json",
        "selftest": "--op aclnnHardtanhBackward",
        "ops": "core",
        "explain": "EZ1001",
        "bench": "--op addbmm --repeat 2",
        "memtest": "--size 1MiB",
    }
    assert {*needs_a_compiler, *the_rest} == set(cli.COMMANDS)
    for command, status in needs_a_compiler.items():
        job = ("aclnn-py", command, "--", "python", "page_examples.py")
        done = run(*job, cwd=tmp_path, env=environment, check=False)
        assert (done.returncode, done.stdout) == (status, "")
        assert "no C compiler was found. Install one" in " ".join(done.stderr.split())
    for command, arguments in the_rest.items():
        run_script(f"aclnn-py {command} {arguments}", tmp_path, environment)


@needs_git
def test_a_clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    # One file stands for the suite, which would otherwise run itself.
    environment = new_environment(tmp_path, PYTEST_ADDOPTS="tests/test_imports.py")
    output = run_script(examples_for("from_a_clone")[0].text, tmp_path / "clone", environment)
    assert "ReflectionPad3dBackward" in output
    assert " passed" in output
