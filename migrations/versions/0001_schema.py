"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "categories",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("model_id", Id, nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("trained_revision", sa.Integer(), nullable=False),
        sa.Column("trained_pages", sa.BigInteger(), nullable=False),
        sa.Column("tried_revision", sa.Integer(), nullable=False),
        sa.Column("tried_pages", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_categories")),
        sa.UniqueConstraint("name", name=op.f("uq_categories_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "crawl_sites",
        sa.Column("crawl_id", Id, nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("fetched", sa.Integer(), server_default="0", nullable=False),
        sa.Column("head", sa.Double(), nullable=True),
        sa.Column("turn", sa.Double(), nullable=True),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("trouble", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("crawl_id", "site", name=op.f("pk_crawl_sites")),
    )
    op.create_index(op.f("ix_crawl_sites_crawl_id_turn"), "crawl_sites", ["crawl_id", "turn"], unique=False)
    op.create_table(
        "crawls",
        sa.Column("id", Id, nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("moved_seeds", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_crawls")),
        sa.UniqueConstraint("key", name=op.f("uq_crawls_key")),
    )
    op.create_table(
        "forgotten",
        sa.Column("key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_forgotten")),
    )
    op.create_table(
        "frontier",
        sa.Column("id", Id, nullable=False),
        sa.Column("crawl_id", Id, nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.Column("rank", sa.Double(), nullable=False),
        sa.Column("reasons", sa.LargeBinary(), nullable=True),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("hops", sa.Integer(), nullable=False),
        sa.Column("listing", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("parent_key", sa.BigInteger(), nullable=True),
        sa.Column("job_id", Id, nullable=False),
        sa.Column("lease_id", Id, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_frontier")),
    )
    op.create_index(
        op.f("ix_frontier_crawl_id_state_site_rank_id"),
        "frontier",
        ["crawl_id", "state", "site", "rank", "id"],
        unique=False,
    )
    op.create_index(op.f("ix_frontier_key_crawl_id"), "frontier", ["key", "crawl_id"], unique=True)
    op.create_table(
        "jobs",
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("progress", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=True),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_jobs")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_jobs_key"), "jobs", ["key"], unique=False)
    op.create_index(op.f("ix_jobs_state"), "jobs", ["state"], unique=False)
    op.create_table(
        "pages",
        sa.Column("id", Id, nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("published", sa.Date(), nullable=True),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.Column("fetched_at", sa.Double(), nullable=False),
        sa.Column("copy_of", Id, nullable=True),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("canonical_key", sa.BigInteger(), nullable=False),
        sa.Column("title_key", sa.BigInteger(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["copy_of"], ["pages.id"], name=op.f("fk_pages_copy_of"), ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pages")),
        sa.UniqueConstraint("key", name=op.f("uq_pages_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_pages_canonical_key"), "pages", ["canonical_key"], unique=False)
    op.create_index(op.f("ix_pages_copy_of"), "pages", ["copy_of"], unique=False)
    op.create_index(op.f("ix_pages_digest"), "pages", ["digest"], unique=False)
    op.create_index(op.f("ix_pages_site"), "pages", ["site"], unique=False)
    op.create_index(op.f("ix_pages_title_key_words"), "pages", ["title_key", "words"], unique=False)
    op.create_table(
        "thesaurus",
        sa.Column("key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("term", sa.Text(), nullable=False),
        sa.Column("related", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("key", "term", "related", name=op.f("pk_thesaurus")),
    )
    op.create_table(
        "citations",
        sa.Column("page_id", Id, autoincrement=False, nullable=False),
        sa.Column("authority", sa.Double(), nullable=False),
        sa.Column("anchors", sa.Text(), nullable=False),
        sa.Column("new_words", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_citations_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_citations")),
    )
    op.create_table(
        "conditions",
        sa.Column("page_id", Id, nullable=False),
        sa.Column("category_id", Id, nullable=False),
        sa.ForeignKeyConstraint(
            ["category_id"], ["categories.id"], name=op.f("fk_conditions_category_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_conditions_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", "category_id", name=op.f("pk_conditions")),
    )
    op.create_table(
        "contents",
        sa.Column("page_id", Id, autoincrement=False, nullable=False),
        sa.Column("analyser", sa.Integer(), nullable=False),
        sa.Column("text", sa.LargeBinary(), nullable=False),
        sa.Column("tokens", sa.LargeBinary(), nullable=False),
        sa.Column("links", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_contents_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_contents")),
    )
    op.create_table(
        "examples",
        sa.Column("category_id", Id, nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("wanted", sa.Boolean(), nullable=False),
        sa.Column("answer", sa.Boolean(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["category_id"], ["categories.id"], name=op.f("fk_examples_category_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("category_id", "key", name=op.f("pk_examples")),
    )
    op.create_index(op.f("ix_examples_key"), "examples", ["key"], unique=False)
    op.create_table(
        "indexes",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("engine", sa.Text(), nullable=False),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("complete", sa.Boolean(), nullable=False),
        sa.Column("commits", sa.BigInteger(), nullable=False),
        sa.Column("job_id", Id, nullable=True),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_indexes_job_id"), ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_indexes")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "leases",
        sa.Column("id", Id, nullable=False),
        sa.Column("job_id", Id, nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_leases_job_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_leases")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "models",
        sa.Column("id", Id, nullable=False),
        sa.Column("category_id", Id, nullable=False),
        sa.Column("report", sa.JSON(), nullable=False),
        sa.Column("arrays", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["category_id"], ["categories.id"], name=op.f("fk_models_category_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_models")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_models_category_id"), "models", ["category_id"], unique=False)
    op.create_table(
        "sources",
        sa.Column("page_id", Id, autoincrement=False, nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("headers", sa.LargeBinary(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_sources_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_sources")),
    )
    op.create_index(op.f("ix_sources_digest"), "sources", ["digest"], unique=False)
    op.create_table(
        "specs",
        sa.Column("job_id", Id, autoincrement=False, nullable=False),
        sa.Column("spec", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_specs_job_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", name=op.f("pk_specs")),
    )
    op.create_table(
        "outbox",
        sa.Column("id", Id, nullable=False),
        sa.Column("index_id", Id, nullable=False),
        sa.Column("page_id", Id, nullable=False),
        sa.ForeignKeyConstraint(["index_id"], ["indexes.id"], name=op.f("fk_outbox_index_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outbox")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_outbox_index_id_id"), "outbox", ["index_id", "id"], unique=False)
    op.create_table(
        "page_categories",
        sa.Column("model_id", Id, nullable=False),
        sa.Column("page_id", Id, nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["model_id"], ["models.id"], name=op.f("fk_page_categories_model_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_page_categories_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("model_id", "page_id", name=op.f("pk_page_categories")),
    )
    op.create_index(op.f("ix_page_categories_page_id"), "page_categories", ["page_id"], unique=False)
    op.create_table(
        "sites",
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("lease_id", Id, nullable=True),
        sa.Column("last_at", sa.Double(), server_default="0", nullable=True),
        sa.Column("next_at", sa.Double(), server_default="0", nullable=False),
        sa.Column("wanted_by", Id, server_default="0", nullable=False),
        sa.Column("wanted_until", sa.Double(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["lease_id"], ["leases.id"], name=op.f("fk_sites_lease_id"), ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("site", name=op.f("pk_sites")),
    )
    op.create_index(op.f("ix_sites_lease_id"), "sites", ["lease_id"], unique=False)
