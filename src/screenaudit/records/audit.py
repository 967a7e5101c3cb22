"""From a file of recorded decisions to results."""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from screenaudit.errors import InputError
from screenaudit.estimators.verdicts import judge_records, overall_verdict
from screenaudit.exports import named
from screenaudit.exports.applicants import Applicants, read_applicants
from screenaudit.exports.merging import merged
from screenaudit.exports.text import tidy
from screenaudit.options import OUT
from screenaudit.probes.order.findings import position_findings
from screenaudit.probes.order.slots import recorded_position_measures
from screenaudit.records import causal, notes, posted
from screenaudit.records.causal import disclosable
from screenaudit.records.counts import Counts, attribute_codes
from screenaudit.records.evidence import (
    FILES,
    FOLDER,
    Basis,
    basis_of,
    evidence_files,
    records_sha256,
    write_evidence,
)
from screenaudit.records.findings import RATIOS, impact_findings
from screenaudit.records.impact import impact_measures
from screenaudit.records.measures import PAIR_RATIO, RECORDED_RATIO
from screenaudit.records.options import RecordsOptions
from screenaudit.records.quarters import quarter_findings, quarter_measures, with_quarter_doubts
from screenaudit.records.reading import READING_FILE, reading_bytes
from screenaudit.records.selections import Selections, selections
from screenaudit.records.tables import PROBE, WHY_EXCLUDED, compared_groups, without_ratio
from screenaudit.records.wording import unprotected
from screenaudit.results.files import (
    MADE_FROM_RESULTS,
    RESULTS_FILE,
    holds,
    make_way,
    results_bytes,
    save,
    set_aside,
    stored_source,
    write_results,
)
from screenaudit.results.findings import LEVELS
from screenaudit.results.model import Measure, Results
from screenaudit.results.presentation import Presentation
from screenaudit.results.recorded import Exclusion, Recorded
from screenaudit.results.wording import listed
from screenaudit.version import __version__

EVIDENCE = [f"{FOLDER}/{name}" for name in FILES]
MOST_FILES_NAMED = 3
_KINDS: tuple[Literal["score", "grade", "rank"], ...] = ("score", "grade", "rank")


def audit_records(
    path: Path | str | Sequence[Path | str],
    options: RecordsOptions | None = None,
    *,
    join: Path | str | None = None,
    out: Path | str | None = None,
    on_moved: Callable[[Path], None] = lambda _: None,
) -> Results:
    """Audit a table of applicants and what became of them, or several of one shape.

    `join` is a second file with more about the same people, matched by ID.

    Nothing is written, unless `out` names a folder for the results and the evidence behind them.
    An earlier audit of records in it moves, whole, to a subfolder, of which `on_moved` hears.
    """
    paths = [Path(each) for each in ([path] if isinstance(path, Path | str) else path)]
    options, joined = options or RecordsOptions(), Path(join) if join else None
    if not paths:
        raise InputError("Give at least one file of applicants.")
    if out:
        _check_out(Path(out), [*paths, joined] if joined else paths)
    rows = merged(disclosable(read_applicants(paths, options, joined)))
    posted.check_size(rows, options)
    by = (options.by or rows.columns["by"]) if "by" in rows.columns else None
    reading = reading_bytes(options, rows.columns)
    options = options.model_copy(update={"sheet": rows.sheet, "by": by})
    basis, today = basis_of(rows, options), datetime.date.today()
    _check_date(options.statements.audit_date, basis, today)
    file_name = listed((tidy(each.name) for each in paths), MOST_FILES_NAMED)
    results = analyse_records(basis, options, file_name, today)
    files = evidence_files(rows, basis, options, file_name, today)
    results = results.model_copy(update={"evidence_sha256": records_sha256(files)})
    if out:
        folder = Path(out)
        aside = make_way(folder, results_bytes(results), [*EVIDENCE, READING_FILE])
        if not holds(folder / READING_FILE, reading):  # It may have been edited.
            aside = aside or set_aside(folder, [READING_FILE])
        if aside:
            on_moved(aside)
        write_evidence(files, folder)
        save(folder / READING_FILE, reading)
        write_results(results, folder)
    return results


def _check_date(stated: datetime.date | None, basis: Basis, today: datetime.date) -> None:
    if stated and stated > today:
        raise InputError(f"{named.AUDIT_DATE}: {stated} is still to come. Give today or earlier.")
    if stated and basis.quarters and stated < basis.quarters.last:
        raise InputError(
            f"{named.AUDIT_DATE}: {stated} is before the last application, of "
            f"{basis.quarters.last}. Give the day on which these data were audited."
        )


def _check_out(out: Path, files: Sequence[Path]) -> None:
    if (out / "evidence.sqlite").exists():  # Importing the store for its name would slow the start.
        raise InputError(
            f"{out} holds the audit of a screener, whose results this would overwrite. "
            f"Give another {OUT}."
        )
    written = [(out / name).resolve() for name in (*MADE_FROM_RESULTS, *EVIDENCE, READING_FILE)]
    for file in files:
        if file.resolve() in written:
            raise InputError(f"The results would overwrite {file}. Give another {OUT}.")
    if (out / RESULTS_FILE).exists() and stored_source(out) != "records":
        raise InputError(
            f"{out} holds results that are not an audit of recorded decisions, and this would "
            f"overwrite them. Give another {OUT}."
        )


