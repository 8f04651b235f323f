import pytest
from support.pages import pages_that_need, run_page


@pytest.mark.parametrize("page", pages_that_need("torch_npu"), ids=lambda page: page.name)
def test_examples(page, tmp_path):
    run_page(page, tmp_path, "torch_npu")
