"""Every example in the README, the docs and examples/ runs, and every link leads somewhere."""

import re
import shutil
import sys

import pytest
from support.emulate import ROOT, run
from support.pages import PAGES, blocks_of, pages_that_need, run_page

import aclnn_py as aclnn

# The one for torch_npu has its test beside the others of its kind.
SCRIPTS = [path for path in sorted(ROOT.glob("examples/*.py")) if "torch" not in path.name]


def by_name(path):
    return path.name


@pytest.mark.parametrize("page", pages_that_need(None), ids=by_name)
def test_examples(page, tmp_path):
    run_page(page, tmp_path, None)


@pytest.mark.parametrize("page", pages_that_need("compiler"), ids=by_name)
def test_examples_with_a_compiler(page, tmp_path, cc):
    run_page(page, tmp_path, "compiler")


@pytest.mark.parametrize("page", pages_that_need("torch"), ids=by_name)
def test_examples_with_torch(page, tmp_path):
    pytest.importorskip("torch")
    run_page(page, tmp_path, "torch")


@pytest.mark.parametrize("script", SCRIPTS, ids=by_name)
def test_scripts(script, tmp_path):
    assert run(sys.executable, script, cwd=tmp_path).stdout


@pytest.mark.parametrize("page", PAGES, ids=by_name)
def test_a_page_has_no_dead_link_and_no_example_that_nothing_runs(page):
    assert {block.needs for block in blocks_of(page)} <= {None, "compiler", "torch", "torch_npu"}
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if str(page.relative_to(ROOT)) not in readme] == []


def test_the_api_page_has_every_public_name():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    classes = aclnn.Device, aclnn.Tensor, aclnn.Plan, aclnn.Stream, aclnn.Event
    members = [name for each in classes for name in dir(each) if not name.startswith("_")]
    names = [*aclnn.__all__, *aclnn.emulator.__all__, *members]
    assert [name for name in names if not re.search(rf"\b{name}\b", page)] == []


def test_the_three_files_of_the_guide_add_an_operator(tmp_path):
    for folder in ("aclnn_py", "include", "scripts", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for block in blocks_of(ROOT / "docs/architecture.md"):
        if block.file_name:
            (tmp_path / block.file_name).write_text(block.text, encoding="utf-8")
    run(sys.executable, tmp_path / "scripts/generate")
    tests = shutil.copy(ROOT / "tests/operators/test_samples.py", tmp_path)
    done = run(sys.executable, "-m", "pytest", "-q", tests, "-k", "aclnnCube", cwd=tmp_path)
    assert "8 passed" in done.stdout
