from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from store.tables.base import Id, metadata

categories = Table(
    "categories",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),  # `science/birds` lies under `science`
    Column("method", Text, nullable=False),
    Column("model_id", Id),  # the model whose rows count; setting it is what publishes a training
    Column("revision", Integer, nullable=False),  # counts changes of the examples, answers and method
    # The revision and the number of pages that the published model saw, and that the last attempt saw.
    Column("trained_revision", Integer, nullable=False),
    Column("trained_pages", BigInteger, nullable=False),
    Column("tried_revision", Integer, nullable=False),
    Column("tried_pages", BigInteger, nullable=False),
    sqlite_autoincrement=True,
)

# What a person said about an address: an example, or an answer to a question.
examples = Table(
    "examples",
    metadata,
    Column("category_id", Id, ForeignKey("categories.id", ondelete="CASCADE"), primary_key=True),
    Column("key", BigInteger, primary_key=True, index=True),  # pages.key, once the page is held
    Column("url", Text, nullable=False),
    Column("wanted", Boolean, nullable=False),
    Column("answer", Boolean, nullable=False),
    Column("problem", Text),  # why the address could not be fetched
)

models = Table(
    "models",
    metadata,
    Column("id", Id, primary_key=True),
    Column("category_id", Id, ForeignKey("categories.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("report", JSON, nullable=False),
    Column("arrays", LargeBinary),  # none while there is too little to learn from
    sqlite_autoincrement=True,
)

# The URL-to-category rows: one for each page that a model puts in its category.
page_categories = Table(
    "page_categories",
    metadata,
    Column("model_id", Id, ForeignKey("models.id", ondelete="CASCADE"), primary_key=True),
    Column("page_id", Id, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("score", Double, nullable=False),
    Index(None, "model_id", "score", "page_id"),
)
