"""An engagement's report, and its files."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.evidence.store import STORE_FILE
from screenaudit.options import OUT
from screenaudit.report.documents.frame import Frame, Page, render
from screenaudit.report.documents.outline import compliance_outline
from screenaudit.report.engagement.law import law_section
from screenaudit.report.engagement.model import Engagement, engagement_of
from screenaudit.report.engagement.overview import Part, overview
from screenaudit.report.page_one import overview as of_an_audit
from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.report.parts.select import audited
from screenaudit.report.parts.words import clipped
from screenaudit.report.remarks.audits import remarks_sections, topic_of
from screenaudit.report.remarks.file import WRITTEN_WITHOUT, fitted_remarks
from screenaudit.report.remarks.model import Remarks, Words
from screenaudit.report.write import write_pages
from screenaudit.results.files import (
    ENGAGEMENT,
    RESULTS_FILE,
    make_way,
    read_results,
    save,
    stored_source,
)

TWO_LINES = 220  # Letters, at the foot of a page.


def write_engagement(
    audits: Sequence[Path | str],
    folder: Path | str,
    *,
    title: str | None = None,
    names: Sequence[str] | None = None,
    pdf: bool = True,
    sign: Callable[[bytes], bytes] | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> list[Path]:
    """Write one report on the finished audits in these folders. Returns the files.

    It prints the remarks of each audit, and any in its own folder. `names` stand for the
    audits' own titles.
    """
    if isinstance(audits, str | Path):
        raise InputError("Give a list of the audits’ folders.")
    if len({Path(audit).resolve() for audit in audits}) < len(audits):
        raise InputError("One audit was given twice. Give each once.")
    folder = Path(folder)
    is_taken = (folder / RESULTS_FILE).exists() and stored_source(folder) != ENGAGEMENT
    if is_taken or (folder / STORE_FILE).exists():
        raise InputError(f"{folder} holds an audit or other results. Give {OUT} a new folder.")
    engagement = engagement_of(list(map(read_results, audits)), title, names)
    of_parts = []
    for audit, results in zip(audits, engagement.parts, strict=True):
        remarks, misfit = fitted_remarks(Path(audit), topic_of(results))
        if misfit:
            raise InputError(misfit)
        of_parts.append(remarks)
    own, misfit = fitted_remarks(folder, engagement.topic)
    page = engagement_page(engagement, own, of_parts)
    folder.mkdir(parents=True, exist_ok=True)
    if aside := make_way(folder, engagement.stored):
        warn(f"Moved earlier results to {aside}.")
    written = [save(folder / RESULTS_FILE, engagement.stored)]
    written += write_pages(
        {ENGAGEMENT: page}, folder, pdf=pdf, sign=None if misfit else sign, warn=warn
    )
    if misfit:
        raise InputError(misfit + WRITTEN_WITHOUT)
    return written


def engagement_page(
    engagement: Engagement,
    own: Remarks,
    of_parts: Sequence[Remarks],
    expired: Sequence[str | None] = (),
) -> Page:
    for number, (results, remarks) in enumerate(zip(engagement.parts, of_parts, strict=True), 1):
        if misfit := " ".join(remarks.misfits(topic_of(results))):
            raise InputError(f"The remarks on part {number} do not fit its results. {misfit}")
    first_page = overview(engagement, expired)
    sections = [
        *remarks_sections(own, engagement),
        *map(partial(_part_section, first_page.real_parts), first_page.parts, of_parts),
        law_section(engagement),
        Section("parts", "The evidence behind each part", in_appendix=True),
    ]
    # Privileged words stay so when another document repeats them.
    legends = dict.fromkeys(each.legend for each in (own, *of_parts) if each.legend)
    marked = own.model_copy(update={"legend": clipped(" · ".join(legends), TWO_LINES)})
    return render(
        "engagement.html",
        engagement_frame(engagement, marked, first_page.notice),
        engagement=engagement,
        overview=first_page,
        sections=sections,
        part_url="#section-part-{}".format,
    )


def engagement_frame(engagement: Engagement, remarks: Words, notice: str) -> Frame:
    return Frame(
        kind="Fairness audit engagement",
        title=engagement.title,
        date=engagement.date,
        version=engagement.version,
        presentation=engagement.presentation,
        results_json=engagement.stored,
        remarks=remarks,
        notice=notice,
    )


def _part_section(real_parts: str, part: Part, remarks: Remarks) -> Section:
    results = part.results
    body = [
        section for section in compliance_outline(results, real_parts) if not section.in_appendix
    ]
    context = {
        "part": part,
        "overview": of_an_audit.overview(results),
        "sections": [*remarks_sections(remarks, results), *body],
        "remarks": remarks,
        "interviews": is_interviewer(results),
        "real_resumes": bool(audited(results, probe="swaps")),
    }
    title = f"Part {part.number}: {clipped(part.name, 100)}"
    return Section(f"part-{part.number}", title, context=context, template="part")
