"""What each must-have of the user's posting does to the score."""

from screenaudit.probes.core.must_haves import NAME
from screenaudit.report.parts.blocks import Paragraph, Section
from screenaudit.report.parts.select import audited, telling_job
from screenaudit.report.parts.tables import measure_table
from screenaudit.report.sections.paths import scale_title
from screenaudit.results.model import Results

METHOD = (
    "Each applicant in this test was sent twice: with every must-have of the posting, and without "
    "one of them. A must-have that moves the score shows that the test resumes reach the part of "
    "the screener that matters. These figures are not judged."
)


def section(results: Results) -> Section:
    losses = audited(results, probe=NAME)
    table = measure_table(
        f"The change from lacking one must-have. {scale_title(results, losses[0].scale)}",
        losses,
        label=lambda measure: f"Without {measure.group}",
        heading=lambda measure: telling_job(results, measure.job),
    )
    return Section("must_haves", "What each must-have does", [Paragraph(METHOD), table])
