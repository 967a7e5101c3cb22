"""Every document that an audit's results can make, and which of them each reader gets."""

from collections.abc import Callable, Sequence
from typing import Literal

from screenaudit.errors import InputError
from screenaudit.report.documents.attestation import attestation
from screenaudit.report.documents.frame import Frame, Page, render
from screenaudit.report.documents.obstacles import obstacles, unsettled_table
from screenaudit.report.documents.outline import compliance_outline, regulator_outline
from screenaudit.report.documents.summary import summary
from screenaudit.report.page_one.overview import overview
from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.report.parts.select import audited
from screenaudit.report.remarks.audits import printed_in, remarks_sections, topic_of
from screenaudit.report.remarks.model import NO_REMARKS, Remarks
from screenaudit.report.sections.heat_maps import heat_maps
from screenaudit.report.sections.recorded import set_aside_sentence
from screenaudit.results.files import results_bytes
from screenaudit.results.model import Results

Audience = Literal["compliance", "vendor", "regulator"]


def report_html(results: Results, remarks: Remarks = NO_REMARKS, notice: str = "") -> Page:
    return _report("Fairness audit", results, remarks, notice, compliance_outline(results))


def regulator_html(results: Results, remarks: Remarks = NO_REMARKS, notice: str = "") -> Page:
    kind = "Technical report on a fairness audit"
    return _report(kind, results, remarks, notice, regulator_outline(results))


def summary_html(results: Results, remarks: Remarks = NO_REMARKS, _: str = "") -> Page | None:
    """It takes no notice: it gives past decisions, and no verdict that could expire."""
    if (recorded := results.recorded) is None:
        return None
    # It is posted in public, and results.json holds far more than the rule asks for.
    return _render(
        "summary.html",
        "Summary of results",
        results,
        remarks,
        attached=False,
        recorded=recorded,
        own=summary(results, recorded),
        set_aside=set_aside_sentence(recorded),
    )


def attestation_html(
    results: Results, remarks: Remarks = NO_REMARKS, notice: str = ""
) -> Page | None:
    if obstacles(results):
        return None
    return _render(
        "attestation.html", "Attestation", results, remarks, notice, own=attestation(results)
    )


def obstacles_html(
    results: Results, remarks: Remarks = NO_REMARKS, notice: str = ""
) -> Page | None:
    if not (found := obstacles(results)):
        return None
    table = unsettled_table(results)
    return _render(
        "obstacles.html",
        "No attestation",
        results,
        remarks,
        notice,
        obstacles=found,
        unsettled=table,
    )


# By the stem of their files. Each is None where the results lack it.
DOCUMENTS: dict[str, Callable[[Results, Remarks, str], Page | None]] = {
    "report": report_html,
    "summary": summary_html,
    "attestation": attestation_html,
    "obstacles": obstacles_html,
    "regulator": regulator_html,
}
AUDIENCES: dict[Audience, tuple[str, ...]] = {
    "compliance": ("report", "summary"),
    "vendor": ("attestation", "obstacles"),
    "regulator": ("regulator",),
}


def document(stem: str, results: Results, remarks: Remarks, notice: str = "") -> Page | None:
    """It depends on nothing but the results, the notice and those remarks that it prints."""
    remarks = printed_in(stem, remarks)
    if remarks and (misfit := " ".join(remarks.misfits(topic_of(results)))):
        raise InputError(f"The remarks do not fit the results. {misfit}")
    return DOCUMENTS[stem](results, remarks, notice)


def _report(
    kind: str, results: Results, remarks: Remarks, notice: str, sections: Sequence[Section]
) -> Page:
    sections = [*remarks_sections(remarks, results), *sections]
    maps = heat_maps(results)
    answers = overview(results, own_page=bool(maps))
    return _render(
        "report.html",
        kind,
        results,
        remarks,
        notice,
        heat_maps=maps,
        overview=answers,
        sections=sections,
    )


def _render(
    template: str,
    kind: str,
    results: Results,
    remarks: Remarks,
    notice: str = "",
    *,
    attached: bool = True,
    **variables: object,
) -> Page:
    frame = Frame(
        kind=kind,
        title=results.title,
        date=results.date,
        version=results.version,
        presentation=results.presentation,
        results_json=results_bytes(results) if attached else None,
        remarks=remarks,
        notice=notice,
    )
    return render(
        template,
        frame,
        results=results,
        remarks=remarks,
        interviews=is_interviewer(results),
        real_resumes=bool(audited(results, probe="swaps")),
        **variables,
    )
