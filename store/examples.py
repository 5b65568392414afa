"""What people said about addresses: examples, and answers to questions."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, or_, select, update

from store.database import batches, upsert
from store.packing import PackedPage, key_of
from store.tables.categories import examples
from store.tables.pages import pages, sources

_ORIGINAL = func.coalesce(pages.c.copy_of, pages.c.id)


@dataclass(frozen=True, slots=True)
class Example:
    url: str
    wanted: bool
    answer: bool
    problem: str | None
    page_id: int | None  # None while the page is not held
    original_id: int | None  # the same for copies of one page
    role: str | None


def save(connection: Connection, category_id: int, said: Mapping[str, bool], answer: bool) -> None:
    """Keep whether each address is wanted. The latest word on an address stands."""
    statement = upsert(connection, examples)
    statement = statement.on_conflict_do_update(
        index_elements=["category_id", "key"],
        set_={name: statement.excluded[name] for name in ("wanted", "answer", "problem")},
    )
    common = {"category_id": category_id, "answer": answer, "problem": None}
    if said:
        connection.execute(statement, [{"key": key_of(url), "url": url, "wanted": said[url]} | common for url in said])


def of_category(connection: Connection, category_id: int) -> list[Example]:
    query = (
        select(*examples.c["url", "wanted", "answer", "problem"], pages.c.id.label("page_id"), pages.c.role)
        .add_columns(_ORIGINAL.label("original_id"))
        .outerjoin(pages, pages.c.key == examples.c.key)
        .where(examples.c.category_id == category_id)
    )
    return sorted((Example(**row) for row in connection.execute(query).mappings()), key=lambda example: example.url)


def remove(connection: Connection, category_id: int, urls: Collection[str]) -> None:
    for batch in batches(map(key_of, urls)):
        connection.execute(delete(examples).where(examples.c.category_id == category_id, examples.c.key.in_(batch)))


def note_problem(connection: Connection, category_id: int, url: str, problem: str) -> None:
    statement = update(examples).where(examples.c.category_id == category_id, examples.c.key == key_of(url))
    connection.execute(statement.values(problem=problem.replace("\0", "")))


def forget_problems(connection: Connection, category_id: int) -> None:
    """Have the next training try the dead addresses again."""
    connection.execute(update(examples).where(examples.c.category_id == category_id).values(problem=None))


def decisions(connection: Connection, page_ids: Collection[int]) -> dict[int, dict[int, bool]]:
    """For each category, whether a person wants each of these pages. A word on a page holds for its copies too."""
    found: dict[int, dict[int, bool]] = defaultdict(dict)
    for batch in batches(page_ids):
        families = defaultdict(list)
        for page_id, original in connection.execute(select(pages.c.id, _ORIGINAL).where(pages.c.id.in_(batch))):
            families[original].append(page_id)
        query = (
            select(examples.c.category_id, examples.c.wanted, pages.c.id, _ORIGINAL)
            .join(pages, pages.c.key == examples.c.key)
            .where(or_(pages.c.id.in_(families), pages.c.copy_of.in_(families)))
            .order_by(examples.c.answer.desc(), pages.c.id)
        )
        for category_id, wanted, spoken_of, original in connection.execute(query):
            for page_id in families[original]:
                if page_id == spoken_of or page_id not in found[category_id]:
                    found[category_id][page_id] = wanted
    return found


def held_twin(connection: Connection, packed: PackedPage) -> str | None:
    """The address of a held page that has this file's bytes, or else its title and text."""
    alike = [sources.c.digest == packed.source["digest"]]
    if packed.row["words"]:
        alike.append(pages.c.digest == packed.row["digest"])
    for condition in alike:
        query = select(pages.c.url).join(sources).where(condition).order_by(pages.c.role == "example", pages.c.id)
        if url := connection.scalar(query.limit(1)):
            return str(url)
    return None


def unused_files(connection: Connection) -> list[int]:
    """The pages of example files that no category has any more."""
    query = select(pages.c.id).where(pages.c.role == "example", pages.c.key.not_in(select(examples.c.key)))
    return list(connection.scalars(query))
