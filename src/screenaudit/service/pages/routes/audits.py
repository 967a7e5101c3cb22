"""Following an audit, reading it, and sharing or deleting it."""

from functools import partial

from fastapi import APIRouter, Request, Response

from screenaudit.probes.registry import PROBES
from screenaudit.report.documents.frame import Frame
from screenaudit.report.parts.expiry import audit_notice
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.results.model import Finding
from screenaudit.service.actions import (
    audits,
    explanations,
    findings,
    rounds,
    screeners,
    shares,
    uploads,
)
from screenaudit.service.actions.access import require
from screenaudit.service.api.common import attachment
from screenaudit.service.context import Actor
from screenaudit.service.inputs import WHOLE_LIST, NewShare
from screenaudit.service.pages import drawing, remarks_form
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, in_place, show
from screenaudit.service.signing_in import PageActor
from screenaudit.service.views import Audit, MatchedSet, Version

router = APIRouter()


@router.get("/")
def list_audits(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    return show(request, actor, "audits", audits=audits.list_audits(actor, paging(page)))


@router.get("/new")
def new_audit(request: Request, actor: PageActor) -> Response:
    most = uploads.allowed_bytes(actor)
    in_use = [
        each for each in screeners.list_screeners(actor, WHOLE_LIST).items if not each.retired
    ]
    return show(request, actor, "new", screeners=in_use, most_bytes=most)


@router.get("/audits/{audit_id}")
def audit(request: Request, actor: PageActor, audit_id: str) -> Response:
    return _audit_page(request, actor, Form(), audit_id)


@router.post("/audits/{audit_id}/remarks")
def remark_on_audit(request: Request, actor: PageActor, form: Posted, audit_id: str) -> Response:
    require(actor, "auditor")
    saved = findings.get_remarks(actor, audits.get_own_audit(actor, audit_id).id)
    with form.checked():
        place = remarks_form.save_form(saved, form, partial(findings.save_remarks, actor, audit_id))
        return go_to(f"/audits/{audit_id}#{place}")
    return _audit_page(request, actor, form, audit_id)


def _audit_page(request: Request, actor: Actor, form: Form, audit_id: str) -> Response:
    found = audits.get_audit(actor, audit_id)
    if found.state != "done":
        return _unfinished_page(request, actor, form, found)
    results, saved = findings.get_results(actor, audit_id), findings.get_remarks(actor, audit_id)
    frame = Frame(
        kind="Fairness audit",
        title=found.title,
        date=results.date,
        version=results.version,
        presentation=results.presentation,
        remarks=saved,
        notice=audit_notice(found.expired),
    )
    shared = [] if found.shared_by else shares.list_shares(actor, audit_id, WHOLE_LIST).items
    may_share = actor.can("admin") and not found.shared_by
    regulators = shares.list_regulators(actor, WHOLE_LIST).items if may_share else []

    def section_url(name: str) -> str:
        return "#findings" if name == "findings" else f"/audits/{found.id}/report#section-{name}"

    variables = drawing.first_page(found.id, results) | {
        "audit": found,
        "results": results,
        "frame": frame,
        "section_url": section_url,
        "remarks": saved,
        "draft": partial(remarks_form.draft, saved, form),
        "shares": shared,
        "regulators": [r for r in regulators if r not in [share.regulator for share in shared]],
    }
    return show(request, actor, "audit", form, **variables)


@router.get("/audits/{audit_id}/report")
def whole_report(actor: PageActor, audit_id: str) -> Response:
    return in_place(findings.download(actor, audit_id, "report.html"))


@router.get("/audits/{audit_id}/files/{name}")
def audit_file(actor: PageActor, audit_id: str, name: str) -> Response:
    return attachment(findings.download(actor, audit_id, name))


@router.get("/audits/{audit_id}/findings/{number}")
def matched_resumes(
    request: Request,
    actor: PageActor,
    audit_id: str,
    number: int,
    page: PageNumber = 1,
    left: str = "",
    right: str = "",
) -> Response:
    sets = findings.list_matched(actor, audit_id, number, paging(page, 1))
    results = findings.get_results(actor, audit_id)
    finding = results.findings[number - 1]
    return show(
        request,
        actor,
        "matched",
        audit=audits.get_audit(actor, audit_id),
        finding=finding,
        interviews=is_interviewer(results),
        printed_number=drawing.printed_number(results, number),
        sets=sets,
        pair=_pair(sets.items[0], finding, (left, right)) if sets.items else None,
    )


@router.post("/audits/{audit_id}/cancel")
def cancel(actor: PageActor, _: Posted, audit_id: str) -> Response:
    return go_to(f"/audits/{audits.cancel_audit(actor, audit_id).id}")


@router.post("/audits/{audit_id}/resume")
def resume(actor: PageActor, _: Posted, audit_id: str) -> Response:
    return go_to(f"/audits/{audits.resume_audit(actor, audit_id).id}")


@router.post("/audits/{audit_id}/explain")
def explain(actor: PageActor, _: Posted, audit_id: str) -> Response:
    return go_to(f"/audits/{explanations.explain_audit(actor, audit_id).id}")


@router.get("/audits/{audit_id}/round")
def round_file(actor: PageActor, audit_id: str) -> Response:
    return attachment(rounds.download_round(actor, audit_id))


@router.post("/audits/{audit_id}/scores")
def upload_scores(request: Request, actor: PageActor, form: Posted, audit_id: str) -> Response:
    require(actor, "auditor")
    found = audits.get_own_audit(actor, audit_id)
    with form.checked():
        rounds.add_scores(
            actor, found.id, form.file("file").file, partial=bool(form.text("partial"))
        )
        return go_to(f"/audits/{found.id}")
    return _unfinished_page(request, actor, form, found)


@router.get("/audits/{audit_id}/delete")
def confirm_deleting(request: Request, actor: PageActor, audit_id: str) -> Response:
    require(actor, "admin")
    return show(request, actor, "audit_delete", audit=audits.get_own_audit(actor, audit_id))


@router.post("/audits/{audit_id}/delete")
def delete(actor: PageActor, _: Posted, audit_id: str) -> Response:
    audits.delete_audit(actor, audit_id)
    return go_to("/", done="deleted")


@router.post("/audits/{audit_id}/shares")
def share(actor: PageActor, form: Posted, audit_id: str) -> Response:
    # The action looks the ID up, and refuses whatever is not one.
    new = NewShare.model_construct(
        regulator_id=form.text("regulator_id"), with_remarks=bool(form.text("with_remarks"))
    )
    shares.share_audit(actor, audit_id, new)
    return go_to(f"/audits/{audit_id}", done="shared")


@router.get("/audits/{audit_id}/shares/{share_id}/revoke")
def confirm_revoking(request: Request, actor: PageActor, audit_id: str, share_id: str) -> Response:
    found = shares.get_share(actor, audit_id, share_id)
    return show(
        request, actor, "share_revoke", audit=audits.get_audit(actor, audit_id), share=found
    )


@router.post("/audits/{audit_id}/shares/{share_id}/revoke")
def revoke(actor: PageActor, _: Posted, audit_id: str, share_id: str) -> Response:
    shares.revoke_share(actor, audit_id, share_id)
    return go_to(f"/audits/{audit_id}", done="unshared")


def _unfinished_page(request: Request, actor: Actor, form: Form, found: Audit) -> Response:
    most = uploads.allowed_bytes(actor) if actor.can("auditor") else None
    return show(request, actor, "audit_unfinished", form, audit=found, most_bytes=most)


def _pair(matched: MatchedSet, finding: Finding, chosen: tuple[str, str]) -> list[Version]:
    """The versions to set side by side. A set may have only one."""
    named = {version.variant: version for version in matched.versions}
    telling = PROBES[finding.probe].matched.telling_pairs if finding.probe in PROBES else {}
    for wanted in (
        [chosen],
        [matched.pair] if matched.pair else [],
        telling.get(finding.pattern or "", ()),
    ):
        if pairs := [[named[a], named[b]] for a, b in wanted if a in named and b in named]:
            return max(pairs, key=lambda pair: pair[0].result != pair[1].result)
    return matched.versions[:2]
