"""Stand-in installations, and a machine with none. A conftest.py imports what it needs."""

import os
import sys

import pytest

from aclnn_py.binding.loading import host, layout
from support.standin import build_standin

ADD = {"aclnnAdd": "const aclTensor* self, const aclTensor* other, aclTensor* out"}
COUNT = {"aclnnCount": "int64_t n"}
OLD = {"aclnnOld": "int64_t n"}


@pytest.fixture(scope="session")
def _linux(cc):
    if sys.platform != "linux":
        pytest.skip("CANN exists for Linux only")


@pytest.fixture(scope="session")
def cann8(_linux, tmp_path_factory):
    """One large operator library, and a feature library behind it."""
    standin = build_standin(tmp_path_factory.mktemp("cann8"), "8.1")
    standin.add_operators("libaclnn_math.so", ADD | COUNT | OLD)
    return standin


@pytest.fixture(scope="session")
def cann9(_linux, tmp_path_factory):
    """Split libraries. The first by name links against the legacy one, which must rank last."""
    standin = build_standin(tmp_path_factory.mktemp("cann9"), "9.1")
    standin.add_operators("libopapi_legacy.so", COUNT | OLD)
    standin.add_operators("libopapi_cv.so", {"aclnnResize": "int64_t n"}, needs=["opapi_legacy"])
    standin.add_operators("libopapi_math.so", ADD | COUNT)
    return standin


@pytest.fixture(params=["cann8", "cann9"])
def cann(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def spare(cann9, tmp_path):
    """A 9.1 installation that the test may change."""
    return cann9.copy(tmp_path / "Ascend")


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    """Hides any real Ascend from this process. The folder returned stands for the root."""
    for name in list(os.environ):
        if name.startswith(("ASCEND_", "ACLNN_PY_")) or name == "LD_LIBRARY_PATH":
            monkeypatch.delenv(name)
    monkeypatch.setattr(layout, "PREFIXES", (str(tmp_path / "Ascend"),))
    monkeypatch.setattr(host, "DRIVER_PREFIX", str(tmp_path / "Ascend"))
    monkeypatch.setattr(host, "DEVICE_FOLDER", str(tmp_path / "dev"))
    monkeypatch.setattr(host, "INSTALL_INFO", str(tmp_path / "ascend_install.info"))
    monkeypatch.setattr("aclnn_py.binding.loading.backend.loaded_runtime", lambda: None)
    return tmp_path
