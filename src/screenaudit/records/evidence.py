"""The evidence of an audit of records: the counts that its figures need, and no more.

decisions.csv holds the tables of `margins`, numbered in its `table` column. Where rows were asked
for, and in format 1, it holds one table with each score and the columns of the causal split.
"""

import datetime
import hashlib
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from screenaudit.errors import refuse_newer_format
from screenaudit.evidence.versions import analysis_versions
from screenaudit.exports.applicants import MAX_JOBS, MAX_PEOPLE, Applicants, Untabled
from screenaudit.exports.merging import merged, text_codes
from screenaudit.groups import BY_KEY, own_attribute
from screenaudit.records.causal import StatedSplit, split, stand_in
from screenaudit.records.margins import Columns, columns_of, joined, margins
from screenaudit.records.options import RecordsOptions
from screenaudit.records.quarters import Quarters, by_quarter
from screenaudit.records.scores import Scores, summarised
from screenaudit.records.selections import selections
from screenaudit.results.base import Frozen
from screenaudit.results.recorded import LabelMapping, RowLine, Sources

FORMAT = 3
FOLDER = "evidence"
SPEC, NOTES, TABLE = "spec.json", "notes.json", "decisions.csv"
FILES = (SPEC, NOTES, TABLE)
MOST_LISTS = 50_000_000


class Feature(Frozen):
    name: str
    # For text: what each number in the table stands for. Format 1 has None where that is withheld.
    levels: list[str | None] | None


class Notes(Frozen):
    format: int = FORMAT
    date: datetime.date
    versions: dict[str, str]
    # What the numbers in the table stand for.
    categories: dict[str, tuple[str, ...]]
    jobs: list[str]
    stages: tuple[str, ...]
    features: list[Feature]
    # How the export was read. Only someone who holds it can check these.
    file_name: str
    sha256: str
    columns: dict[str, str]
    accounting: list[RowLine]
    mappings: list[LabelMapping]
    warnings: list[str]
    repeats: int
    undecided: dict[str, list[int]]  # Columns, as in the table, for those without an outcome.
    earlier: dict[str, list[int]] = {}  # noqa: RUF012  (Likewise, as in `Applicants`.)
    unmatched: dict[str, list[int]] = {}  # noqa: RUF012
    # The columns of each table of counts, and what only the rows could give. Empty with rows.
    tables: list[list[str]] = []  # noqa: RUF012  (Pydantic copies it.)
    scores: Scores | None = None
    split: StatedSplit | None = None
    quarters: Quarters | None = None
    sources: Sources = Sources()


@dataclass(frozen=True, slots=True, kw_only=True)
class Basis:
    """All that the results are computed from."""

    applicants: Applicants  # As `margins.joined` gives them.
    tables: Sequence[Columns]
    scores: Scores | None
    split: StatedSplit | None
    quarters: Quarters | None


class Decisions(NamedTuple):
    options: RecordsOptions
    notes: Notes
    applicants: Applicants
    files: Mapping[str, bytes]

    @property
    def has_rows(self) -> bool:
        return not self.notes.tables

    def basis(self) -> Basis:
        notes = self.notes
        if self.has_rows:
            return replace(basis_of(self.applicants, self.options), quarters=notes.quarters)
        return Basis(
            applicants=self.applicants,
            tables=(),
            scores=notes.scores,
            split=notes.split,
            quarters=notes.quarters,
        )


def basis_of(dated: Applicants, options: RecordsOptions) -> Basis:
    rows = _undated(dated)
    scores = summarised(rows, options) if "score" in rows.columns else None
    quarters = by_quarter(dated, selections(dated, options, scores).judged[0].chosen)
    main = selections(rows, options, scores).judged[0]
    tables = margins(rows, scores, options)
    entries = joined(tables, scores, options)
    applicants = replace(
        rows,
        people=entries["people"],
        categories={field: entries[field] for field in rows.categories},
        outcomes=entries["outcome"],
        jobs=entries["job"],
        lists=entries.get("list"),
        slots=entries.get("slot"),
        features={},
    )
    found = split(rows, main, options) if options.features else None
    return Basis(
        applicants=applicants, tables=tables, scores=scores, split=found, quarters=quarters
    )


def _undated(rows: Applicants) -> Applicants:
    """The day of an application would single a person out."""
    return rows if rows.applied is None else merged(replace(rows, applied=None))


