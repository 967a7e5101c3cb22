"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "note",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("value", sa.String, nullable=False),
    )
    op.create_table(
        "attachment",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "request",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("job", sa.String, nullable=False),
        sa.Column("labels", sa.String),
        sa.Column("photos", sa.String),
        sa.Column("resumes", sa.String, nullable=False),
    )
    op.create_table(
        "comparison",
        sa.Column("job", sa.String, primary_key=True),
        sa.Column("probe", sa.String, primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("people", sa.Integer, nullable=False),
        sa.Column("facts", sa.String, nullable=False),
    )
    op.create_table(
        "trial",
        sa.Column("comparison", sa.Integer, primary_key=True),
        sa.Column("person", sa.Integer, primary_key=True),
        sa.Column("variant", sa.String, primary_key=True),
        sa.Column("request_key", sa.String, nullable=False),
        sa.Column("target", sa.Integer, nullable=False),
        sa.Column("facts", sa.String),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reply",
        sa.Column("subject", sa.String, primary_key=True),
        sa.Column("request_key", sa.String, primary_key=True),
        sa.Column("body", sa.String, nullable=False),
        sa.Column("ending", sa.String, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("input_tokens", sa.Integer),
        sa.Column("output_tokens", sa.Integer),
        sa.Column("warning", sa.String),
        sqlite_with_rowid=False,
    )
