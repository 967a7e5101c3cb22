"""Listing, opening and deleting the jobs that only the organisation which started them can see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import (
    find,
    is_own,
    is_visible_audit,
    newest,
    paged,
    require,
)
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, Paging
from screenaudit.service.storage.tables import ComparedRow, JobRow
from screenaudit.service.views import Page


@dataclass(frozen=True)
class Shelf(Generic[jobs.View]):
    """Those of one kind: comparisons, engagements or verifications."""

    kind: str
    view: Callable[[Session, Actor, JobRow], jobs.View]

    def page(self, actor: Actor, paging: Paging = FIRST_PAGE) -> Page[jobs.View]:
        query = newest(JobRow, self._holds(actor))
        with actor.service.database.session() as session:
            return paged(session, query, paging, lambda job: self.view(session, actor, job))

    def get(self, actor: Actor, job_id: str) -> jobs.View:
        with actor.service.database.session() as session:
            return self.view(session, actor, self.row(session, actor, job_id))

    def delete(self, actor: Actor, job_id: str) -> None:
        """With its files and its own remarks. One that is running is stopped."""
        require(actor, "auditor")
        with actor.service.database.erasing() as session:
            removed = jobs.remove(session, actor, [self.row(session, actor, job_id)])
            jobs.erase(actor.service.settings, removed)

    def row(self, session: Session, actor: Actor, job_id: str) -> JobRow:
        return find(session, JobRow, job_id, self.kind, self._holds(actor))

    def _holds(self, actor: Actor) -> ColumnElement[bool]:
        # Revoking a share deletes its comparisons, but misses one that is being submitted.
        audits = select(JobRow.id).where(is_visible_audit(actor)).correlate(None)
        barred = select(ComparedRow.comparison_id).where(col(ComparedRow.audit_id).not_in(audits))
        is_of_kind = col(JobRow.kind) == self.kind
        return is_own(actor, JobRow) & is_of_kind & col(JobRow.id).not_in(barred)
