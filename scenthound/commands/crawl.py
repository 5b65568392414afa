"""`crawl` and `why`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from operations.wording import counted
from scenthound import terminal
from scenthound.terminal import JsonFlag, note, say

if TYPE_CHECKING:
    from operations.collection import Collection
    from operations.jobs import Request

app = typer.Typer()

_RAISE = {
    "max_pages": "Stopped at --max-pages {max_pages:,}. The same command goes on from here.",
    "max_pages_per_site": "Some sites reached --max-pages-per-site {max_pages_per_site:,}.",
    "max_depth": "Some links lie beyond --max-depth {max_depth:,}.",
}


@app.command()
def crawl(
    urls: Annotated[list[str] | None, Argument(metavar="URL", help="Addresses to start from.")] = None,
    url_list: Annotated[
        Path | None, Option("--from", metavar="LIST", help="A file of addresses, or a CSV with a url column.")
    ] = None,
    focus: Annotated[
        list[str] | None,
        Option(metavar="CATEGORY", help="Steer toward this category; without a URL, from its examples."),
    ] = None,
    only_matching: Annotated[
        bool, Option("--only-matching", help="Follow other pages, but keep them out of search.")
    ] = False,
    max_pages: Annotated[int | None, Option(min=1, metavar="N", help="Pages to fetch. [default: 10,000]")] = None,
    max_pages_per_site: Annotated[int | None, Option(min=1, metavar="N", help="Pages to fetch from one site.")] = None,
    max_depth: Annotated[int | None, Option(min=0, metavar="N", help="Links from a seed. [default: 100]")] = None,
    scope: Annotated[
        Literal["prefix", "host", "domain", "web"] | None, Option(help="How far from the seeds. [default: host]")
    ] = None,
    include: Annotated[list[str] | None, Option(metavar="GLOB", help="Follow only addresses that match.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Never fetch addresses that match.")] = None,
    delay: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="Between requests to one host. [default: 1]")
    ] = None,
    connections_per_host: Annotated[
        int | None, Option(min=1, metavar="N", help="Requests open to one host. [default: 4]")
    ] = None,
    allow_network: Annotated[
        list[str] | None, Option(metavar="CIDR", help="A private network that links may lead into.")
    ] = None,
    refresh: Annotated[bool, Option("--refresh", help="Fetch stored pages again; alone, for every crawl.")] = False,
    every: Annotated[
        str | None, Option(metavar="INTERVAL", help="Refresh now, and have a worker do so again, as in 1d.")
    ] = None,
    serve: Annotated[bool, Option("--serve", help="Serve search during and after the crawl.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Crawl from the given addresses. The same command again goes on where it stopped."""
    from crawler.url_lists import read_url_list
    from operations import crawls

    if not (urls or url_list or focus or refresh or every):
        raise typer.BadParameter("give an address to start from, --from LIST, or --focus CATEGORY")
    if only_matching and not focus:
        raise typer.BadParameter("--only-matching needs --focus CATEGORY")
    options: dict[str, Any] = {
        "focus": focus,
        "only_matching": only_matching or None,
        "max_pages": max_pages,
        "max_pages_per_site": max_pages_per_site,
        "max_depth": max_depth,
        "scope": scope,
        "include": include,
        "exclude": exclude,
        "delay": delay,
        "connections_per_host": connections_per_host,
        "allow_network": allow_network,
        "refresh": refresh or None,
        "every": every,
    }
    plan = crawls.make_plan(seeds=(urls or []) + (read_url_list(url_list) if url_list else []), **options)
    collection = terminal.open_collection()
    if urls or url_list or focus:
        requests = [crawls.crawl_request(collection, plan)]
    else:
        requests = crawls.refresh_requests(collection, **options)
    if serve:
        from scenthound.serving import serving

        with serving(collection):
            _crawl_all(collection, requests, as_json)
    else:
        _crawl_all(collection, requests, as_json)


def _crawl_all(collection: "Collection", requests: "list[Request]", as_json: bool) -> None:
    from operations import jobs, processes

    if len(requests) == 1:
        show_crawl(collection, terminal.run_job(collection, requests[0]).id, as_json)
        return
    ended = []
    for request in requests:
        with terminal.progress_bar(collection, jobs.submit(collection, request).id):
            ended.append(processes.perform_in_child(collection, request))
        show_crawl(collection, ended[-1].id, as_json)
    for job in ended:
        terminal.require_finished(job)


def show_crawl(collection: "Collection", job_id: int, as_json: bool) -> None:
    from crawler.summary import MEANINGS, describe_harvest
    from operations.crawls import report_crawl

    report = report_crawl(collection, job_id)
    if as_json:
        terminal.say_json(report)
        return
    seconds = (report.ended_at or 0) - (report.started_at or 0)
    say(f"Crawl {report.id} {report.state}: {counted(report.fetched, 'page')} fetched in {seconds:,.1f} s.")
    if (summary := report.summary) is None:
        return
    for state, meaning in MEANINGS.items():
        if state in summary.outcomes:
            say(f"{summary.outcomes[state]:>9,}  {meaning}")
    for site, reason in summary.barren_sites.items():
        say(f"Nothing from {site}: {reason}.")
    for site, reason in summary.waiting_sites.items():
        if site not in summary.barren_sites:
            say(f"{site} has addresses left for the next run: {reason}.")
    if report.harvest:
        say(f"{describe_harvest(report.harvest)}.")
    if report.promising_outside:
        links = counted(report.promising_outside, "promising link")
        say(f"The scope ran dry, with {links} outside it. To follow them, add --scope web.")
    for limit in summary.limits:
        say(_RAISE[limit].format(**report.plan))
    terminal.say_advice(collection)
    if not (report.fetched or report.plan["refresh"] or summary.outcomes.get("queued")):
        note("Nothing new was left to fetch. To visit stored pages again, add --refresh.")
    if report.plan["every"]:
        note("The next refresh is scheduled. It runs while `scenthound serve` or `scenthound worker` does.")


@app.command()
def why(url: Annotated[str, Argument(metavar="URL")], as_json: JsonFlag = False) -> None:
    """Say what happened to an address, and why."""
    from operations.why import why

    found = why(terminal.open_collection(), url)
    lines = [f"{found.url}: {found.reason}."]
    if found.categories:
        lines.append(f"Categories: {', '.join(found.categories)}.")
    if found.parent:
        lines.append(f"Reached from {found.parent}, {counted(found.depth or 0, 'link')} from a seed.")
    elif found.depth == 0:
        lines.append("It was a seed.")
    if found.priority is not None:
        lines.append(
            f"Priority {found.priority:.2f}, the chance that it is wanted or leads to wanted pages. For and against:"
        )
        lines += [f"  {part:+.2f}  {reason}" for reason, part in found.reasons.items()]
    terminal.answer(found, as_json, "\n".join(lines + found.notes))
