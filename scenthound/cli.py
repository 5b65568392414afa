"""The `scenthound` command. Exit status: 0 done, 1 failed, 2 wrong usage."""

import sys
from typing import Annotated

import typer

from operations.memory import tune_memory
from scenthound.commands import categories, crawl, data, jobs, review, search, serve, thesaurus
from scenthound.terminal import note, say

app = typer.Typer(
    help="A search engine for your corner of the web, with categories learned from a few example pages.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (crawl, categories, review, search, thesaurus, serve, data, jobs):
    app.add_typer(group.app)


def _say_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"scenthound {version('scenthound')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_say_version)] = False,
) -> None:
    pass


def main() -> None:
    tune_memory()
    try:
        app()
    except Exception as error:
        from operations.failures import explain

        message = explain(error)
        if message is None:
            raise
        note(f"scenthound: {message}")
        sys.exit(1)
