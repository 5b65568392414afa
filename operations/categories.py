"""Adding, showing, renaming and removing categories and their examples."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, cast, get_args

from sqlalchemy import Connection

from classifier.report import Reason, Report, Rule
from operations import jobs
from operations.collection import Collection
from operations.training import request_for
from preprocessor.errors import Conflict, InvalidInput, NotFound
from preprocessor.urls import typed_url
from store import categories, examples, labels, models, pages
from store import jobs as job_rows
from store.categories import Category, Method

MAX_NAME_LENGTH = 100
MAX_EXAMPLES = 10_000  # in one request


@dataclass(frozen=True, slots=True)
class CategorySummary:
    id: int
    name: str
    method: Method
    state: Literal["untrained", "waiting", "trained"]  # waiting: for enough pages to learn from
    size: int  # its own search results, without those of the categories under it
    examples: int
    answers: int
    precision: float | None  # estimated, from 0 to 1
    recall: float | None


@dataclass(frozen=True, slots=True)
class ExampleView:
    url: str
    wanted: bool
    answer: bool
    problem: str | None  # why it could not be fetched
    doubtful: bool  # unlike the other examples


@dataclass(frozen=True, slots=True)
class CategoryDetails(CategorySummary):
    features: list[Reason]
    rules: list[Rule]  # from terms to the category
    associations: list[Rule]  # between terms
    advice: list[str]
    given: list[ExampleView]


def add_category(
    collection: Collection, name: str, urls: Sequence[str], files: Sequence[Path] = (), method: str | None = None
) -> jobs.Request:
    """Make the category or add to its examples, and return the training to run.

    `files` are files and folders on this machine; never pass on a path that came over the network.
    """
    name = clean_name(name)
    if len(urls) > MAX_EXAMPLES:
        raise InvalidInput(f"{len(urls):,} examples are too many: give at most {MAX_EXAMPLES:,} at a time")
    chosen = _check_method(method)
    with collection.database.read() as connection:
        addresses = [address_of(connection, url) for url in urls]
        if not (addresses or files or (chosen and categories.find(connection, name))):
            raise InvalidInput(f"Give at least one example page for {name}")
    parsed = []
    if files:
        from operations.example_files import read_examples

        parsed = read_examples(files, MAX_EXAMPLES)
    with collection.database.write(alone=True) as connection:
        category = categories.find(connection, name) or categories.add(connection, _spell(connection, name), "both")
        for packed in parsed:
            twin = examples.held_twin(connection, packed)
            if twin is None:
                pages.save(connection, [packed], role="example")
            addresses.append(twin or packed.page.url)
        examples.save(connection, category.id, dict.fromkeys(addresses, True), answer=False)
        categories.change(connection, category.id, method=chosen or category.method)
        categories.revise(connection, category.id)
    return request_for(category)


def train_category(collection: Collection, name: str, method: str | None = None) -> jobs.Request:
    """The training to run. It also tries the dead examples again."""
    chosen = _check_method(method)
    with collection.database.write() as connection:
        category = categories.named(connection, name)
        categories.change(connection, category.id, method=chosen or category.method)
        categories.revise(connection, category.id)
        examples.forget_problems(connection, category.id)
    return request_for(category)


def remove_examples(collection: Collection, name: str, urls: Sequence[str]) -> jobs.Request:
    """Take back examples or answers, and return the training to run."""
    with collection.database.write() as connection:
        category = categories.named(connection, name)
        said = {example.url: example.wanted for example in examples.of_category(connection, category.id)}
        addresses = {url if url in said else typed_url(url) for url in urls}
        if unknown := addresses - said.keys():
            raise NotFound(f"{min(unknown)[:200]} is not an example of {category.name}")
        if not any(wanted for url, wanted in said.items() if url not in addresses):
            raise Conflict(f"That would leave {category.name} with no example; remove the category instead")
        examples.remove(connection, category.id, addresses)
        pages.remove(connection, examples.unused_files(connection))
        categories.revise(connection, category.id)
    return request_for(category)


def remove_category(collection: Collection, name: str) -> None:
    """Its pages stay in the collection, and so do the categories under it."""
    with collection.database.write(alone=True) as connection:
        categories.remove(connection, categories.named(connection, name).id)
        pages.remove(connection, examples.unused_files(connection))


def remove_if_unreadable(collection: Collection, name: str) -> None:
    """Undo the first `add_category` of a name, if none of its examples could be read."""
    with collection.database.write(alone=True) as connection:
        category = categories.find(connection, name)
        if category and category.revision == 1 and category.model_id is None:
            said = examples.of_category(connection, category.id)
            if all(example.page_id is None and example.problem for example in said):
                categories.remove(connection, category.id)


def rename_category(collection: Collection, name: str, new_name: str) -> dict[str, str]:
    """Rename a category or a parent, with all under it. Returns the new name for each old one."""
    new_name = clean_name(new_name)
    old = labels.fold(name).split("/")
    with collection.database.write(alone=True) as connection:
        known = categories.every(connection)
        moved = [category for category in known if category.name.casefold().split("/")[: len(old)] == old]
        moved = moved or [categories.named(connection, name)]  # raises
        for category in moved:  # out of the way first, since one may take the name of another
            categories.change(connection, category.id, name=f"/{category.id}")
        renamed = {}
        for category in moved:
            target = _spell(connection, clean_name("/".join([new_name, *category.name.split("/")[len(old) :]])))
            if categories.find(connection, target):
                raise Conflict(f"There is already a category {target}")
            renamed[category.name] = target
        for category in moved:
            categories.change(connection, category.id, name=renamed[category.name])
        job_rows.rename_focus(connection, "/".join(old), new_name)
    return renamed


def list_categories(collection: Collection) -> list[CategorySummary]:
    with collection.database.read() as connection:
        return [_summarize(connection, category)[0] for category in categories.every(connection)]


def show_category(collection: Collection, name: str) -> CategoryDetails:
    with collection.database.read() as connection:
        summary, report, said = _summarize(connection, categories.named(connection, name))
    given = [
        ExampleView(
            each.url, each.wanted, each.answer, None if each.page_id else each.problem, each.page_id in report.doubtful
        )
        for each in said
    ]
    learned = {name: getattr(report, name) for name in ("features", "rules", "associations", "advice")}
    return CategoryDetails(**asdict(summary), **learned, given=given)


def _summarize(connection: Connection, category: Category) -> tuple[CategorySummary, Report, list[examples.Example]]:
    report = Report.from_json(models.report_of(connection, category.model_id))
    said = examples.of_category(connection, category.id)
    answers = sum(example.answer for example in said)
    summary = CategorySummary(
        category.id,
        category.name,
        category.method,
        "trained" if report.learned else "waiting" if category.model_id else "untrained",
        categories.size(connection, category),
        len(said) - answers,
        answers,
        report.precision,
        report.recall,
    )
    return summary, report, said


def is_held(collection: Collection, address: str) -> bool:
    with collection.database.read() as connection:
        return pages.holds(connection, address)


def address_of(connection: Connection, typed: str) -> str:
    """The address that a person means: that of a held page as it stands, such as an imported path, or a URL."""
    return typed if pages.holds(connection, typed) else typed_url(typed)


def clean_name(name: str) -> str:
    name = labels.tidy(name)
    parts = name.split("/")
    if "" in parts or {".", ".."} & set(parts):
        raise InvalidInput(f"{name[:MAX_NAME_LENGTH]!r} cannot name a category; a name is like birds or science/birds")
    if len(name) > MAX_NAME_LENGTH:
        raise InvalidInput(f"A category's name has at most {MAX_NAME_LENGTH} characters")
    if '"' in name or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InvalidInput("A category's name cannot hold double quotes or control characters")
    return name


def _spell(connection: Connection, name: str) -> str:
    """The name with its parents in the letter case that they already have, so that they stay one parent."""
    spellings = {parent.casefold(): parent for known in categories.every(connection) for parent in _lineage(known.name)}
    for parent in _lineage(name):
        if parent.casefold() in spellings:
            return spellings[parent.casefold()] + name.removeprefix(parent)
    return name


def _lineage(name: str) -> Iterable[str]:
    while name:
        yield name
        name = name.rpartition("/")[0]


def _check_method(method: str | None) -> Method | None:
    if method is not None and method not in get_args(Method):
        raise InvalidInput(f"{method[:50]!r} is not a method; choose svm, rules or both")
    return cast(Method | None, method)
