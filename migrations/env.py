"""Run by Alembic, inside the transaction that `migrations.upgrade` holds."""

from alembic import context

from store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
