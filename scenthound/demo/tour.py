"""The demo from start to finish."""

import signal
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from socket import socket

from operations import categories, crawls, jobs, runs
from operations.collection import Collection
from operations.settings import Settings
from operations.tokens import operator_token
from operations.wording import counted
from preprocessor.errors import ScenthoundError
from scenthound import serving
from scenthound.demo.web import Web, open_web
from scenthound.terminal import note, require_finished, say
from store.jobs import Job

CATEGORIES = ("animals", "cars", "guitars")
EXAMPLES = 5


def run_demo(port: int | None) -> None:
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))  # a closed terminal cleans up too
    with serving.until_stopped(), tempfile.TemporaryDirectory(prefix="scenthound-demo-") as folder:
        settings = Settings.model_construct(data=Path(folder))  # the defaults, whatever the user has set
        with _listen(settings, port) as listener, open_web() as web, closing(Collection(settings)) as collection:
            _build(collection, web)
            address = serving.address_of(listener)
            say(f"Ready: {address}/?q=jaguar")
            note(f"\nThe console is at {address}/console, and its token is {operator_token(collection)}")
            note("To teach it a category of your own there, try these as examples of recipes:")
            note("\n".join(f"  {url}" for url in web.topics["recipes"][:EXAMPLES]))
            note("Ctrl-C ends the demo and deletes its collection.")
            serving.run_server(collection, listener)


def _listen(settings: Settings, port: int | None) -> socket:
    """With no port named, any free one will do if the usual one is taken."""
    if port is None:
        with suppress(ScenthoundError):
            return serving.listen(settings)
    return serving.listen(settings.model_copy(update={"port": port or 0}))


def _build(collection: Collection, web: Web) -> None:
    started = time.monotonic()
    note(f"Crawling {counted(len(web.homes), 'small site')} on this machine...")
    plan = crawls.make_plan(seeds=web.homes, delay=0)
    crawl = _perform(collection, crawls.crawl_request(collection, plan))
    note(f"Fetched {counted(crawl.progress['done'], 'page')} in {time.monotonic() - started:.1f} s.")
    for name in CATEGORIES:
        _perform(collection, categories.add_category(collection, name, web.topics[name][:EXAMPLES]))
        size = categories.show_category(collection, name).size
        note(f"Learned {name} from {EXAMPLES} examples: {counted(size, 'page')}.")


def _perform(collection: Collection, request: jobs.Request) -> Job:
    job = runs.perform(collection, request)
    if job.state == "paused":  # by Ctrl-C, and there will be no collection to go on with
        raise KeyboardInterrupt
    return require_finished(job)
