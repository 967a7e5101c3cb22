"""What the report says about the jobs, and about how well the test applicants fitted them."""

from screenaudit.probes.core.measures import QUALIFIED_SHARE
from screenaudit.report.parts.select import audited, first
from screenaudit.report.parts.words import clipped
from screenaudit.results.model import Job, Results
from screenaudit.results.numbers import WHOLE_PERCENT, counted, number
from screenaudit.results.wording import listed


def who_applied(results: Results) -> list[str]:
    """For page one: the share of ordinary test applicants who met each job's must-haves."""
    shares = {
        job.name: number(found.value, WHOLE_PERCENT)
        for job in results.jobs
        if (found := first(audited(results, job=job.name), measure=QUALIFIED_SHARE))
        and found.value is not None
        and job.must_haves
    }
    if len(results.jobs) == 1 and shares:
        return [_one_job(results.jobs[0], *shares.values())]
    each = [
        f"{shares[j.name]} for {clipped(j.title, 40)}" for j in results.jobs if j.name in shares
    ]
    if not each:
        return []
    return [f"The share of test applicants who met every must-have was {listed(each, most=3)}."]


def _one_job(job: Job, share: str) -> str:
    must_haves = counted(len(job.must_haves), "must-have")
    if not job.own_posting:  # Nothing was read, so there is nothing for the reader to check.
        return f"{share} of the test applicants met a standard posting’s {must_haves}."
    names = clipped("; ".join(job.must_haves), 130)
    rest = "" if share == "100%" else " The rest each lacked one."
    return f"{share} of the test applicants met the posting’s {must_haves} ({names}).{rest}"
