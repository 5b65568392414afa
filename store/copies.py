"""Folding copies of a page into one search result. `preprocessor.likeness` decides what a copy is.

A group is an original and the served pages whose `copy_of` names it. A copy is never the original of another page.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, or_, select, update

from preprocessor.likeness import MIN_WORDS, Traits, Wording, is_near_copy, is_same_page, precedence
from preprocessor.urls import is_web, origin_of, path_of
from store.database import batches
from store.packing import canonical_key, unpack_tokens
from store.tables.pages import SERVED_ROLES, contents, pages

_CANDIDATES = 3  # of each kind, for each page
_BATCH = 100  # the tokens of a batch and of its candidates are in memory together

_Row = Row[*tuple[Any, ...]]


def release(connection: Connection, ids: Collection[int]) -> list[int]:
    """Take these pages out of their groups. Returns their old originals and copies, which are to be folded again."""
    affected: set[int] = set()
    for batch in batches(ids):
        grouped = or_(pages.c.copy_of.in_(batch), pages.c.id.in_(batch) & pages.c.copy_of.is_not(None))
        if pairs := connection.execute(select(pages.c.id, pages.c.copy_of).where(grouped)).all():
            affected.update(*pairs)
            connection.execute(update(pages).where(grouped).values(copy_of=None))
    return sorted(affected.difference(ids))


def fold(connection: Connection, ids: Collection[int]) -> set[int]:
    """Join these new or released pages to their groups. Returns every page whose index entry may have changed."""
    changed = set(ids)
    for batch in batches(sorted(changed), _BATCH):
        found = connection.execute(_candidates(), {"ids": batch})
        if pairs := [(page, other) for page, *others in found for other in dict.fromkeys(others) if other is not None]:
            changed |= _fold_pairs(connection, pairs)
    return changed


@cache
def _candidates() -> Select[*tuple[Any, ...]]:
    """For each page, a few others that may be its copies. Each is one step along an index, however many there are."""
    other = pages.alias("other")
    alike = select(other.c.id).where(
        other.c.id != pages.c.id, other.c.private == pages.c.private, other.c.role.in_(SERVED_ROLES)
    )

    def first(count: int, condition: ColumnElement[bool], *order: ColumnElement[Any]) -> list[ColumnElement[Any]]:
        ordered = alike.where(condition).order_by(*order).correlate(pages).limit(1)
        return [ordered.offset(place).scalar_subquery() for place in range(count)]

    words, slack = pages.c.words, pages.c.words // 10
    has_text = words >= MIN_WORDS
    titled = has_text & (other.c.title_key == pages.c.title_key)
    return (
        select(
            pages.c.id,
            *first(1, has_text & (other.c.digest == pages.c.digest), other.c.id),
            *first(_CANDIDATES, other.c.canonical_key == pages.c.canonical_key, other.c.id),
            *first(_CANDIDATES, titled & other.c.words.between(words, words + slack), other.c.words),
            *first(_CANDIDATES, titled & other.c.words.between(words - slack, words - 1), other.c.words.desc()),
        )
        .where(pages.c.id.in_(bindparam("ids", expanding=True)), pages.c.role.in_(SERVED_ROLES))
        .order_by(pages.c.id)
    )


def _fold_pairs(connection: Connection, pairs: list[tuple[int, int]]) -> set[int]:
    rows = _rows(connection, {page for pair in pairs for page in pair})
    rows |= _rows(connection, {row.copy_of for row in rows.values() if row.copy_of} - rows.keys())
    traits = {page: _traits(row) for page, row in rows.items()}
    above = {page: row.copy_of for page, row in rows.items() if row.copy_of in rows}

    @cache
    def wording(page: int) -> Wording:
        return Wording(unpack_tokens(rows[page].tokens))

    def original(page: int) -> int:
        while page in above:
            page = above[page]
        return page

    demoted = []
    for page, other in pairs:
        first, second = sorted((traits[original(page)], traits[original(other)]), key=precedence)
        # Near copies are compared by their originals, or a run of small changes would join pages that share nothing.
        if first.id != second.id and (
            is_same_page(traits[page], traits[other], wording) or is_near_copy(first, second, wording)
        ):
            above[second.id] = first.id
            demoted.append(second.id)
    moves = [{"old": page, "new": original(page)} for page in demoted]
    if moves:
        group = or_(pages.c.id == bindparam("old"), pages.c.copy_of == bindparam("old"))
        connection.execute(update(pages).where(group).values(copy_of=bindparam("new")), moves)
    return {page for move in moves for page in move.values()}


def _rows(connection: Connection, ids: Collection[int]) -> dict[int, _Row]:
    columns = pages.c["id", "url", "copy_of", "digest", "canonical_key", "title_key", "words"]
    query = select(*columns, contents.c.tokens).join(contents)
    return {row.id: row for batch in batches(ids) for row in connection.execute(query.where(pages.c.id.in_(batch)))}


def _traits(row: _Row) -> Traits:
    is_canonical = row.canonical_key == canonical_key(row.url)
    # Some sites name their home page as the canonical address of every page. Only its other names are believed.
    points_home = (
        is_web(row.url)
        and not path_of(row.url).startswith(("/?", "/index.", "/default."))
        and row.canonical_key == canonical_key(origin_of(row.url))
    )
    believed = is_canonical or not points_home
    return Traits(row.id, row.digest, row.title_key, row.words, row.canonical_key if believed else None, is_canonical)
