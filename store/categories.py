"""Category rows."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, select, update

from preprocessor.errors import NotFound
from store.labels import fold
from store.pages import SERVED
from store.tables.categories import categories, page_categories
from store.tables.pages import pages

Method = Literal["svm", "rules", "both"]


@dataclass(frozen=True, slots=True)
class Category:
    id: int
    name: str
    method: Method
    model_id: int | None
    revision: int
    trained_revision: int
    trained_pages: int
    tried_revision: int
    tried_pages: int


def add(connection: Connection, name: str, method: Method) -> Category:
    counters = dict.fromkeys(("revision", "trained_revision", "trained_pages", "tried_revision", "tried_pages"), 0)
    statement = insert(categories).values(name=name, method=method, **counters).returning(*categories.c)
    return Category(*connection.execute(statement).one())


def every(connection: Connection) -> list[Category]:
    return sorted((Category(*row) for row in connection.execute(select(categories))), key=lambda found: found.name)


def get(connection: Connection, category_id: int) -> Category | None:
    row = connection.execute(select(categories).where(categories.c.id == category_id)).first()
    return Category(*row) if row else None


def find(connection: Connection, name: str) -> Category | None:
    """The category of this name, typed in any letter case."""
    wanted = fold(name)
    return next((category for category in every(connection) if category.name.casefold() == wanted), None)


def named(connection: Connection, name: str) -> Category:
    if category := find(connection, name):
        return category
    names = ", ".join(category.name for category in every(connection)[:20]) or "none yet"
    raise NotFound(f"There is no category {name[:100]!r} (categories: {names})")


def change(connection: Connection, category_id: int, **values: object) -> None:
    connection.execute(update(categories).where(categories.c.id == category_id).values(values))


def revise(connection: Connection, category_id: int) -> None:
    """Note that the published model no longer reflects what the user said."""
    change(connection, category_id, revision=categories.c.revision + 1)


def remove(connection: Connection, category_id: int) -> None:
    """The index may keep the tags of its models: no filter names them again, since ids are never reused."""
    connection.execute(delete(categories).where(categories.c.id == category_id))


def size(connection: Connection, category: Category) -> int:
    """How many search results the category holds."""
    query = select(func.count()).select_from(page_categories.join(pages))
    members = page_categories.c.model_id == category.model_id
    return connection.execute(query.where(members, SERVED, pages.c.copy_of.is_(None))).scalar_one()
