"""People's words about an audit or an engagement, and whether a share includes them."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    job = sa.ForeignKey("job.id", ondelete="CASCADE")
    op.create_table(
        "remarks",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("job_id", sa.String, job, nullable=False, unique=True),
        sa.Column("content", sa.String, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("changed_by", sa.String, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
    )
    op.add_column(
        "share", sa.Column("with_remarks", sa.Boolean, nullable=False, server_default=sa.false())
    )
