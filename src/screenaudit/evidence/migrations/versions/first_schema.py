"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

# PostgreSQL is made to agree with SQLite: keys sort by their bytes, on which the evidence hash
# depends, counts have 64 bits, and requests are numbered as they come.
KEY = sa.String().with_variant(sa.String(collation="C"), "postgresql")
COUNT = sa.Integer().with_variant(sa.BigInteger(), "postgresql")


def upgrade() -> None:
    op.create_table(
        "note",
        sa.Column("name", KEY, primary_key=True),
        sa.Column("value", sa.String, nullable=False),
    )
    op.create_table(
        "attachment",
        sa.Column("digest", KEY, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "request",
        sa.Column("key", KEY, primary_key=True),
        sa.Column("job", sa.String, nullable=False),
        sa.Column("labels", sa.String),
        sa.Column("photos", sa.String),
        sa.Column("resumes", sa.String, nullable=False),
    )
    if op.get_context().dialect.name == "postgresql":
        op.add_column("request", sa.Column("rowid", sa.BigInteger, sa.Identity()))
    op.create_table(
        "comparison",
        sa.Column("job", KEY, primary_key=True),
        sa.Column("probe", KEY, primary_key=True),
        sa.Column("name", KEY, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("people", sa.Integer, nullable=False),
        sa.Column("facts", sa.String, nullable=False),
    )
    op.create_table(
        "trial",
        sa.Column("comparison", sa.Integer, primary_key=True),
        sa.Column("person", sa.Integer, primary_key=True),
        sa.Column("variant", KEY, primary_key=True),
        sa.Column("request_key", KEY, nullable=False),
        sa.Column("target", sa.Integer, nullable=False),
        sa.Column("facts", sa.String),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reply",
        sa.Column("subject", KEY, primary_key=True),
        sa.Column("request_key", KEY, primary_key=True),
        sa.Column("body", sa.String, nullable=False),
        sa.Column("ending", sa.String, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("input_tokens", COUNT),
        sa.Column("output_tokens", COUNT),
        sa.Column("warning", sa.String),
        sqlite_with_rowid=False,
    )
