"""Resumes move into compressed blocks, and a request may have more than one reply."""

import sqlalchemy as sa
from alembic import op

from screenaudit.evidence.blocks import packed

revision = "2"
down_revision = "1"

KEY = sa.String().with_variant(sa.String(collation="C"), "postgresql")
COUNT = sa.Integer().with_variant(sa.BigInteger(), "postgresql")


def upgrade() -> None:
    _pack_resumes()
    op.create_table(
        "earlier_reply",
        sa.Column("subject", KEY, primary_key=True),
        sa.Column("request_key", KEY, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *_reply_columns(),
    )
    op.create_table(
        "repeat",
        sa.Column("request_key", KEY, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *_reply_columns(),
    )


def _pack_resumes() -> None:
    blocks = op.create_table(
        "block",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    requests = op.create_table(
        "packed_request",
        sa.Column("key", KEY, primary_key=True),
        sa.Column("job", sa.String, nullable=False),
        sa.Column("labels", sa.String),
        sa.Column("photos", sa.String),
        sa.Column("block", sa.Integer, nullable=False),
        sa.Column("line", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    connection, names = op.get_bind(), requests.columns.keys()
    query = sa.text("SELECT key, job, labels, photos, resumes FROM request ORDER BY rowid")
    with connection.execute(query, execution_options={"yield_per": 500}) as rows:
        entries = ((row[:-1], row[-1].encode()) for row in rows)
        for number, (owners, content) in enumerate(packed(entries)):
            connection.execute(blocks.insert(), {"number": number, "content": content})
            placed = [(*owner, number, line) for line, owner in enumerate(owners)]
            connection.execute(
                requests.insert(), [dict(zip(names, r, strict=True)) for r in placed]
            )
    op.drop_table("request")
    op.rename_table("packed_request", "request")


def _reply_columns() -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("body", sa.String, nullable=False),
        sa.Column("ending", sa.String, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("input_tokens", COUNT),
        sa.Column("output_tokens", COUNT),
        sa.Column("warning", sa.String),
    ]
