"""An index that gives a category's surest pages without reading all of its rows."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index("ix_page_categories_model_id_score_page_id", "page_categories", ["model_id", "score", "page_id"])
