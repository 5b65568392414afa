"""Folding copies of a page into one search result."""

from collections.abc import Collection

from sqlalchemy import Connection


def release(connection: Connection, ids: Collection[int]) -> list[int]:
    return []


def fold(connection: Connection, ids: Collection[int]) -> set[int]:
    return set(ids)
