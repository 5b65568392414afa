"""Searching, and the commands that shape it."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from operations.wording import counted
from scenthound.terminal import JsonFlag, note, open_collection, plain, run_job, say, say_json

if TYPE_CHECKING:
    from search_api.results import Hit, Results

app = typer.Typer()


# So that `scenthound search fox -red` needs no quotes.
@app.command(context_settings={"ignore_unknown_options": True})
def search(
    query: Annotated[
        list[str] | None, typer.Argument(help='Words, "phrases", -word, OR, prefix*, site:, title: and more.')
    ] = None,
    category: Annotated[
        list[str] | None, typer.Option(help="Only this category. Repeat it for any of several.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many results to show.")] = 10,
    offset: Annotated[int, typer.Option(min=0, help="How many results to skip.")] = 0,
    order: Annotated[Literal["best", "newest", "added"], typer.Option(help="Which results come first.")] = "best",
    expand: Annotated[bool, typer.Option(help="Also look for synonyms and related terms.")] = True,
    group: Annotated[bool, typer.Option("--group", help="Show the best results of each category.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the parts of each score.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Search the collection. With no query, browse it."""
    from search_api.results import SearchRequest
    from search_api.searcher import Searcher

    words = query or []
    if len(words) > 1 and (unknown := next((word for word in words if word.startswith("--")), None)):
        raise typer.BadParameter(f"No such option: {unknown}. To search for it, put the whole query in quotes")
    request = SearchRequest(" ".join(words), category or [], limit, offset, True, order, expand, explain, group)
    collection = open_collection()
    collection.index.drain()  # what an interrupted command left
    results = Searcher(collection).search(request)
    if as_json:
        say_json(results)
    else:
        _show(results, offset)
    if not results.total and not collection.index.read(lambda _, view: view.size):
        note(f"There are no pages in {collection.settings.data}. Crawl or import some, or set SCENTHOUND_DATA.")
    if lag := collection.index.status().lag:
        note(f"{lag:,} recent changes are not searchable yet.")


@app.command()
def reindex(
    engine: Annotated[
        Literal["whoosh", "tantivy", "opensearch"] | None, typer.Option(help="Move the collection to this engine.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Build the index again from the stored pages. Searches and crawls go on meanwhile."""
    from operations.reindexing import reindex_request

    collection = open_collection()
    request = reindex_request(collection, engine)
    run_job(collection, request)
    pages = collection.index.read(lambda _, view: view.count(view.visible(operator=True)))
    if as_json:
        say_json({"engine": request.spec["engine"], "pages": pages})
    else:
        say(f"Indexed {counted(pages, 'page')} with {request.spec['engine']}, counting copies once.")


def _show(results: "Results", offset: int) -> None:
    if results.did_you_mean:
        say(f"Did you mean: {results.did_you_mean}")
    if results.rewrite:
        say("Related terms: " + ", ".join(f"{each.term} ({each.relation})" for each in results.rewrite))
    counts = ", ".join(f"{each.name} {each.count:,}" for each in results.facets.categories)
    say(counted(results.total, "result") + (f": {counts}" if counts else ""))
    for group in results.groups:
        say(f"\n{group.name} ({group.count:,})")
        for number, hit in enumerate(group.hits, 1):
            _show_hit(number, hit)
    for number, hit in enumerate([] if results.groups else results.hits, offset + 1):
        _show_hit(number, hit)


def _show_hit(number: int, hit: "Hit") -> None:
    names = ", ".join(label.name for label in hit.categories)
    say(f"\n{number}. {hit.title or hit.url}" + (f"  [{names}]" if names else ""))
    say(f"   {hit.url}")
    snippet = plain(hit.snippet)
    for start, end in reversed(hit.highlights if sys.stdout.isatty() else []):
        snippet = snippet[:start] + typer.style(snippet[start:end], bold=True) + snippet[end:]
    if snippet:
        print(f"   {snippet}")
    if hit.explanation:
        say(f"   {hit.score:.2f} = " + " + ".join(f"{name} {value:.2f}" for name, value in hit.explanation.items()))
