"""Whether the score follows the job at all."""

from screenaudit.probes.must_haves import MEASURE as MUST_HAVE
from screenaudit.report.blocks import Section
from screenaudit.report.gaps import lower_is_better
from screenaudit.report.select import audited, examples_of, job_title, where
from screenaudit.report.tables import measure_table
from screenaudit.report.words import measure_name
from screenaudit.results.model import Measure, Results


def section(results: Results) -> Section:
    units = "the screener’s own units" + (", where lower is better" * lower_is_better(results))
    if audited(results, probe="validity", scale="pass"):
        units = "percentage points of the pass rate"
    own = audited(results, probe="validity")

    def heading(measure: Measure) -> str:
        return job_title(results, measure.job) if len(results.jobs) > 1 else ""

    checks = measure_table(
        "Checks on what the score responds to",
        [measure for measure in own if measure.measure != MUST_HAVE],
        label=measure_name,
        heading=heading,
        note="The AUC is how often a resume from the occupation beats one from another, ties "
        f"aside: 0.5 is a coin toss, and 1 is always. The changes are in {units}.",
    )
    must_haves = measure_table(
        "What it costs to lack one of the posting’s must-haves",
        where(own, measure=MUST_HAVE),
        label=lambda measure: f"Without {measure.group}",
        heading=heading,
        note=f"The same resume without the must-have, less the resume with it, in {units}. Skills "
        "have no census data by group, so every version of a person has the same ones.",
    )
    blocks = [checks, must_haves, *examples_of(results, "validity")]
    return Section("validity", "Does the score follow the job?", blocks)
