"""The names of the categories that were taught, as against the parents that their names imply."""

from fastapi import Request

from operations.collection import Collection
from search_api.guards.access import caller_of
from search_api.service import service_of
from store import categories


def taught(collection: Collection) -> list[str]:
    with collection.database.read() as connection:
        return [category.name for category in categories.every(connection)]


def teachable(request: Request) -> list[str]:
    """The categories whose labels this caller may correct."""
    return taught(service_of(request).collection) if caller_of(request).csrf else []
