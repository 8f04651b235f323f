"""The bring-up guide's recipe for an air-gapped host. It downloads, so it runs only on request."""

import os
import subprocess
import sys

import pytest
from support.emulate import ROOT
from support.pages import examples_for

pytestmark = pytest.mark.skipif(
    not os.environ.get("ACLNN_PY_TEST_DOWNLOADS"),
    reason="set ACLNN_PY_TEST_DOWNLOADS=1 to let this test download from the package index",
)


def test_the_downloaded_wheels_install_on_aarch64_with_no_index(tmp_path):
    download, install = (block.text for block in examples_for("offline_install"))
    (tmp_path / "aclnn_py").symlink_to(ROOT)
    # No aarch64 Python runs here, so pip is told to install as if for one.
    target = "--only-binary=:all: --python-version 3.11 --target site"
    target += " --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64"
    script = f'python3() {{ "{sys.executable}" "$@"; }}\n{download}{install.strip()} {target}'
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    assert list((tmp_path / "site").glob("_cffi_backend.cpython-311-aarch64-*.so"))
    assert (tmp_path / "site/aclnn_py/include/acl/acl_rt.h").is_file()
