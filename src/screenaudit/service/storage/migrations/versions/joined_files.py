"""An audit of an export can have a second file."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("job", sa.Column("join_upload_id", sa.String))
