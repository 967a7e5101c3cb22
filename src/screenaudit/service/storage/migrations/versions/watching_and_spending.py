"""Watches on screeners, and each organisation's spending."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("organisation", sa.Column("monthly_limit", sa.Float))
    op.add_column("job", sa.Column("changed_at", sa.DateTime))
    _owned_table(
        "watch",
        sa.Column(
            "screener_id", sa.String, sa.ForeignKey("screener.id"), nullable=False, unique=True
        ),
        sa.Column("every_days", sa.Integer, nullable=False),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("next_at", sa.DateTime, nullable=False),
    )
    _owned_table(
        "spending",
        sa.Column("job_id", sa.String, nullable=False, index=True),
        sa.Column("dollars", sa.Float, nullable=False),
    )


def _owned_table(name: str, *columns: Any) -> None:
    owner = sa.ForeignKey("organisation.id")
    op.create_table(
        name,
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("organisation_id", sa.String, owner, nullable=False, index=True),
        *columns,
    )
