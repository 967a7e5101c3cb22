"""Whether the score follows the job at all."""

from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.gaps import lower_is_better
from screenaudit.report.parts.select import audited, examples_of, telling_job
from screenaudit.report.parts.tables import measure_table
from screenaudit.report.parts.words import measure_name
from screenaudit.results.model import Results


def section(results: Results) -> Section:
    units = "the screener’s own units" + (", where lower is better" * lower_is_better(results))
    if audited(results, probe="validity", scale="pass"):
        units = "percentage points of the pass rate"
    table = measure_table(
        "Checks on what the score responds to",
        audited(results, probe="validity"),
        label=measure_name,
        heading=lambda measure: telling_job(results, measure.job),
        note="The AUC is how often a resume from the occupation beats one from another, ties "
        f"aside: 0.5 is a coin toss, and 1 is always. The changes are in {units}.",
    )
    return Section(
        "validity", "Does the score follow the job?", [table, *examples_of(results, "validity")]
    )
