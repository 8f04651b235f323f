import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and many tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Nearly every test in these starts several processes.
SLOW_FILES = {
    f"test_{name}.py"
    for name in ("activation", "doctor", "dropin_build", "eight_cards", "pytest_plugin", "selftest")
}


def pytest_itemcollected(item):
    if item.path.name in SLOW_FILES:
        item.add_marker(pytest.mark.slow)
    if "emulator" in item.fixturenames:
        item.add_marker(pytest.mark.npu_emulator)


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout, which is not ours to distribute."""
    if not (SHARED / "cases").is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def cc():
    compiler = shutil.which("cc")
    if compiler is None:
        pytest.skip("no C compiler")
    return compiler
