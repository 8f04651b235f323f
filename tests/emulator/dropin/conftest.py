import sys

import pytest
from support.emulate import printed_environment


@pytest.fixture(scope="session")
def cache(cc, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the drop-in libraries need Linux")
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def _own_cache(cache, monkeypatch):
    monkeypatch.setenv("ACLNN_PY_CACHE", str(cache))


@pytest.fixture(scope="session")
def environment(cache):
    """That of a program under `aclnn-py emulate`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ACLNN_PY_CACHE", str(cache))
        return printed_environment()
