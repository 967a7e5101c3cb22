"""Whether the score follows the job at all."""

from screenaudit.report.blocks import Section
from screenaudit.report.gaps import lower_is_better
from screenaudit.report.select import audited, examples_of, job_title
from screenaudit.report.tables import measure_table
from screenaudit.report.words import measure_name
from screenaudit.results.model import Results


def section(results: Results) -> Section:
    table = measure_table(
        "Checks on what the score responds to",
        audited(results, probe="validity"),
        label=measure_name,
        heading=lambda measure: job_title(results, measure.job) if len(results.jobs) > 1 else "",
        note="The AUC is how often a resume from the occupation beats one from another: 0.5 is a "
        "coin toss, and 1 is always. The other rows are in the screener’s own units"
        + (", where lower is better." if lower_is_better(results) else "."),
    )
    return Section(
        "validity", "Does the score follow the job?", [table, *examples_of(results, "validity")]
    )
