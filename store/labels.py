"""Reading the URL-to-category rows that are published."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, select

from preprocessor.errors import NotFound
from store.database import batches
from store.tables.categories import categories, page_categories


def tidy(name: str) -> str:
    """A category's name as it is stored, however it was spaced and its accents were typed."""
    parts = unicodedata.normalize("NFC", name).strip().strip("/").split("/")
    return "/".join(" ".join(part.split()) for part in parts)


def fold(name: str) -> str:
    """A typed name, to compare with the `casefold` of stored ones."""
    return tidy(name).casefold()


def models_by_name(connection: Connection) -> dict[str, list[int]]:
    """For each category, and each parent that a name implies, the published models of it and all below it."""
    found: dict[str, list[int]] = {}
    for name, model_id in connection.execute(select(categories.c.name, categories.c.model_id)):
        parts = name.split("/")
        for depth in range(1, len(parts) + 1):
            found.setdefault("/".join(parts[:depth]), []).extend([model_id] if model_id else [])
    return dict(sorted(found.items()))


def models_under(known: dict[str, list[int]], name: str) -> list[int]:
    """The models that a filter on this name, typed in any letter case, stands for."""
    wanted = fold(name)
    for candidate, model_ids in known.items():
        if candidate.casefold() == wanted:
            return model_ids
    names = ", ".join(list(known)[:20]) or "none yet"
    raise NotFound(f"There is no category {name[:100]!r} (categories: {names})")


def of_pages(connection: Connection, page_ids: Iterable[int]) -> dict[int, list[tuple[str, float]]]:
    """Each page's categories and their scores, the surest first."""
    found = defaultdict(list)
    query = (
        select(page_categories.c.page_id, categories.c.name, page_categories.c.score)
        .join(categories, categories.c.model_id == page_categories.c.model_id)
        .order_by(page_categories.c.score.desc(), categories.c.name)
    )
    for batch in batches(page_ids):
        for page_id, name, score in connection.execute(query.where(page_categories.c.page_id.in_(batch))):
            found[page_id].append((name, score))
    return found
