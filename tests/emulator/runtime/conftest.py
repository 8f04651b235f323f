import pytest
from support.raw import Raw


@pytest.fixture
def raw(request):
    """The in-process runtime, or the drop-in libraries' under `aclnn-py emulate`."""
    runtime = Raw(getattr(request.module, "BACKEND", None))
    if not runtime.backend.emulated:
        pytest.skip("these misuses would corrupt a real device")
    yield runtime
    runtime.close()
