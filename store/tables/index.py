from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from store.tables.base import Id, metadata

indexes = Table(
    "indexes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),  # random, so that the files of another database's index are never taken
    Column("engine", Text, nullable=False),
    Column("format", Integer, nullable=False),
    Column("state", Text, nullable=False),  # live or building
    Column("complete", Boolean, nullable=False),  # it has taken in the pages that were stored before it
    Column("commits", BigInteger, nullable=False),  # tells readers when to look again
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="SET NULL")),  # the job that builds it
    sqlite_autoincrement=True,
)

# One row for each change that an index has yet to follow. The page may be gone.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Id, primary_key=True),
    Column("index_id", Id, ForeignKey("indexes.id", ondelete="CASCADE"), nullable=False),
    Column("page_id", Id, nullable=False),
    Index(None, "index_id", "id"),
    sqlite_autoincrement=True,
)

# What other pages' links say about a page.
citations = Table(
    "citations",
    metadata,
    Column("page_id", Id, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("authority", Double, nullable=False),  # from 0 to 1
    Column("anchors", Text, nullable=False),  # the stems of the commonest anchor texts, one text a line
    Column("new_words", Text, nullable=False),  # their words that the page lacks; only these need indexing
)

thesaurus = Table(
    "thesaurus",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),  # a word or phrase, stemmed and hashed
    Column("term", Text, primary_key=True),  # its tokens
    Column("related", Text, primary_key=True),
    Column("relation", Text, nullable=False),  # synonym, broader or narrower
    Column("position", Integer, nullable=False),  # in the source, where the likeliest come first
)
