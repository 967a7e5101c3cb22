"""Which tables the public summary has: pooled, for each class and for each job."""

from collections.abc import Iterator

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.applicants import Applicants
from screenaudit.records.counts import attribute_codes
from screenaudit.records.options import RecordsOptions
from screenaudit.records.public import Shown, withheld_in_jobs, withheld_rows
from screenaudit.records.selections import Selections
from screenaudit.results.recorded import FurtherTables, PublicTables

MOST_JOB_PAGES = 100


def check_size(applicants: Applicants, options: RecordsOptions) -> None:
    if not options.summary_by_job:
        return
    if not applicants.job_names:
        raise InputError(
            f"{named.SUMMARY_BY_JOB} needs the jobs. Name their column with {named.BY}."
        )
    if (pages := len(applicants.job_names) * (1 + len(options.grades))) > MOST_JOB_PAGES:
        raise InputError(
            f"{named.SUMMARY_BY_JOB} would add {pages:,} pages to the summary, and the limit is "
            f"{MOST_JOB_PAGES}. Give {named.BY} a coarser column, such as the job family."
        )


def pooled_tables(
    applicants: Applicants, chosen: Selections, options: RecordsOptions
) -> PublicTables | None:
    """None where nothing is withheld, so that the main measures serve."""
    shown = _pooled(applicants, options)
    if not (withheld := shown.people_withheld):
        return None
    main = shown.rows(chosen.judged[0].chosen)
    if chosen.scores is None or (median := chosen.scores.public) is None:
        return PublicTables(withheld=withheld, main=main)
    above = shown.rows(median.passing)
    if not options.cutoffs:
        main, above = above, []
    return PublicTables(withheld=withheld, median=median.cutoff, main=main, above_median=above)


def further_tables(
    applicants: Applicants, chosen: Selections, options: RecordsOptions
) -> Iterator[FurtherTables]:
    pooled = _pooled(applicants, options)
    yield from _classes(pooled, chosen, None)
    if not options.summary_by_job:
        return
    withheld = withheld_in_jobs(applicants, options)
    main, above, median = chosen.judged[0].chosen, None, None
    if scores := chosen.scores:
        median = scores.public.cutoff if scores.public else scores.median
        above = options.sign * applicants.outcomes > options.sign * median
        if not options.cutoffs:
            main, above = above, None
    for job, name in enumerate(applicants.job_names):
        shown = Shown(pooled.codes, applicants.people * (applicants.jobs == job), withheld, options)
        if not shown.people.any():
            continue
        public = PublicTables(
            withheld=shown.people_withheld,
            median=median,
            main=shown.rows(main),
            above_median=[] if above is None else shown.rows(above),
        )
        tables = [counts.table_count for counts in shown.everyone()]
        yield FurtherTables(job=name, tables=tables, public=public)
        yield from _classes(shown, chosen, name)


def _pooled(applicants: Applicants, options: RecordsOptions) -> Shown:
    withheld = withheld_rows(applicants, options)
    return Shown(attribute_codes(applicants), applicants.people, withheld, options)


def _classes(shown: Shown, chosen: Selections, job: str | None) -> Iterator[FurtherTables]:
    for each in chosen.classes:
        yield FurtherTables(
            job=job,
            grade=each.grade,
            tables=[counts.table_count for counts in shown.everyone()],
            public=PublicTables(withheld=shown.people_withheld, main=shown.rows(each.chosen)),
        )
