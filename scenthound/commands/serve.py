"""`serve` and `demo`."""

from typing import Annotated

import typer
from typer import Option

from scenthound.terminal import open_collection

app = typer.Typer()

Port = Annotated[int | None, Option(min=0, max=65535, metavar="N", help="The port; 0 for a free one. [default: 8000]")]


@app.command()
def serve(
    host: Annotated[str | None, Option(metavar="H", help="The address to listen on. [default: 127.0.0.1]")] = None,
    port: Port = None,
    worker: Annotated[bool, Option(help="Also run queued and scheduled jobs, and keep the index current.")] = True,
) -> None:
    """Serve the search pages, the console and the API."""
    from scenthound import serving

    with serving.until_stopped():
        collection = open_collection(host=host, port=port)
        with serving.listen(collection.settings) as listener:
            serving.announce(collection, listener)
            serving.run_server(collection, listener, worker=worker)


@app.command()
def demo(port: Port = None) -> None:
    """Crawl a small built-in web, learn its categories and serve it. Needs no network and keeps nothing."""
    from scenthound.demo.tour import run_demo

    run_demo(port)
