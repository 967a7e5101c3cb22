"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    _table(
        "organisation",
        _required("name", unique=True),
        _required("regulator", sa.Boolean),
    )
    _table(
        "account",
        _owner(),
        _required("email", unique=True),
        _required("role"),
        _required("active", sa.Boolean),
        _required("password_hash"),
    )
    _table(
        "token",
        _required("user_id", sa.String, sa.ForeignKey("account.id"), index=True),
        _required("secret_hash", unique=True),
        _required("name"),
        _required("role"),
        _required("is_session", sa.Boolean),
        _required("expires_at", sa.DateTime),
    )
    _table("attempt", _required("email_hash", index=True), _required("address", index=True))
    _table(
        "event",
        _owner(),
        _required("actor"),
        _required("action"),
        sa.Column("target", sa.String),
        _required("detail"),
        sa.Column("address", sa.String),
    )
    _table(
        "screener",
        _owner(),
        _required("name"),
        _required("description"),
        _required("kind"),
        _required("spec_file"),
        _required("retired", sa.Boolean),
        sa.UniqueConstraint("organisation_id", "name"),
    )
    _table(
        "upload",
        _owner(),
        _required("name"),
        _required("size", sa.BigInteger),
        _required("sha256"),
        _required("created_by"),
    )
    _table(
        "job",
        _owner(),
        _required("kind"),
        _required("title"),
        _required("created_by"),
        _required("request"),
        sa.Column("idempotency_key", sa.String),
        sa.Column("screener_id", sa.String, sa.ForeignKey("screener.id"), index=True),
        sa.Column("upload_id", sa.String, sa.ForeignKey("upload.id", ondelete="SET NULL")),
        _required("state"),
        sa.Column("progress", sa.String),
        sa.Column("error", sa.String),
        sa.Column("outcome", sa.String),
        _required("files"),
        sa.Column("finished_at", sa.DateTime),
        sa.UniqueConstraint("organisation_id", "idempotency_key"),
    )
    _table(
        "compared",
        _required("comparison_id", sa.String, sa.ForeignKey("job.id", ondelete="CASCADE")),
        _required("audit_id", sa.String, sa.ForeignKey("job.id"), index=True),
    )
    _table(
        "share",
        _required("audit_id", sa.String, sa.ForeignKey("job.id", ondelete="CASCADE")),
        _required("regulator_id", sa.String, sa.ForeignKey("organisation.id"), index=True),
        _required("created_by"),
        sa.UniqueConstraint("audit_id", "regulator_id"),
    )


def _table(name: str, *parts: Any) -> None:
    key = sa.Column("id", sa.String, primary_key=True)
    op.create_table(name, key, _required("created_at", sa.DateTime), *parts)


def _owner() -> sa.Column[Any]:
    return _required("organisation_id", sa.String, sa.ForeignKey("organisation.id"), index=True)


def _required(name: str, kind: Any = sa.String, *more: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, **options)
