"""Reads the pages of the manual, and runs their examples.

A `python` or `console` block is run, with what its `needs=` names. A block with a `title=` is a
file for those to use. Any other has a `test=`, by which its test asks `examples_for` for it.
"""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from aclnn_py.binding.loading.host import sign_of_device
from support.emulate import ROOT, plain_environment

READMES = [ROOT / "README.md", ROOT / "README.zh-CN.md"]
PAGES = [*READMES, *sorted(ROOT.glob("docs/**/*.md"))]


class Block(NamedTuple):
    language: str
    text: str
    title: str | None = None
    needs: str | None = None
    test: str | None = None

    @property
    def is_run(self):
        return self.language in ("python", "console") and not self.title and not self.test


def page_name(page):
    return str(page.relative_to(ROOT)).removeprefix("docs/")


@functools.cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans_of(page, *kinds):
    spans = (span for token in tokens_of(page) for span in token.children or ())
    return [span for span in spans if span.type in kinds]


def blocks_of(page):
    blocks = []
    for token in tokens_of(page):
        if token.type in ("fence", "code_block"):
            language, *options = shlex.split(token.info) or [""]
            blocks.append(Block(language, token.content, **dict(o.split("=") for o in options)))
    return blocks


def examples_for(test):
    blocks = [block for page in PAGES for block in blocks_of(page) if block.test == test]
    assert blocks, f"no block has test={test}"
    return blocks


def runnable(page, language, needs):
    return [b for b in blocks_of(page) if b.is_run and (b.language, b.needs) == (language, needs)]


def pages_that_need(needs, languages=("python", "console")):
    """The Chinese README's examples are the English one's, as a test checks. They run once."""
    pages = (page for page in PAGES if page != READMES[1])
    return [page for page in pages if any(runnable(page, each, needs) for each in languages)]


def program_of(page, needs):
    """A page's Python blocks are one program."""
    return "\n".join(block.text for block in runnable(page, "python", needs))


def write_files(blocks, folder):
    for block in blocks:
        if block.title:
            (folder / block.title).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.title).write_text(block.text, encoding="utf-8")


def user_environment(python=sys.executable, **changes):
    """That of a shell in which this Python's virtual environment is active."""
    path = os.pathsep.join([str(Path(python).parent), os.environ["PATH"]])
    environment = plain_environment(**{"PATH": path, **changes})
    if "PYTEST_ADDOPTS" not in changes:
        environment.pop("PYTEST_ADDOPTS", None)
    return environment


def run_script(script, folder, environment):
    done = subprocess.run(
        [shutil.which("bash"), "-ec", script],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}"
    return done.stdout


def run_console(block, folder, environment, *, with_numbers=False):
    """The commands must succeed and print what is shown, but for spacing and `...`."""
    lines = block.text.replace("\\\n", " ").splitlines()
    commands = [line[2:] for line in lines if line.startswith("$ ")]
    assert commands, f"no command in {block.text}"
    output = run_script("\n".join(commands), folder, environment)
    if not sign_of_device():  # The pages show a machine with no card.
        shown = [part for line in lines if not line.startswith("$ ") for part in line.split("...")]
        printed = _outline(output, with_numbers)
        missing = [part for part in shown if _outline(part, with_numbers) not in printed]
        assert not missing, f"{missing} is not in\n{output}"


def _outline(text, with_numbers):
    if not with_numbers:  # Times and counts change from run to run.
        text = re.sub(r"\d+([.,]\d+)*(e[-+]\d+)?", "0", text)
    return " ".join(text.split())


def run_page(page, folder, needs, *, languages=("python", "console"), environment=None):
    """Write the page's files, then run its Python, then its commands."""
    environment = environment or user_environment()
    if page not in READMES:  # Theirs must work with no checkout.
        shutil.copytree(ROOT / "examples", folder / "examples")
    write_files(blocks_of(page), folder)
    if "python" in languages and (program := program_of(page, needs)):
        (folder / "page_examples.py").write_text(program, encoding="utf-8")
        run_script("python page_examples.py", folder, environment)
    for block in runnable(page, "console", needs):
        run_console(block, folder, environment, with_numbers=page in READMES)
