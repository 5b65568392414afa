"""Child processes that work on a collection. They get its settings by a pipe, and end when that pipe closes."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO

from operations import jobs, runs
from operations.collection import Collection
from operations.memory import tune_memory
from operations.settings import Settings
from preprocessor.errors import ScenthoundError
from store.jobs import Job

GRACE_SECONDS = 10

Child = subprocess.Popen[bytes]


def start(collection: Collection, *arguments: str | int) -> Child:
    """Run `job ID`, `join ID` or `worker KIND...`."""
    return start_module("operations.processes", collection.settings, *arguments)


def start_module(module: str, settings: Settings, *arguments: str | int, pass_fds: Sequence[int] = ()) -> Child:
    """Run a module that begins with `hear_parent`. Ctrl-C does not reach the child: its parent decides."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, pass_fds=pass_fds, process_group=0
    )
    assert child.stdin
    child.stdin.write(settings.model_dump_json().encode() + b"\n")
    child.stdin.flush()
    return child


def hear_parent() -> tuple[Settings, BinaryIO]:
    """In a child: its settings, and the pipe that closes when it is to end."""
    tune_memory()
    pipe = os.fdopen(os.dup(0), "rb", buffering=0)
    return Settings.model_validate_json(pipe.readline()), pipe


def stop(*children: Child) -> None:
    for child in children:
        assert child.stdin
        with suppress(BrokenPipeError):
            child.stdin.close()
    for child in children:
        child.wait()


@contextmanager
def running(collection: Collection, *arguments: str | int) -> Iterator[Child]:
    child = start(collection, *arguments)
    try:
        yield child
    finally:
        stop(child)


@contextmanager
def companion(collection: Collection, after: float = 0.5) -> Iterator[None]:
    """Index and retrain on another core while a foreground job stores pages. A short job is over before it starts."""
    children: list[Child] = []
    timer = threading.Timer(after, lambda: children.append(start(collection, "worker", "train")))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        stop(*children)


def perform_in_child(collection: Collection, request: jobs.Request) -> Job:
    """Like `runs.perform`, for a process that may have to crawl more than once."""
    return see_through(collection, jobs.submit(collection, request))


def see_through(collection: Collection, job: Job) -> Job:
    """Give the job to child processes until it has ended or is paused."""
    while job.state in jobs.ACTIVE:
        with running(collection, "job", job.id) as child:
            try:
                if child.wait():
                    raise ScenthoundError(f"The process of job {job.id} ended early; run the command again to go on")
            except KeyboardInterrupt:
                jobs.pause(collection, job.id)
                raise
        job = runs.patiently(partial(jobs.get_job, collection, job.id), threading.Event())
    return job


def _main(role: str, *arguments: str) -> None:
    from operations import worker
    from operations.failures import explain

    logging.basicConfig(format="scenthound: %(message)s")
    settings, pipe = hear_parent()
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())

    def follow_parent() -> None:
        pipe.read()
        stopping.set()
        threading.Event().wait(GRACE_SECONDS)
        os._exit(1)  # all work is safe to cut off

    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        collection = runs.patiently(lambda: Collection(settings), stopping)
        if role in ("job", "join"):
            runs.finish(collection, int(arguments[0]), stopping=stopping, join=role == "join")
        else:
            worker.work(collection, stopping, [kind for kind in runs.HANDLERS if kind in arguments or not arguments])
    except Exception as error:
        if not stopping.is_set():
            sys.exit(f"scenthound: {explain(error) or repr(error)}")


if __name__ == "__main__":
    _main(*sys.argv[1:])
