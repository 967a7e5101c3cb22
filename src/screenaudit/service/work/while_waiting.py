"""What a user waits for. The web process names these, and only a helper imports what they need."""

import datetime
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from screenaudit.errors import InputError
from screenaudit.exports.layout import Layout
from screenaudit.report.remarks.model import NO_REMARKS, Remarks
from screenaudit.results.presentation import Presentation
from screenaudit.service.inputs import RoundAudit, ScreenerAudit
from screenaudit.service.views import Choice, Choices, Plan, Reading

if TYPE_CHECKING:
    from screenaudit.report.documents.frame import Page

NEEDING_FILES = ("photo", "swaps")  # A folder in the operator's spec brings its probe with it.


def choices() -> Choices:
    import screenaudit.service.work.planning  # noqa: F401  (To have it ready.)
    from screenaudit.population.location import state_names
    from screenaudit.population.occupations import all_occupations
    from screenaudit.probes.registry import PROBES
    from screenaudit.reference_models.registry import BASELINES, DEFAULTS

    occupations = sorted(all_occupations(), key=lambda job: job.title)
    return Choices(
        occupations=[Choice(name=job.slug, title=job.title) for job in occupations],
        locations=[Choice(name=code, title=name) for code, name in state_names().items()],
        probes=[
            Choice(name=n, title=n.capitalize(), kinds=[*p.kinds], default_for=[*p.default_for])
            for n, p in PROBES.items()
            if n not in NEEDING_FILES
        ],
        baselines=[
            Choice(
                name=name,
                title=baseline.description,
                kinds=list(baseline.people),
                default_for=[kind for kind, names in DEFAULTS.items() if name in names],
            )
            for name, baseline in BASELINES.items()
        ],
    )


def plan(name: str, spec_file: str, request: ScreenerAudit, resumes: Path | None) -> Plan:
    from screenaudit.service.work.own_resumes import own_resumes
    from screenaudit.service.work.planning import plan_view, planned

    with (
        tempfile.TemporaryDirectory(prefix="screenaudit-") as folder,
        own_resumes(resumes, Path(folder)) as keys,
    ):
        return plan_view(name, *planned(name, spec_file, request, Path(folder), None, **keys))


def plan_round(request: RoundAudit) -> Plan:
    from screenaudit.audit.forecast import forecast
    from screenaudit.service.work.planning import plan_view, planned_round

    with tempfile.TemporaryDirectory(prefix="screenaudit-") as folder:
        plan = planned_round(request, Path(folder))
        return plan_view(request.title, plan, forecast(plan))


def require_allowed(name: str, spec_file: str, calls: int) -> None:
    from screenaudit.service.work import planning

    planning.require_allowed(planning.usable_spec(name, spec_file), calls)


def count_scores(sheet: Path, archive: Path) -> tuple[int, int]:
    from screenaudit.service.work.rounds import count_scores

    return count_scores(sheet, archive)


def posting_text(content: bytes, name: str) -> str:
    from screenaudit.documents.plain import plain_text

    try:
        return plain_text(content, name)
    except InputError as error:
        raise InputError(f"The posting {name} cannot be used. {error.message}") from None


def read_export(path: Path, layout: Layout, join: Path | None) -> Reading:
    from screenaudit.service.work.reading import reading

    return reading(path, layout, join)


def make_document(path: Path) -> None:
    from screenaudit.results.files import save

    with FileLock(path.with_name(".documents.lock")):
        if not path.exists():
            save(path, document(path, NO_REMARKS))


def document(path: Path, remarks: Remarks, notice: str = "") -> bytes:
    """What that file of an audit would hold with these words."""
    from screenaudit.report.documents import pages
    from screenaudit.results.files import read_results

    if not (page := pages.document(path.stem, read_results(path.parent), remarks, notice)):
        raise InputError(f"These results no longer give {path.name}. Download the report instead.")
    return _content(page, path)


def engagement_document(
    path: Path, expired: list[str | None], own: Remarks, *of_parts: Remarks
) -> bytes:
    from screenaudit.report.engagement.document import engagement_page
    from screenaudit.report.engagement.model import read_engagement

    return _content(engagement_page(read_engagement(path.parent), own, of_parts, expired), path)


def comparison_document(path: Path, expired: list[str | None], shown: Presentation) -> bytes:
    from screenaudit.report.comparison.document import comparison_page
    from screenaudit.results.comparison import Comparison
    from screenaudit.results.files import RESULTS_FILE

    found = Comparison.model_validate_json(path.with_name(RESULTS_FILE).read_bytes())
    return _content(comparison_page(found, shown, expired), path)


def _content(page: "Page", path: Path) -> bytes:
    from screenaudit.report.documents.pdf import to_pdf

    return to_pdf(page) if path.suffix == ".pdf" else page.self_contained().encode()


def require_printable(text: str) -> None:
    """A PDF prints a stand-in for any letter that none of this machine's fonts has."""
    from screenaudit.report.documents.frame import Frame, Page
    from screenaudit.report.documents.pdf import to_pdf
    from screenaudit.report.drawing.fonts import machine_letters

    def refuse(_: str) -> None:
        raise InputError(
            f"This server has no font for some of the letters “{rare[:20]}”, so the PDF could not "
            "show them. Write those words in Latin letters, or ask the operator to install the "
            "Noto fonts."
        )

    if rare := machine_letters(text):
        today = datetime.date.today()
        frame = Frame(kind="", title="", date=today, version="", presentation=Presentation())
        to_pdf(Page(html=f"<body><p>{rare}</p></body>", frame=frame), refuse)
