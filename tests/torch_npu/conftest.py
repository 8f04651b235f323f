"""These tests run as `aclnn-py emulate --soc X -- pytest tests/torch_npu`, once for each chip."""

import ctypes

import pytest
from support.emulate import torch_npu_folder, under_emulate

# They read torch_npu's files without importing it.
STANDALONE = {"test_real_acl_headers.py"}


def obstacle():
    if torch_npu_folder() is None:
        return "torch_npu is not installed"
    if not under_emulate():
        return "run these as `aclnn-py emulate -- pytest tests/torch_npu`"
    return None


class SkippedModule(pytest.Module):
    """Never imported, since even `import torch` fails when torch_npu cannot find its libraries."""

    def collect(self):
        pytest.skip(obstacle())


def pytest_pycollect_makemodule(module_path, parent):
    if obstacle() and module_path.name not in STANDALONE:
        return SkippedModule.from_parent(parent, path=module_path)
    return None


@pytest.fixture(autouse=True)
def _forget_faults():
    """A kernel's fault stops the device for good, which must not fail the next test."""
    yield
    if under_emulate():
        ctypes.CDLL("libascendcl.so").aclnnPyForgetFaults()


@pytest.fixture
def full_precision():
    """torch_npu rounds the operands of convolutions to HF32 unless told not to."""
    import torch

    before = torch.npu.conv.allow_hf32
    torch.npu.conv.allow_hf32 = False
    yield
    torch.npu.conv.allow_hf32 = before


@pytest.fixture
def internal_formats():
    """On the 910B, torch_npu casts to FRACTAL_NZ only if it is allowed to."""
    import torch

    torch.npu.config.allow_internal_format = "950" not in torch.npu.get_device_name()
    yield
    torch.npu.config.allow_internal_format = False
