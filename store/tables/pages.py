from sqlalchemy import BigInteger, Boolean, Column, Date, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from store.tables.base import Id, metadata

SERVED_ROLES = ("page", "matching")  # those that search, export and the counts may show

pages = Table(
    "pages",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", BigInteger, nullable=False, unique=True),  # the address, hashed: a B-tree key has a size limit
    Column("url", Text, nullable=False),
    Column("site", Text, nullable=False, index=True),
    Column("title", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("published", Date),
    Column("role", Text, nullable=False),  # see store.pages.Role
    Column("private", Boolean, nullable=False),  # fetched with a login: for operators only
    Column("version", Integer, nullable=False),  # counts changes of content
    Column("added_at", Double, nullable=False),
    Column("fetched_at", Double, nullable=False),
    # Copies fold into one search result: only the page that is no copy goes into the index.
    Column("copy_of", Id, ForeignKey("pages.id", ondelete="SET NULL"), index=True),
    Column("digest", BigInteger, nullable=False, index=True),  # of the title and the main text
    Column("canonical_key", BigInteger, nullable=False, index=True),
    Column("title_key", BigInteger, nullable=False),
    Column("words", Integer, nullable=False),
    Index(None, "title_key", "words"),
    sqlite_autoincrement=True,  # an id that the index or a client has seen never comes to mean another page
)

# Compressed; store.packing has the formats.
contents = Table(
    "contents",
    metadata,
    Column("page_id", Id, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("analyser", Integer, nullable=False),
    Column("text", LargeBinary, nullable=False),
    Column("tokens", LargeBinary, nullable=False),
    Column("links", LargeBinary, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("page_id", Id, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("digest", BigInteger, nullable=False, index=True),  # of the body
    Column("headers", LargeBinary, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# Addresses and sites that are kept out of the collection.
forgotten = Table(
    "forgotten",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("target", Text, nullable=False),
)