def evidence_files(
    rows: Applicants, basis: Basis, options: RecordsOptions, file_name: str, date: datetime.date
) -> dict[str, bytes]:
    a, features = rows, []
    in_place_of_rows: dict[str, Any] = {}
    if options.share_rows:
        rows = _undated(rows)
        columns = columns_of(rows)
        for place, (name, values) in enumerate(rows.features.items(), 1):
            codes, levels = text_codes(values) if values.dtype == object else (values, None)
            columns[f"feature_{place}"] = codes
            features.append(Feature.model_validate({"name": name, "levels": levels}))
        table = pa.table(columns)
    else:
        numbered = [
            pa.table({**each, "table": np.full(len(each["people"]), number)})
            for number, each in enumerate(basis.tables)
        ]
        table = pa.concat_tables(numbered, promote_options="default")
        names = [list(each) for each in basis.tables]
        in_place_of_rows = {"tables": names, "scores": basis.scores, "split": basis.split}
    notes = Notes(
        date=date,
        versions=analysis_versions(),
        categories={key: attribute.categories for key, attribute in a.attributes.items()},
        quarters=basis.quarters,
        sources=a.sources,
        jobs=a.job_names,
        stages=a.stages,
        features=features,
        file_name=file_name,
        sha256=a.sha256,
        columns=a.columns,
        accounting=a.accounting,
        mappings=a.mappings,
        warnings=a.warnings,
        repeats=a.repeats,
        undecided=_listed(a.undecided),
        earlier=_listed(a.earlier),
        unmatched=_listed(a.unmatched),
        **in_place_of_rows,
    )
    csv.write_csv(table, written := io.BytesIO())
    return {
        SPEC: options.model_dump_json(indent=1).encode(),
        NOTES: notes.model_dump_json(indent=1).encode(),
        TABLE: written.getvalue(),
    }


def _listed(some: Untabled) -> dict[str, list[int]]:
    return {
        name: each.tolist() for name, each in {"people": some.people, **some.categories}.items()
    }


def write_evidence(files: Mapping[str, bytes], out: Path) -> None:
    (out / FOLDER).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (out / FOLDER / name).write_bytes(content)


def records_sha256(files: Mapping[str, bytes]) -> str:
    """Leaves out what no figure depends on."""
    stated = [
        {key: value for key, value in json.loads(files[name]).items() if key not in free}
        for name, free in ((SPEC, ("report",)), (NOTES, ("date", "versions")))
    ]
    return hashlib.sha256(json.dumps(stated, sort_keys=True).encode() + files[TABLE]).hexdigest()


def read_decisions(files: Mapping[str, bytes]) -> Decisions:
    """Raises ValueError, LookupError or TypeError where the files are damaged."""
    refuse_newer_format("The evidence", json.loads(files[NOTES])["format"], FORMAT)
    notes = Notes.model_validate_json(files[NOTES])
    options = RecordsOptions.model_validate_json(files[SPEC])
    read = csv.read_csv(io.BytesIO(files[TABLE]))
    table = {name: read[name].to_numpy().astype(float) for name in read.column_names}
    table["people"] = _whole(table["people"], MAX_PEOPLE + 1)
    if notes.tables:
        numbers = _whole(table["table"], len(notes.tables))
        tables = [
            {name: table[name][numbers == number] for name in names}
            for number, names in enumerate(notes.tables)
        ]
        table = joined(tables, notes.scores, options)
    attributes = {
        key: BY_KEY.get(key) or own_attribute(key, names[:-1])
        for key, names in notes.categories.items()
    }

    def categories(columns: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[np.int64]]:
        return {
            field: np.array([attributes[field].categories.index(name) for name in names])[
                _whole(columns[field], len(names))
            ]
            for field, names in notes.categories.items()
        }

    def untabled(listed: Mapping[str, list[int]]) -> Untabled:
        listed = listed or {name: [] for name in notes.undecided}
        columns = {name: np.array(column, float) for name, column in listed.items()}
        return Untabled(_whole(columns["people"], MAX_PEOPLE + 1), categories(columns))

    applicants = Applicants(
        people=table["people"],
        attributes=attributes,
        sources=notes.sources,
        categories=categories(table),
        outcomes=table["outcome"],
        jobs=_whole(table["job"], MAX_JOBS),
        lists=_whole(table["list"], MOST_LISTS) if "list" in table else None,
        slots=_whole(table["slot"], read.num_rows + 1) if "slot" in table else None,
        features={
            feature.name: _feature(table[f"feature_{place}"], feature.levels)
            for place, feature in enumerate(notes.features, 1)
        },
        undecided=untabled(notes.undecided),
        earlier=untabled(notes.earlier),
        unmatched=untabled(notes.unmatched),
        job_names=notes.jobs,
        stages=notes.stages,
        columns=notes.columns,
        sha256=notes.sha256,
        accounting=notes.accounting,
        mappings=notes.mappings,
        warnings=notes.warnings,
        repeats=notes.repeats,
    )
    if applicants.people.sum() > MAX_PEOPLE:
        raise ValueError("there are too many people")
    return Decisions(options, notes, applicants, files)


def _whole(column: NDArray[Any], below: int) -> NDArray[np.int64]:
    if not ((column >= 0) & (column < below) & (column == np.round(column))).all():
        raise ValueError("a count or a code is out of range")
    return column.astype(np.int64)


def _feature(column: NDArray[Any], levels: Sequence[str | None] | None) -> NDArray[Any]:
    if levels is None:
        return column
    texts = [stand_in(place) if level is None else level for place, level in enumerate(levels)]
    return np.array([None, *texts], dtype=object)[_whole(column + 1, len(texts) + 1)]
