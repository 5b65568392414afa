"""What the commands share: the collection, output that is safe on a terminal, and the progress bar."""

import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from preprocessor.errors import ScenthoundError, Unavailable

if TYPE_CHECKING:
    from operations.collection import Collection
    from operations.jobs import Request
    from store.jobs import Job

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

# Control and direction characters in a crawled page could rewrite the screen.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def open_collection(**flags: object) -> "Collection":
    from operations.collection import Collection
    from operations.settings import load_settings

    return Collection(load_settings(**flags))


def path_argument(help: str) -> Any:
    def path(text: str) -> Path:
        if not text:  # a shell variable that was left unset must not come to mean the current folder
            raise typer.BadParameter("the path is empty")
        return Path(text)

    return typer.Argument(metavar="PATH", help=help, parser=path)


def plain(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    """Print a result."""
    print(plain(text), flush=True)


def note(text: str) -> None:
    """Print progress or advice, which stays out of a pipe."""
    print(plain(text), file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    """Print dataclasses, dictionaries and lists as one line of JSON."""
    import orjson

    print(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", orjson.dumps(value).decode()))


def answer(value: Any, as_json: bool, text: str) -> None:
    if as_json:
        say_json(value)
    else:
        say(text)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def say_advice(collection: "Collection") -> None:
    from operations.status import status

    for advice in status(collection).advice:
        say(advice)


def run_job(collection: "Collection", request: "Request") -> "Job":
    """Do a job in the foreground. Raises unless it finishes; Ctrl-C pauses it."""
    from operations import processes, runs

    job_id, run = runs.begin(collection, request)
    stores_pages = request.kind in ("crawl", "import")
    with progress_bar(collection, job_id), processes.companion(collection) if stores_pages else nullcontext():
        job = processes.see_through(collection, runs.finish(collection, job_id, run))
    return require_finished(job)


def require_finished(job: "Job") -> "Job":
    if job.state == "paused":
        raise ScenthoundError(
            f"Job {job.id} is paused. Go on with the same command, or `scenthound jobs resume {job.id}`"
        )
    if job.state != "finished":
        raise ScenthoundError(job.error or f"Job {job.id} is {job.state}")
    return job


@contextmanager
def progress_bar(collection: "Collection", job_id: int) -> Iterator[None]:
    """Follow a job's row: a bar on a terminal, and elsewhere a line every ten seconds."""
    done = threading.Event()
    thread = threading.Thread(
        target=_draw if sys.stderr.isatty() else _log, args=(collection, job_id, done), daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _watch(collection: "Collection", job_id: int, done: threading.Event, seconds: float) -> Iterator["Job"]:
    from operations.jobs import get_job

    while not done.wait(seconds):
        with suppress(Unavailable):
            yield get_job(collection, job_id)


def _draw(collection: "Collection", job_id: int, done: threading.Event) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(24), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=None)
        for job in _watch(collection, job_id, done, 0.2):
            line = plain(job.progress.get("note") or job.title)
            bar.update(task, completed=job.progress.get("done", 0), total=job.progress.get("total"), description=line)


def _log(collection: "Collection", job_id: int, done: threading.Event) -> None:
    for job in _watch(collection, job_id, done, 10):
        note(f"{job.title}: {job.progress.get('done', 0):,} done. {job.progress.get('note', '')}")
