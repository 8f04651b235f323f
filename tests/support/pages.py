"""Runs the examples in a page of the docs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from support.emulate import ROOT, plain_environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
_FENCE = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    file_name: str | None
    needs: str | None
    text: str

    @property
    def is_run(self):
        return self.language in ("python", "console") and not self.file_name


def blocks_of(page):
    blocks = []
    for language, options, text in _FENCE.findall(page.read_text(encoding="utf-8")):
        title, needs = re.search(r'title="(.+?)"', options), re.search(r"needs=(\w+)", options)
        blocks.append(Block(language, title and title[1], needs and needs[1], text))
    return blocks


def pages_that_need(needs):
    return [p for p in PAGES if any(b.is_run and b.needs == needs for b in blocks_of(p))]


def run_page(page, folder, needs):
    """Write the page's files, then run its Python as one program, then its commands."""
    blocks = blocks_of(page)
    shutil.copytree(ROOT / "examples", folder / "examples")
    for block in blocks:
        if block.file_name:
            (folder / block.file_name).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.file_name).write_text(block.text, encoding="utf-8")
    chosen = [block for block in blocks if block.is_run and block.needs == needs]
    environment = dict(os.environ) if needs == "torch_npu" else plain_environment()
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    environment.pop("PYTEST_ADDOPTS", None)

    program = "\n".join(block.text for block in chosen if block.language == "python")
    (folder / "page_examples.py").write_text(program, encoding="utf-8")
    commands = [["python", "page_examples.py"]] if program else []
    for block in chosen:
        if block.language == "console":
            lines = re.findall(r"^\$ (.*)", block.text.replace("\\\n", " "), re.MULTILINE)
            assert lines, f"a console block of {page.name} has no command"
            commands.append(["bash", "-ec", "\n".join(lines)])
    for command in commands:
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
