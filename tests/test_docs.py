"""The docs' Python examples run, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).resolve().parent.parent
PATTERNS = ("*.md", "docs/**/*.md", "packages/*/*.md", "shared/*.md", "hydra_conf/*.md")
PAGES = sorted(page for pattern in (*PATTERNS, "benchmarks/**/*.md") for page in ROOT.glob(pattern))
BLOCK = re.compile(r"^(<!-- not run -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(text):
    """A page's Python blocks as one script, in which each line keeps its number."""
    script = ""
    for block in BLOCK.finditer(text):
        if block[2] == "python" and not block[1]:
            script += "\n" * (text.count("\n", 0, block.start(3)) - script.count("\n")) + block[3]
    return script


def name(page):
    return page.relative_to(ROOT).as_posix()


def test_examples_are_found_unless_marked():
    page = (
        "```python\na\n```\n<!-- not run -->\n```python\nb\n```\n```sh\nc\n```\n```python\nd\n```"
    )
    assert examples(page).split("\n") == ["", "a", *[""] * 9, "d", ""]


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p.read_text("utf-8"))], ids=name)
def test_examples_run(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text(examples(page.read_text("utf-8")), "utf-8")
    env = {key: value for key, value in os.environ.items() if key != "REFLEXES_DATA"}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr.replace(str(script), name(page))


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")([^)"\s:]+)[)"]', re.sub("`.*?`", "", prose(page))):
        file, _, anchor = unquote(link).partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (
            anchor and file.endswith(".md") and anchor not in anchors(target)
        ):
            broken.append(link)
    assert not broken
