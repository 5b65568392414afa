"""Models, and the URL-to-category rows that each one writes."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from store.database import batches
from store.tables.categories import categories, models, page_categories


def add(connection: Connection, category_id: int, report: dict[str, Any], arrays: bytes | None) -> int:
    statement = insert(models).values(category_id=category_id, report=report, arrays=arrays).returning(models.c.id)
    return int(connection.execute(statement).scalar_one())


def every(connection: Connection) -> dict[int, tuple[int, bool]]:
    """For each model, its category and whether it is the published one."""
    query = select(models.c.id, models.c.category_id, categories.c.model_id).join(categories)
    return {row.id: (row.category_id, row.id == row.model_id) for row in connection.execute(query)}


def arrays_of(connection: Connection, model_id: int | None) -> bytes | None:
    arrays: bytes | None = connection.scalar(select(models.c.arrays).where(models.c.id == model_id))
    return arrays


def report_of(connection: Connection, model_id: int | None) -> dict[str, Any]:
    return connection.scalar(select(models.c.report).where(models.c.id == model_id)) or {}


def relabel(connection: Connection, model_id: int, page_ids: Collection[int], members: Mapping[int, float]) -> None:
    """Of these pages, only the members are now in the model's category, with these scores."""
    for batch in batches(page_ids):
        rows = (page_categories.c.model_id == model_id) & page_categories.c.page_id.in_(batch)
        connection.execute(delete(page_categories).where(rows))
    if members:
        new = [{"model_id": model_id, "page_id": page_id, "score": score} for page_id, score in members.items()]
        connection.execute(insert(page_categories), new)


def remove_some(connection: Connection, model_id: int, limit: int = 10_000) -> bool:
    """Delete part of a model's rows, and with the last of them the model. True once it is gone."""
    own = page_categories.c.model_id == model_id
    some = select(page_categories.c.page_id).where(own).limit(limit)
    if connection.execute(delete(page_categories).where(own, page_categories.c.page_id.in_(some))).rowcount == limit:
        return False
    connection.execute(delete(models).where(models.c.id == model_id))
    return True
