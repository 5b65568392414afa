from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, LargeBinary, Table, Text

from store.tables.base import Id, metadata

categories = Table(
    "categories",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),  # `science/birds` lies under `science`
    Column("method", Text, nullable=False),
    Column("model_id", Id),  # the model whose rows count; setting it is what publishes a training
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
)
