"""The manual's examples run, its links lead somewhere, and it leaves no name or option out."""

import itertools
import re
import shutil
import sys
from urllib.parse import unquote

import pytest
from support.emulate import ROOT, run
from support.pages import (
    PAGES,
    READMES,
    Block,
    blocks_of,
    examples_for,
    page_name,
    pages_that_need,
    run_console,
    run_page,
    spans_of,
    tokens_of,
    user_environment,
    write_files,
)

import aclnn_py as aclnn
from aclnn_py.operators.graph.table import graph_operators
from aclnn_py.tools import cli

# Those for torch_npu have their tests beside the others of their kind.
SCRIPTS = [path for path in sorted(ROOT.glob("examples/*.py")) if "torch" not in path.name]
OUR_PATH = re.compile(r"(?<![\w/])(?:docs|examples|scripts|aclnn_py|tests)/[\w./-]+")
each_page = pytest.mark.parametrize("page", PAGES, ids=page_name)


def read(*patterns):
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
    return "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)


def absent(words, text):
    return sorted(w for w in set(words) if not re.search(rf"(?<![\w-]){w}(?![\w-])", text))


@pytest.fixture(scope="module")
def tests():
    return read("tests/**/test_*.py")


@pytest.fixture(scope="module")
def options():
    """Each command's."""
    return {name: set(cli._command_parser(name)._option_string_actions) for name in cli.COMMANDS}


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_that_need(None), ids=page_name)
def test_examples(page, tmp_path):
    run_page(page, tmp_path, None)


@pytest.mark.parametrize("page", pages_that_need("compiler"), ids=page_name)
def test_examples_with_a_compiler(page, tmp_path, cc):
    run_page(page, tmp_path, "compiler")


@pytest.mark.parametrize("page", pages_that_need("torch"), ids=page_name)
def test_examples_with_torch(page, tmp_path):
    pytest.importorskip("torch")
    run_page(page, tmp_path, "torch")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_scripts(script, tmp_path):
    assert run(sys.executable, script, cwd=tmp_path).stdout


@pytest.mark.parametrize("text", ["$ false\n$ true", "$ echo took 2 s\ntook 3.5 ms", "no command"])
def test_a_wrong_example_is_noticed(text, tmp_path, monkeypatch):
    monkeypatch.setattr("support.pages.sign_of_device", lambda: None)
    with pytest.raises(AssertionError):
        run_console(Block("console", text), tmp_path, user_environment())


@each_page
def test_no_example_escapes_the_tests(page, tests):
    blocks = blocks_of(page)
    for block in blocks:
        if block.test:
            assert f'examples_for("{block.test}")' in tests
        elif block.title:
            name = block.title.removesuffix(".py")
            assert any(name in other.text for other in blocks if other.is_run), block.title
        elif block.language == "text":  # Output, or a drawing.
            assert not re.search(r"^(\$|aclnn-py \w+|pip|python3?) ", block.text, re.MULTILINE)
        else:
            assert block.is_run, block.text
            assert block.needs in (None, "compiler", "torch", "torch_npu")


def anchors_of(page):
    """As GitHub makes them."""
    tokens, anchors = tokens_of(page), []
    for before, token in itertools.pairwise(tokens):
        if before.type == "heading_open":
            words = "".join(span.content for span in token.children).lower()
            anchors.append(re.sub(r"[^\w -]", "", words).replace(" ", "-"))
    return anchors


def links_of(page):
    """Each one's file and anchor."""
    for span in spans_of(page, "link_open", "image"):
        path, _, anchor = unquote(span.attrs.get("href") or span.attrs["src"]).partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists(), target
        assert not anchor or anchors_of(target).count(anchor) == 1, f"{target}#{anchor}"


