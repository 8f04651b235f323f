"""An installed copy works from outside the checkout."""

import os
import sys
import zipfile

import pytest
from support.emulate import ROOT, plain_environment, run
from support.pages import blocks_of

pytestmark = pytest.mark.skipif(
    not os.environ.get("ACLNN_PY_TEST_DOWNLOADS"),
    reason="installs from the package index; set ACLNN_PY_TEST_DOWNLOADS=1",
)


def install_and_run_the_first_example(requirement, folder, extension, **variables):
    python = folder / "venv/bin/python"
    run(sys.executable, "-m", "venv", folder / "venv")
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-compile",
        requirement,
        env=plain_environment(**variables),
    )
    example = next(block for block in blocks_of(ROOT / "README.md") if block.language == "python")
    assert run(python, "-c", example.text, cwd=folder).stdout
    where = run(python, "-c", "import aclnn_py; print(aclnn_py.__file__)", cwd=folder).stdout
    assert where.startswith(str(folder))
    assert "batch1" in run(folder / "venv/bin/aclnn-py", "ops", "aclnnAddbmm", cwd=folder).stdout
    assert extension in run(folder / "venv/bin/aclnn-py", "doctor", cwd=folder).stdout


def test_a_wheel(tmp_path, cc):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("aclnn_py-*-cp310-abi3-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
    headers = {f"aclnn_py/{path.relative_to(ROOT)}" for path in ROOT.glob("include/**/*.h")}
    c_sources = {str(path.relative_to(ROOT)) for path in ROOT.glob("aclnn_py/**/*.[ch]")}
    assert {
        "aclnn_py/py.typed",
        "aclnn_py/functional/__init__.pyi",
        *headers,
        *c_sources,
    } <= shipped
    install_and_run_the_first_example(wheel, tmp_path, "in use")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_an_install_from_git_with_no_compiler(tmp_path):
    install_and_run_the_first_example(
        f"git+{ROOT.as_uri()}", tmp_path, "not built", CC="no-compiler"
    )
