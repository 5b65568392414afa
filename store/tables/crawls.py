from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from store.tables.base import Id, metadata

# A frontier's owner. Jobs that are the same command but for their budgets go on with the same one.
crawls = Table(
    "crawls",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", BigInteger, nullable=False, unique=True),
    Column("moved_seeds", JSON, nullable=False),  # where seeds redirected to, which widens the scope
)

# Every address that a crawl has seen, and what became of it.
frontier = Table(
    "frontier",
    metadata,
    Column("id", Id, primary_key=True),
    Column("crawl_id", Id, nullable=False),
    Column("key", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("site", Text, nullable=False),
    Column("state", Text, nullable=False),  # see store.frontier.State
    Column("detail", Text),
    Column("rank", Double, nullable=False),  # the lowest goes first
    Column("reasons", LargeBinary),  # for the rank, in a focused crawl; see crawler.focus.reasons
    Column("depth", Integer, nullable=False),  # links from a seed
    Column("hops", Integer, nullable=False),  # redirects and sitemaps since the last link
    Column("listing", Boolean, nullable=False),  # announced as a sitemap
    Column("attempts", Integer, nullable=False),
    Column("parent_key", BigInteger),
    Column("job_id", Id, nullable=False),  # the job that last changed the state
    Column("lease_id", Id),
    Index(None, "key", "crawl_id", unique=True),
    Index(None, "crawl_id", "state", "site", "rank", "id"),
)

# A site's standing in one crawl, so that choosing sites never scans the frontier.
crawl_sites = Table(
    "crawl_sites",
    metadata,
    Column("crawl_id", Id, primary_key=True),
    Column("site", Text, primary_key=True),
    Column("fetched", Integer, nullable=False, server_default="0"),  # by the latest job
    Column("head", Double),  # the lowest queued rank
    Column("turn", Double),  # the lowest goes first; none when the site has no more to give
    Column("failures", Integer, nullable=False, server_default="0"),  # in a row
    Column("trouble", Text),
    Index(None, "crawl_id", "turn"),
)

# Politeness across all jobs and processes: only the holder of a site's lease sends it requests.
sites = Table(
    "sites",
    metadata,
    Column("site", Text, primary_key=True),
    Column("lease_id", Id, ForeignKey("leases.id", ondelete="SET NULL"), index=True),
    Column("last_at", Double, server_default="0"),  # the last request; none while leased, and so after a crash
    Column("next_at", Double, nullable=False, server_default="0"),
    Column("wanted_by", Id, nullable=False, server_default="0"),  # another job, which has the next turn
    Column("wanted_until", Double, nullable=False, server_default="0"),
)

# A page from a crawl with --only-matching is searchable while it is in one of these categories.
conditions = Table(
    "conditions",
    metadata,
    Column("page_id", Id, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True),
    Column("category_id", Id, ForeignKey("categories.id", ondelete="CASCADE"), primary_key=True),
)
