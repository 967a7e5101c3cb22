"""Explaining a finished audit. That audit never changes, so the answer is a further one."""

from typing import Any

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import own_audit, require
from screenaudit.service.actions.audits import get_audit, in_use
from screenaudit.service.context import Actor
from screenaudit.service.refusals import Conflict
from screenaudit.service.views import Audit
from screenaudit.service.work.explaining import Explanation

ENDING = ", explained"


def explain_audit(actor: Actor, audit_id: str, key: str | None = None) -> Audit:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)

    def check() -> dict[str, Any]:
        jobs.require_done(audit)
        if audit.kind == "round":
            raise Conflict("Explaining calls the screener, which a round of uploads cannot do.")
        if audit.kind == "screener" and audit.changed_at:
            raise Conflict("The screener has changed since. Test it again, and explain that audit.")
        if audit.kind == "screener" and audit.screener_id:
            with actor.service.database.session() as session:
                if in_use(session, actor, audit.screener_id).kind == "interviewer":
                    raise Conflict("Only a scorer or a ranker can be explained.")
        title = audit.title.removesuffix(ENDING) + ENDING
        kept = ("screener_id", "release", "changed_at", "upload_id", "join_upload_id")
        return {"title": title, **{name: getattr(audit, name) for name in kept}}

    job = jobs.submit(actor, audit.kind, Explanation(explains=audit.id), key, check)
    return get_audit(actor, job.id)
