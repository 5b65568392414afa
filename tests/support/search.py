"""A collection to search, with categories set directly instead of learned."""

from sqlalchemy import insert, select, update

from operations.collection import Collection
from operations.settings import Settings
from search_api.results import SearchRequest
from search_api.searcher import Searcher
from store import models, outbox
from store.tables.categories import categories
from tests.support.pages import html, store_pages

ENGINES = ("whoosh", "tantivy")
SITE = "https://a.test/"


class Shelf:
    """Pages are known by short names, which are their paths on one site."""

    def __init__(self, folder, engine="whoosh"):
        self.collection = Collection(Settings(data=folder / "data", engine=engine))
        self.searcher = Searcher(self.collection)
        self.ids = {}

    def add(self, pages, indexed=True, **options):
        """{name or address: text or whole HTML}"""
        documents = {
            name if "://" in name else SITE + name: text if text.startswith("<!") else html("Untitled", text)
            for name, text in pages.items()
        }
        saved = store_pages(self.collection, documents, **options)
        self.ids |= {url.removeprefix(SITE): page_id for url, page_id in saved.items()}
        if indexed:
            self.collection.index.catch_up()

    def label(self, name, scores, published=True, report=None):
        """Give a category a new model whose members are {page: score}, or a list of pages."""
        scores = scores if isinstance(scores, dict) else dict.fromkeys(scores, 0.9)
        members = {self.ids[page]: score for page, score in scores.items()}
        with self.collection.database.write() as connection:
            category = connection.scalar(select(categories.c.id).where(categories.c.name == name))
            if category is None:
                counters = {column.name: 0 for column in categories.c if not (column.nullable or column.primary_key)}
                statement = insert(categories).values(counters | {"name": name, "method": "svm"})
                category = connection.scalar(statement.returning(categories.c.id))
            model = models.add(connection, category, report or {}, None)
            models.relabel(connection, model, members, members)
            outbox.add(connection, members)
            if published:
                connection.execute(update(categories).where(categories.c.id == category).values(model_id=model))
        self.collection.index.catch_up()

    def search(self, q="", **options):
        return self.searcher.search(SearchRequest(q, **options))

    def find(self, q="", **options):
        """The names of the hits, in order."""
        return names(self.search(q, **{"limit": 100} | options).hits)


def names(hits):
    return [hit.url.removeprefix(SITE) for hit in hits]


def counts(facet):
    return {each.name: each.count for each in facet}


def highlighted(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]
