"""The binding's own tests, run again on its hardware path, with the drop-in libraries for CANN."""

import re
import sys

import pytest
from support.emulate import ROOT, emulate

CORE_OPERATORS = [
    "tests/emulator/runtime/test_contract.py",
    "tests/functional",
]
BINDING = [f"tests/binding/test_{name}.py" for name in ("calls", "plans", "tensors")]
# These expect what only the in-process runtime does: it runs kernels late, and hides its addresses.
IN_PROCESS_ONLY = ("is_raised_again", "emulated_addresses")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("soc", "paths"), [("910B", CORE_OPERATORS + BINDING), ("950", CORE_OPERATORS)]
)
def test_the_tests_pass(soc, paths):
    command = [sys.executable, "-m", "pytest", "-qrfE", "--tb=short", "-p", "no:cacheprovider"]
    command += [
        "--ignore=tests/functional/test_every_function.py",  # test_functions_on_cann.py has it
        "-m",
        "not slow",
        "-p",
        "support.through_library",
        "-k",
        f"not ({' or '.join(IN_PROCESS_ONLY)})",
    ]
    # These start processes of their own, or need no device.
    command += [f"--ignore=tests/functional/test_{name}.py" for name in ("infer", "own_operators")]
    output = emulate("--soc", soc, "--devices", "2", "--", *command, *paths, cwd=ROOT).stdout
    assert int(re.search(r"(\d+) passed", output)[1]) > 100
