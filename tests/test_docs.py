"""The manual against the product."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from docs.reference import PAGES
from scenthound.cli import app
from tests.support.pages import html
from tests.support.search import Shelf

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", PAGES)
def test_the_references_are_current(name):
    assert (ROOT / "docs" / name).read_text() == PAGES[name](), "run: python docs/reference.py"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere_and_example_commands_parse(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for line in re.findall(r"^(?:\$ |uv run |\w+=\S+ )?scenthound ([^>|\n]+)", text.replace("\\\n", ""), re.MULTILINE):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands") and words:
            command = command.commands[words.pop(0)]
        command.make_context("scenthound", words)


def test_the_python_example_runs(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.add({"bread": html("Bread", "flour and butter"), "pie": html("Pie", "apples, flour and butter")})
    shelf.label("recipes", ["bread"])
    (tmp_path / "scenthound-data").symlink_to("data")
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)[1]
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert printed.startswith("Bread https://a.test/bread flour and butter") and "title='Pie'" in printed


def test_help_and_search_load_neither_scrapy_nor_scikit_learn(scenthound):
    for arguments in (["--help"], ["search", "otter"]):
        command = [sys.executable, "-X", "importtime", "-m", "scenthound", *arguments]
        imports = subprocess.run(command, cwd=scenthound.folder, capture_output=True, text=True, check=True).stderr
        assert "typer" in imports and not re.search(r"\b(scrapy|sklearn)\b", imports)
