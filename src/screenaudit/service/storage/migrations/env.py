"""Run by Alembic, on the connection that the service hands it."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    version_table="service_version",
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
