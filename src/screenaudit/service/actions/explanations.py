"""Explaining a finished audit. That audit never changes, so the answer is a further one."""

from typing import Any

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import own_audit, require
from screenaudit.service.actions.audits import get_audit, screener_in_use
from screenaudit.service.context import Actor
from screenaudit.service.views import Audit
from screenaudit.service.work.explaining import Explanation

ENDING = ", explained"


def explain_audit(actor: Actor, audit_id: str, key: str | None = None) -> Audit:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)

    def check() -> dict[str, Any]:
        jobs.require_done(audit)
        if audit.kind == "screener" and audit.screener_id:
            with actor.service.database.session() as session:
                screener_in_use(session, actor, audit.screener_id)
        title = audit.title.removesuffix(ENDING) + ENDING
        return {"title": title, "screener_id": audit.screener_id, "upload_id": audit.upload_id}

    job = jobs.submit(actor, audit.kind, Explanation(explains=audit.id), key, check)
    return get_audit(actor, job.id)