def analyse_records(
    basis: Basis, options: RecordsOptions, file_name: str, date: datetime.date
) -> Results:
    applicants = basis.applicants
    chosen = selections(applicants, options, basis.scores)
    codes = attribute_codes(applicants)
    measures, tables = impact_measures(applicants, codes, chosen, options)
    measures += _position(applicants, options)
    if basis.quarters:
        measures += quarter_measures(basis.quarters, tables, options)
    recorded = _describe(file_name, basis, chosen, tables, options)
    warnings = list(notes.data_warnings(applicants, chosen, recorded, options))
    method_notes = list(notes.method_notes(recorded, options))
    graph = causal.graph_of(options) if options.features else None
    if graph:
        assert basis.split is not None
        measures += basis.split.measures
        warnings += basis.split.warnings
        method_notes += basis.split.method_notes

    judged = judge_records(_without_needless_pairs(measures))
    if basis.quarters:
        judged = judge_records(list(with_quarter_doubts(judged)))
    impact = [m for m in judged if m.probe == PROBE]
    # Position is told job by job only where the pooled lists show nothing.
    position = position_findings([m for m in judged if m.job is None]) or position_findings(judged)
    findings = [*impact_findings(impact), *quarter_findings(impact), *position]
    if graph:
        from screenaudit.causal.findings import split_findings

        findings += split_findings(judged)
    bearing = [m for m in impact if m.role in ("decides", "flags")]
    left_out = list(notes.left_out(recorded, applicants))
    return Results(
        source="records",
        verdict=overall_verdict(judged),
        scope="limited" if left_out else "full",
        adverse_impact=any(m.verdict == "flagged" for m in bearing) if bearing else None,
        date=options.statements.audit_date or date,
        version=__version__,
        title=options.statements.tool or recorded.file_name,
        presentation=Presentation(
            **dict(options.report),
            organisation=options.statements.employer,
            auditor=options.statements.auditor,
        ),
        limits=options.limits,
        graph=graph,
        left_out=left_out,
        not_tested=list(notes.not_tested(recorded, applicants, tables, options)),
        warnings=warnings,
        method_notes=method_notes,
        recorded=recorded,
        measures=judged,
        findings=sorted(findings, key=lambda f: (LEVELS.index(f.level), bool(unprotected(f)))),
    )


def _without_needless_pairs(measures: Sequence[Measure]) -> list[Measure]:
    """Keep a `pair_ratio` only where the comparison with the top group shows nothing."""

    def place(m: Measure) -> tuple[object, ...]:
        return m.job, m.cutoff, RECORDED_RATIO.details_of(m).get("step"), m.attribute, m.group

    against_top = [
        m for m in judge_records(measures) if m.measure in RATIOS and m.measure != PAIR_RATIO.name
    ]
    flagged = {place(m) for m in against_top if m.verdict == "flagged"}
    return [m for m in measures if m.measure != PAIR_RATIO.name or place(m) not in flagged]


def _position(applicants: Applicants, options: RecordsOptions) -> Iterator[Measure]:
    lists, slots, ranks = applicants.lists, applicants.slots, applicants.outcomes
    if lists is None or slots is None:
        return
    yield from recorded_position_measures(lists, slots, ranks, job=None, limits=options.limits)
    for job, name in enumerate(applicants.job_names if len(applicants.job_names) > 1 else ()):
        if (rows := applicants.jobs == job).any():
            yield from recorded_position_measures(
                lists[rows], slots[rows], ranks[rows], job=name, limits=options.limits
            )


def _describe(
    file_name: str,
    basis: Basis,
    chosen: Selections,
    tables: Mapping[str, Counts],
    options: RecordsOptions,
) -> Recorded:
    applicants, main, median = basis.applicants, chosen.judged[0], chosen.above_median
    occupied = np.bincount(applicants.jobs, applicants.people, len(applicants.job_names))
    said = options.statements
    if options.exclude_small and not said.exclusion_reason:
        said = said.model_copy(update={"exclusion_reason": WHY_EXCLUDED})
    return Recorded(
        file_name=file_name,
        sheet=options.sheet,
        sha256=applicants.sha256,
        rows=sum(line.rows for line in applicants.accounting),
        people=int(applicants.people.sum()),
        selected=int(applicants.people[main.chosen].sum()),
        accounting=applicants.accounting,
        columns=applicants.columns,
        labels=applicants.mappings,
        tables=[counts.table_count for counts in tables.values()],
        outcome=next((kind for kind in _KINDS if kind in applicants.columns), "selected"),
        rate_name="Scoring rate" if main is median else "Selection rate",
        rule=main.rule,
        cutoffs=[each.cutoff for each in chosen.judged if median and each.cutoff is not None],
        grades=list(options.grades),
        passing=main.grade,
        median=median.cutoff if median else None,
        lower_is_better=options.lower_is_better,
        stages=list(applicants.stages),
        lists=None if applicants.lists is None else len(np.unique(applicants.lists)),
        jobs=[name for job, name in enumerate(applicants.job_names) if occupied[job]],
        exclusions=[
            Exclusion(attribute=name, group=g, people=t.people, share=t.people / counts.known)
            for name, counts in tables.items()
            for g, t in counts.statutory.items()
            if g in without_ratio(counts, compared_groups(counts, options), options)
        ],
        public=posted.pooled_tables(applicants, chosen, options),
        further=list(posted.further_tables(applicants, chosen, options)),
        period=basis.quarters.period if basis.quarters else None,
        sources=applicants.sources,
        statements=said,
        self_assessment=not said.auditor,
    )
