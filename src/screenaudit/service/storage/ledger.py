"""What each organisation has spent. A run is booked at its most, and corrected when it ends."""

from sqlmodel import Session, col, func, select, update

from screenaudit.service.storage.tables import JobRow, OrganisationRow, SpendingRow, now


def spent_this_month(session: Session, organisation_id: str) -> float:
    """In UTC. A run counts in the month in which it began."""
    first = now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    own = SpendingRow.organisation_id == organisation_id, SpendingRow.created_at >= first
    return session.exec(select(func.sum(SpendingRow.dollars)).where(*own)).one() or 0.0


def spent_on(session: Session, job_id: str) -> float | None:
    """None where its calls have no price."""
    query = select(func.sum(SpendingRow.dollars)).where(SpendingRow.job_id == job_id)
    return session.exec(query).one()


def book(session: Session, job: JobRow, most: float | None) -> float | None:
    """Set aside what a run may spend: `most`, or what is left of the limit. None is any amount."""
    owner = col(OrganisationRow.id) == job.organisation_id
    # It holds the row until the commit, so that two runs cannot both book the same dollars.
    session.exec(update(OrganisationRow).where(owner).values(name=OrganisationRow.name))
    if (limit := session.get_one(OrganisationRow, job.organisation_id).monthly_limit) is not None:
        left = max(0.0, limit - spent_this_month(session, job.organisation_id))
        most = left if most is None else min(most, left)
    session.add(SpendingRow(organisation_id=job.organisation_id, job_id=job.id, dollars=most or 0))
    return most


def settle(session: Session, job_id: str, total: float) -> None:
    """`total` is what all the job's runs have cost."""
    query = select(SpendingRow).where(SpendingRow.job_id == job_id)
    if runs := session.exec(query.order_by(col(SpendingRow.created_at))).all():
        runs[-1].dollars = max(0.0, total - sum(run.dollars for run in runs[:-1]))
