"""Number each screener's releases, and say which one each audit is of."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("screener", sa.Column("release", sa.Integer, nullable=False, server_default="1"))
    op.add_column("job", sa.Column("release", sa.Integer))
    registered = """
        SELECT count(*) FROM event
        WHERE event.action = 'registered a screener' AND event.target = {}
    """
    op.execute(f"UPDATE screener SET release = ({registered.format('screener.id')})")
    op.execute(
        f"UPDATE job SET release = ({registered.format('job.screener_id')}"
        " AND event.created_at <= job.created_at) WHERE screener_id IS NOT NULL"
    )
    # The example screener's first release was made by the first start, and is not in the log.
    unlogged = "SELECT screener_id FROM job WHERE release = 0"
    op.execute(f"UPDATE screener SET release = release + 1 WHERE release = 0 OR id IN ({unlogged})")
    op.execute(f"UPDATE job SET release = release + 1 WHERE screener_id IN ({unlogged})")