@each_page
def test_the_paths_and_options_in_the_text_exist(page, options):
    for code in (span.content for span in spans_of(page, "code_inline")):
        for path in re.findall(
            r"(?<![\w/])(?:docs|examples|scripts|aclnn_py|tests)/[\w./-]+", code
        ):
            assert (ROOT / path).exists(), code
        if command := re.match(r"aclnn-py ([a-z]+)(.*)", code.partition(" -- ")[0]):
            assert set(re.findall(r"--[\w-]+", command[2])) <= options[command[1]], code


def test_the_pages_that_the_code_names_exist():
    code = read("aclnn_py/**/*.py", "aclnn_py/**/*.[ch]", "examples/**/*.*", "tests/support/*.py")
    named = set(re.findall(r"(?<![\w/])docs/[\w/-]+\.md", code))
    assert named
    assert [path for path in named if not (ROOT / path).is_file()] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links_of(READMES[0])} == set()


def test_the_chinese_readme_has_the_same_examples():
    english, chinese = (
        [block._replace(text=re.sub(r" *# .*", "", block.text)) for block in blocks_of(page)]
        for page in READMES
    )
    assert chinese == english


@pytest.mark.parametrize("page", READMES, ids=page_name)
def test_each_figure_of_a_readme_is_its_pages(page, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from generators.readme_figures import FIGURE, renewed

    text = page.read_text(encoding="utf-8")
    assert renewed(FIGURE.sub(r'[0](\2 "\3")', text)) == text, "run scripts/generate"
    [section] = [part for part in text.split("\n## ") if FIGURE.search(part)]
    unlinked = FIGURE.sub("", section).replace("950", "")
    assert re.findall(r"(?<![\w.-])\d[\d.]*[x%]?(?!\w)", unlinked, re.ASCII) == []


def test_the_api_page_has_every_public_name():
    classes = aclnn.Device, aclnn.Tensor, aclnn.Plan, aclnn.Stream, aclnn.Event
    members = [name for each in classes for name in dir(each) if not name.startswith("_")]
    assert absent([*aclnn.__all__, *aclnn.emulator.__all__, *members], read("docs/api.md")) == []


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_the_command_page_has_every_option(command, options):
    sections = dict(part.split("\n", 1) for part in read("docs/command-line.md").split("\n## "))
    text = sections["What the commands share"] + sections[command]
    assert absent(options[command] - {"-h", "--help"}, text) == []


def test_every_variable_and_option_of_the_plugin_is_documented():
    code = read("aclnn_py/**/*.py", "aclnn_py/**/*.[ch]")
    read_by_name = re.findall(r'(?:environ\.get\(|environ\[|getenv\()"(\w+)"', code)
    variables = [*re.findall(r'"((?:ACLNN_PY|ASCEND)_\w+)"', code), *read_by_name]
    assert absent(variables, read("docs/reference/environment.md")) == []
    plugin = re.findall(r'"(--npu-\w+|npu_spread)"', read("aclnn_py/tools/pytest_plugin.py"))
    assert plugin
    assert absent(plugin, read("docs/testing/ci.md")) == []


def test_the_graph_operators_are_listed():
    served = graph_operators()
    gradients = {f"{name}Grad" for name in served}
    assert absent(served.keys() - gradients, read("docs/testing/torch-npu.md")) == []


def test_the_architecture_page_has_every_folder():
    folders = [path.parent.name for path in ROOT.glob("aclnn_py/**/__init__.py")]
    assert absent(set(folders) - set(cli.COMMANDS), read("docs/architecture.md")) == []


@pytest.mark.slow
def test_the_three_files_of_the_guide_add_an_operator(tmp_path):
    for folder in ("aclnn_py", "include", "scripts", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for readme in READMES:
        shutil.copy(readme, tmp_path)
    write_files(examples_for("guide"), tmp_path)
    run(sys.executable, tmp_path / "scripts/generate")
    tests = shutil.copy(ROOT / "tests/operators/test_samples.py", tmp_path)
    done = run(sys.executable, "-m", "pytest", "-q", tests, "-k", "aclnnCube", cwd=tmp_path)
    assert "8 passed" in done.stdout
