"""`jobs` and `worker`."""

import signal
import threading
import time
from typing import TYPE_CHECKING, Annotated

import typer

from scenthound import terminal
from scenthound.terminal import JsonFlag, note, say

if TYPE_CHECKING:
    from operations.jobs import JobSummary

app = typer.Typer()
group = typer.Typer(help="List, pause, resume and cancel jobs, also those of other processes.")
app.add_typer(group, name="jobs")

JobId = Annotated[int, typer.Argument(metavar="ID")]


@group.callback(invoke_without_command=True)
def default(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand is None:
        list_(as_json)


@group.command("list")
def list_(as_json: JsonFlag = False) -> None:
    """Show the latest jobs."""
    from operations import jobs

    found = jobs.list_jobs(terminal.open_collection())
    if as_json:
        terminal.say_json(found)
    elif found:
        say_jobs(found)
    else:
        say("No jobs yet.")


@group.command()
def pause(job_id: JobId, as_json: JsonFlag = False) -> None:
    """Stop a job, keeping all that it has done."""
    from operations import jobs

    _say_state(jobs.pause(terminal.open_collection(), job_id), as_json)


@group.command()
def resume(job_id: JobId, as_json: JsonFlag = False) -> None:
    """Queue a paused or failed job for a worker."""
    from operations import jobs

    _say_state(jobs.resume(terminal.open_collection(), job_id), as_json)
    note("It runs under `scenthound serve` or `scenthound worker`, or when you give its command again.")


@group.command()
def cancel(job_id: JobId, as_json: JsonFlag = False) -> None:
    """End a job, or a schedule, for good. Its pages stay."""
    from operations import jobs

    _say_state(jobs.cancel(terminal.open_collection(), job_id), as_json)


@app.command()
def worker() -> None:
    """Run queued and scheduled jobs, and keep the index and the categories up to date. `serve` starts one itself."""
    from operations.worker import work

    collection = terminal.open_collection()
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    note("Waiting for jobs. Ctrl-C stops.")
    work(collection, stopping)


def say_jobs(jobs: "list[JobSummary]") -> None:
    rows = [(job.id, job.state, f"{job.done:,}", job.title, _remark(job)) for job in jobs]
    terminal.say_table(("Job", "State", "Done", "What", ""), rows)


def _remark(job: "JobSummary") -> str:
    if job.state == "queued" and job.due_at > time.time():
        return f"due {time.strftime('%Y-%m-%d %H:%M', time.localtime(job.due_at))}"
    return job.error or ""


def _say_state(job: "JobSummary", as_json: bool) -> None:
    terminal.answer(job, as_json, f"Job {job.id} is {job.state}.")
