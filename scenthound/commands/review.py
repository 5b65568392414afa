"""`category review` and `classify`."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from preprocessor.errors import InvalidInput
from scenthound.commands.categories import Name, category, local_path, train_and_tell
from scenthound.terminal import JsonFlag, note, open_collection, say, say_json, say_table

if TYPE_CHECKING:
    from operations.collection import Collection
    from operations.jobs import Request
    from operations.review import Question

app = typer.Typer()

_WORDS = {"y": True, "yes": True, "true": True, "n": False, "no": False, "false": False}
_SKIPS = ("", "s", "skip")
_QUITS = ("q", "quit")


@category.command()
def review(
    name: Name,
    limit: Annotated[int, typer.Option(min=1, max=100, help="How many pages to ask about.")] = 40,
    yes: Annotated[list[str] | None, typer.Option("--yes", metavar="URL", help="This page belongs.")] = None,
    no: Annotated[list[str] | None, typer.Option("--no", metavar="URL", help="This page does not.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer for the pages that would teach a category most, and train it again.

    On a terminal it asks. In a script, --json lists the questions, and answers come by --yes and --no, or as piped
    lines: "yes URL" or "no URL", or a bare y, n or s (skip) for each question in turn.
    """
    from operations.review import list_questions, save_answers

    collection = open_collection()
    request = None
    if yes or no:
        if both := set(yes or []) & set(no or []):
            raise typer.BadParameter(f"{min(both)} is given with both --yes and --no")
        request = save_answers(collection, name, dict.fromkeys(yes or [], True) | dict.fromkeys(no or [], False))
    else:
        questions = list_questions(collection, name, limit)
        if as_json:
            say_json(questions)
        elif sys.stdin.isatty():
            request = _ask(collection, name, questions)
        elif answers := read_answers(sys.stdin.buffer.read().decode("utf-8-sig", "replace").splitlines(), questions):
            request = save_answers(collection, name, answers)
        else:
            say_table(("score", "url", "title"), ((f"{each.score:.2f}", each.url, each.title) for each in questions))
    if request:
        train_and_tell(collection, name, request, as_json)


def _ask(collection: "Collection", name: str, questions: "list[Question]") -> "Request | None":
    """Each answer is saved as it is given, so that Ctrl-C loses none."""
    from operations.review import save_answers

    request = None
    if not questions:
        note(f"There is nothing to ask about {name}")
    for number, question in enumerate(questions, 1):
        note(f"\n[{number}/{len(questions)}] {question.title}\n{question.url}\n{question.excerpt}")
        reply = None
        while reply not in (*_WORDS, *_SKIPS, *_QUITS):
            print(f"Does it belong in {name}? [y]es, [n]o, [s]kip, [q]uit: ", end="", file=sys.stderr, flush=True)
            reply = (sys.stdin.readline() or "q").strip().lower()
        if reply in _QUITS:
            break
        if reply in _WORDS:
            request = save_answers(collection, name, {question.url: _WORDS[reply]})
    return request


def read_answers(lines: Iterable[str], questions: "list[Question]") -> dict[str, bool]:
    answers = {}
    unanswered = (question.url for question in questions)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        word, *url = line.split(maxsplit=1)
        if word.lower() in _QUITS:
            break
        if word.lower() not in (*_WORDS, *_SKIPS):
            raise InvalidInput(f"Line {number} of the answers must start with yes, no or skip, not {word[:40]!r}")
        address = url[0].strip() if url else next(unanswered, None)
        if address and word.lower() in _WORDS:
            answers[address] = _WORDS[word.lower()]
    return answers


@app.command()
def classify(target: Annotated[str, typer.Argument(metavar="URL|FILE")], as_json: JsonFlag = False) -> None:
    """Score one page for every category, with the reasons. Stores nothing."""
    from operations import classify

    collection = open_collection()
    result = classify.classify(collection, local_path(collection, target) or target)
    if as_json:
        say_json(result)
        return
    say(f"{result.title}\n{result.url}".strip())
    if not result.categories:
        note("There are no categories yet. Add one with `scenthound category add NAME URL...`")
    for found in result.categories:
        basis = ", as you said" if found.decided else ", not trained yet" if found.model_score is None else ""
        say(f"\n{found.name}: {found.score:.2f} ({'yes' if found.member else 'no'}{basis})")
        for kind, reasons in (("", found.features), ("rule: ", found.rules), ("", found.rest)):
            for reason in reasons:
                say(f"  {reason.weight:+.2f}  {kind}{reason.text}")
