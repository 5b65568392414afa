"""Pages in and out of the collection, and `status`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from operations.wording import counted
from scenthound import terminal
from scenthound.commands.jobs import say_jobs
from scenthound.terminal import JsonFlag, note, say

app = typer.Typer()


@app.command("import")
def import_(
    paths: Annotated[list[Path], terminal.path_argument("WARC or JSON Lines files, or folders of pages.")],
    base_url: Annotated[str | None, Option(metavar="URL", help="The address at which a folder is served.")] = None,
    background: Annotated[
        bool, Option("--background", help="Use the pages only as a general sample to learn against.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Add pages from files. Nothing is fetched."""
    from operations.imports import import_request

    collection = terminal.open_collection()
    job = terminal.run_job(collection, import_request(collection, paths, base_url, background))
    tally = {name: job.progress[name] for name in ("stored", "unchanged", "left_out", "unreadable", "faults")}
    if as_json:
        terminal.say_json({"id": job.id, "state": job.state, **tally})
        return
    for fault in tally["faults"]:
        note(f"Skipped {fault}")
    others = {
        "unchanged": "already held",
        "left_out": "left out (noindex, redirect or forgotten)",
        "unreadable": "unreadable",
    }
    rest = "".join(f", {tally[name]:,} {words}" for name, words in others.items() if tally[name])
    say(f"Imported {counted(tally['stored'], 'page')}{rest}.")
    terminal.say_advice(collection)


@app.command()
def export(
    category: Annotated[str | None, Option(metavar="NAME", help="Only this category and those under it.")] = None,
    format: Annotated[
        Literal["jsonl", "csv", "warc"], Option(help="WARC holds each page as it was fetched.")
    ] = "jsonl",
    _json: Annotated[bool, Option("--json", hidden=True)] = False,
) -> None:
    """Write the pages, with their text and categories, to standard output."""
    from operations import exports

    on_screen = sys.stdout.isatty()
    if on_screen and format == "warc":
        raise typer.BadParameter("a WARC is not text: add `> pages.warc`")
    for piece in exports.export(terminal.open_collection(), format, category):
        sys.stdout.buffer.write(terminal.plain(piece.decode().replace("\r\n", "\n")).encode() if on_screen else piece)
    sys.stdout.buffer.flush()


@app.command()
def status(as_json: JsonFlag = False) -> None:
    """Show the pages, categories, jobs, engine and index lag."""
    from operations.status import status

    now = status(terminal.open_collection())
    if as_json:
        terminal.say_json(now)
        return
    say(f"Collection  {now.data}")
    say(f"Pages       {now.pages:,}")
    say(f"Index       {now.engine}, {counted(now.index_lag, 'change') + ' behind' if now.index_lag else 'up to date'}")
    say(f"Categories  {', '.join(f'{category.name} ({category.size:,})' for category in now.categories) or 'none'}")
    for advice in now.advice:
        say(f"Advice      {advice}")
    if now.jobs:
        say()
        say_jobs(now.jobs)


@app.command()
def backup(path: Annotated[Path, terminal.path_argument("The file to write.")], as_json: JsonFlag = False) -> None:
    """Save the whole collection in one file, also while it is being served."""
    from operations import backups

    done = backups.backup(terminal.open_collection(), path)
    terminal.answer(done, as_json, f"Saved {counted(done.pages, 'page')} in {done.path}.")


@app.command()
def restore(
    path: Annotated[Path, terminal.path_argument("A file that `backup` wrote.")], as_json: JsonFlag = False
) -> None:
    """Bring a backup into an empty collection."""
    from operations import backups

    done = backups.restore(terminal.open_collection(), path)
    terminal.answer(done, as_json, f"Restored {counted(done.pages, 'page')}.")


@app.command()
def forget(
    target: Annotated[str, Argument(metavar="URL|HOST", help="One page's address, or a bare host for all its pages.")],
    undo: Annotated[bool, Option("--undo", help="Let it back in, with the next crawl or import.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Remove a page or a host from the store and from search, and keep it out."""
    from operations import forgetting

    done = forgetting.forget(terminal.open_collection(), target, undo)
    removed = f"Removed {counted(done.pages, 'page')}. {done.target} stays out until `forget --undo`."
    removed += "".join(f"\nA copy of it stays in search: {url}" for url in done.copies)
    terminal.answer(done, as_json, f"{done.target} may be crawled or imported again." if undo else removed)
