"""A pytest plugin that sends tests of the in-process emulator through the drop-in libraries.

    aclnn-py emulate --soc 950 -- pytest -p support.through_library tests/functional

A process has one native chip, so tests of the other one are skipped.
"""

import pytest

import aclnn_py.emulator
from aclnn_py.binding.loading import backend
from support.emulate import live_objects


def library_instead(chip, reason, *, auto):
    library = backend.choose_backend("library")
    assert library.emulated
    if library.soc != chip.soc:
        pytest.skip(f"the libraries emulate {library.soc}")
    return library


def pytest_configure():
    backend._emulator = library_instead
    aclnn_py.emulator.live_objects = lambda soc=None: live_objects()
