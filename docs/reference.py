"""Writes commands.md and settings.md from the code: python docs/reference.py. A test keeps them current."""

from collections.abc import Iterator
from pathlib import Path

import typer

from operations.settings import Settings
from scenthound.cli import app


def commands() -> str:
    def sections(command, path: str, parent: typer.Context | None) -> Iterator[str]:
        context = typer.Context(command, parent, path.rpartition(" ")[2], terminal_width=116)
        children = getattr(command, "commands", {})
        if not children:
            yield f"## {path}\n\n```\n{command.get_help(context)}\n```\n"
        for name, child in children.items():
            yield from sections(child, f"{path} {name}", context)

    opening = (
        "# Commands\n\nResults go to standard output, and progress to standard error. The exit status is 0 when done,"
        " 1 on failure, and 2 for\nwrong usage. This page is written by `docs/reference.py`.\n"
    )
    return "\n".join([opening, *sections(typer.main.get_command(app), "scenthound", None)])


def settings() -> str:
    rows = []
    for name, field in sorted(Settings.model_fields.items()):
        default = field.get_default(call_default_factory=True)
        shown = ", ".join(default) if isinstance(default, list | tuple) else str(default).lower()
        rows.append(
            f"| `{name}` | {'' if default in (None, {}) or not shown else f'`{shown}`'} | {field.description} |"
        )
    return (
        "# Settings\n\nA flag comes first, then a variable such as `SCENTHOUND_DATA`, then a line such as"
        ' `data = "/srv/search"` in\n`scenthound.toml`, a UTF-8 file in the current folder. In a variable, commas'
        " divide a list, and a table is JSON. A\nblank value counts as unset."
        " This page is written by `docs/reference.py`.\n\n"
        "| Setting | Default | Meaning |\n|---|---|---|\n" + "\n".join(rows) + "\n"
    )


PAGES = {"commands.md": commands, "settings.md": settings}

if __name__ == "__main__":
    for page, write in PAGES.items():
        Path(__file__).with_name(page).write_text(write())
