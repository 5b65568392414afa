"""The thesaurus that searches are rewritten with."""

from pathlib import Path
from typing import Annotated

import typer

from operations.wording import counted
from scenthound.terminal import JsonFlag, answer, open_collection, path_argument, say, say_json, say_table

app = typer.Typer(name="thesaurus", help="Synonyms, and broader and narrower terms, for search.", no_args_is_help=True)


@app.command()
def load(
    paths: Annotated[list[Path], path_argument("Files in Solr's synonym format, or WordNet's folder.")],
    as_json: JsonFlag = False,
) -> None:
    """Replace the thesaurus. Where sources overlap, the first one counts."""
    from operations import thesaurus

    terms = thesaurus.load(open_collection(), paths)
    answer({"terms": terms}, as_json, f"The thesaurus has entries for {counted(terms, 'term')}.")


@app.command()
def show(term: Annotated[str, typer.Argument(help="A word or phrase.")], as_json: JsonFlag = False) -> None:
    """Show what the thesaurus has for a term."""
    from operations import thesaurus

    entries = thesaurus.entries_of(open_collection(), term)
    if as_json:
        say_json([{"term": entry.related, "relation": entry.relation} for entry in entries])
    elif entries:
        say_table(("term", "relation"), ((entry.related, entry.relation) for entry in entries))
    else:
        say(f"The thesaurus has nothing for {term!r}.")


@app.command()
def clear(as_json: JsonFlag = False) -> None:
    """Empty the thesaurus."""
    from operations import thesaurus

    answer({"terms": thesaurus.load(open_collection(), [])}, as_json, "The thesaurus is empty.")
