"""The manual's examples that need torch_npu, which takes seconds to import in each process."""

import pytest
import torch
from support.pages import page_name, pages_that_need, program_of, run_page

# Commands choose their own chip, so the two runs of this folder take half each.
OURS = pages_that_need("torch_npu", ["console"])["950" in torch.npu.get_device_name() :: 2]


@pytest.mark.parametrize("page", pages_that_need("torch_npu", ["python"]), ids=page_name)
def test_python(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = torch.npu.conv.allow_hf32
    try:
        exec(compile(program_of(page, "torch_npu"), page_name(page), "exec"), {})
    finally:
        torch.npu.conv.allow_hf32 = before


@pytest.mark.parametrize("page", OURS, ids=page_name)
def test_commands(page, tmp_path):
    run_page(page, tmp_path, "torch_npu", languages=["console"])
