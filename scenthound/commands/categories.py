"""`category add`, `list`, `show`, `train`, `rename` and `remove`."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from operations.wording import counted
from preprocessor.errors import InvalidInput, ScenthoundError
from scenthound.terminal import JsonFlag, note, open_collection, run_job, say, say_json, say_table

if TYPE_CHECKING:
    from operations.categories import CategoryDetails, CategorySummary
    from operations.collection import Collection
    from operations.jobs import Request

app = typer.Typer()
category = typer.Typer(help="Teach, inspect and correct categories.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(category, name="category")

_FILE_SUFFIXES = (".html", ".htm", ".xhtml", ".pdf", ".txt")
_MOST_LISTED = 10


class Method(StrEnum):
    svm = "svm"
    rules = "rules"
    both = "both"


Name = Annotated[str, typer.Argument(metavar="NAME", help="Such as birds, or science/birds to nest it.")]
MethodOption = Annotated[Method | None, typer.Option(help="How it is learned. A new category uses both.")]


@category.command()
def add(
    name: Name,
    examples: Annotated[list[str] | None, typer.Argument(metavar="URL|FILE|FOLDER")] = None,
    url_list: Annotated[
        Path | None, typer.Option("--from", metavar="LIST", help="A file of URLs, or a CSV with a url column.")
    ] = None,
    method: MethodOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Learn a category from example pages, or add examples to one."""
    from operations.categories import add_category, remove_if_unreadable

    if not (examples or url_list):
        raise typer.BadParameter("give at least one example: a URL, a file, a folder, or --from LIST")
    collection = open_collection()
    files = {text: path for text in examples or [] if (path := local_path(collection, text))}
    urls = [text for text in examples or [] if text not in files]
    if url_list:
        from crawler.url_lists import read_url_list

        urls += read_url_list(url_list)
    request = add_category(collection, name, urls, list(files.values()), method)
    try:
        train_and_tell(collection, name, request, as_json)
    except ScenthoundError:
        remove_if_unreadable(collection, name)
        raise


@category.command("list")
def list_(as_json: JsonFlag = False) -> None:
    """List the categories, with their sizes and estimated quality."""
    from operations.categories import list_categories

    found = list_categories(open_collection())
    if as_json:
        say_json(found)
    elif found:
        rows = (
            (c.name, f"{c.size:,}", c.examples, c.answers, _share(c.precision), _share(c.recall), c.method, c.state)
            for c in found
        )
        say_table(("name", "pages", "examples", "answers", "precision", "recall", "method", "state"), rows)
    else:
        note("There are no categories yet. Add one with `scenthound category add NAME URL...`")


@category.command()
def show(name: Name, as_json: JsonFlag = False) -> None:
    """Show what a category has learned, how well, and how to improve it."""
    from operations.categories import show_category

    details = show_category(open_collection(), name)
    if as_json:
        say_json(details)
        return
    say(_headline(details))
    if details.features:
        say()
        say_table(("feature", "weight"), ((reason.text, f"{reason.weight:+.2f}") for reason in details.features))
    if rules := details.rules + details.associations:
        say()
        rows = (
            (
                f"{' + '.join(rule.terms)} -> {' + '.join(rule.implies) or f'[{details.name}]'}",
                _share(rule.support),
                _share(rule.confidence),
            )
            for rule in rules
        )
        say_table(("rule", "support", "confidence"), rows)
    if remarks := _remarks(details):
        say("\n" + "\n".join(remarks))


@category.command()
def train(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="By default, all.")] = None,
    method: MethodOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train again now, and try dead examples again. With --json, prints a line for each category."""
    from operations.categories import list_categories, train_category

    collection = open_collection()
    names = names or [found.name for found in list_categories(collection)]
    if not names:
        note("There are no categories to train")
    for name in names:
        train_and_tell(collection, name, train_category(collection, name, method), as_json)


@category.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")], as_json: JsonFlag = False) -> None:
    """Rename a category, and those under it."""
    from operations.categories import rename_category

    renamed = rename_category(open_collection(), name, new_name)
    if as_json:
        say_json({"renamed": renamed})
    else:
        say("\n".join(f"Renamed {old} to {new}" for old, new in renamed.items()))


@category.command()
def remove(
    name: Name,
    examples: Annotated[
        list[str] | None, typer.Option("--example", metavar="URL", help="Remove only this example or answer.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove a category, or some of its examples. The pages stay."""
    from operations.categories import remove_category, remove_examples

    collection = open_collection()
    if examples:
        train_and_tell(collection, name, remove_examples(collection, name, examples), as_json)
        return
    remove_category(collection, name)
    if as_json:
        say_json({"removed": name})
    else:
        say(f"Removed {name}")


def local_path(collection: "Collection", text: str) -> Path | None:
    """The file or folder that an argument names; None for an address."""
    from os.path import exists, expanduser

    from operations.categories import is_held

    if "://" in text or not text:
        return None
    if exists(path := expanduser(text)):  # noqa: PTH110, PTH111 (these do not raise on a name that is no valid path)
        return Path(path)
    host = text.partition("/")[0]
    if ("." not in host.strip(".") and ":" not in host and host != "localhost") or host.endswith(_FILE_SUFFIXES):
        if is_held(collection, text):
            return None
        raise InvalidInput(f"{text[:200]} is neither a file, a folder nor an http or https address")
    return None


def train_and_tell(collection: "Collection", name: str, request: "Request", as_json: bool) -> None:
    from operations.categories import show_category

    run_job(collection, request)
    details = show_category(collection, name)
    for remark in _remarks(details):
        note(remark)
    if as_json:
        say_json(details)
    else:
        say(_headline(details))


def _headline(summary: "CategorySummary") -> str:
    taught = counted(summary.examples, "example") + (
        f" and {counted(summary.answers, 'answer')}" * bool(summary.answers)
    )
    if summary.state != "trained":
        return f"{summary.name}: {taught} saved, not trained yet"
    line = f"{summary.name}: {counted(summary.size, 'page')}, from {taught} (method: {summary.method})"
    if summary.precision is None:
        return line
    return f"{line}. Estimated precision {_share(summary.precision)}, recall {_share(summary.recall)}"


def _remarks(details: "CategoryDetails") -> list[str]:
    dead = [f"Skipped {each.url}: {each.problem}" for each in details.given if each.problem]
    odd = [f"Unlike the other examples: {each.url}" for each in details.given if each.doubtful]
    advice = (each.replace(" NAME", f" {shlex.quote(details.name)}") for each in details.advice)
    return [*_first(dead), *_first(odd), *advice]


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"... and {more:,} more, which --json lists"] * (more > 0)


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"
