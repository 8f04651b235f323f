"""Copies the READMEs' figures from the pages that they link to.

A figure is a link with a title: `[2.7](docs/page.md#section "ROW: COLUMN")` for a table's cell,
or with the words that come before it in a sentence.
"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
READMES = "README.md", "README.zh-CN.md"
FIGURE = re.compile(r'\[([\d.,]+)\]\((\S+) "([^"]+)"\)')
_NUMBER = r"\d+(?:[.,]\d+)*"


def renewed(text: str) -> str:
    return FIGURE.sub(lambda link: f'[{_figure(link[2], link[3])}]({link[2]} "{link[3]}")', text)


def _figure(target: str, title: str) -> str:
    section = re.sub("[*`]", "", _section(target))
    row, _, column = title.rpartition(": ")
    if row:
        found = re.match(_NUMBER, _cell(section, row, column))
    else:
        found = re.search(rf"(?<={re.escape(title)} ){_NUMBER}", " ".join(section.split()))
    if not found:
        raise SystemExit(f'{target} has no figure for "{title}"; mend that link in the READMEs')
    return found[0]


def _section(target: str) -> str:
    path, _, anchor = target.partition("#")
    page = (ROOT / path).read_text(encoding="utf-8")
    for section in re.split(r"^#+ ", page, flags=re.MULTILINE):
        heading = section.partition("\n")[0].lower()
        if anchor and re.sub(r"[^\w -]", "", heading).replace(" ", "-") == anchor:
            return section
    return "" if anchor else page


def _cell(section: str, row: str, column: str) -> str:
    for table in re.findall(r"(?:^\|.*\n)+", section, re.MULTILINE):
        header, *rows = ([c.strip() for c in line.split("|")[1:]] for line in table.splitlines())
        for cells in rows:
            if cells[0] == row and column in header:
                return cells[header.index(column)]
    return ""
