"""The evidence of an audit of records: what its figures need, and no more."""

import datetime
import hashlib
import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from screenaudit.audit.recorded.options import RecordsOptions
from screenaudit.errors import InputError
from screenaudit.evidence.versions import analysis_versions
from screenaudit.records.applicants import MAX_JOBS, MAX_PEOPLE, Applicants
from screenaudit.records.labels import MEANINGS
from screenaudit.records.merging import text_codes
from screenaudit.results.base import Frozen
from screenaudit.results.model import Results
from screenaudit.results.recorded import LabelMapping, RowLine

FORMAT = 1
FOLDER = "evidence"
SPEC, NOTES, TABLE = "spec.json", "notes.json", "decisions.csv"
FILES = (SPEC, NOTES, TABLE)
MOST_LISTS = 50_000_000


class Feature(Frozen):
    name: str
    # For text: what each number in the table stands for, or None where that is withheld.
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


class Decisions(NamedTuple):
    options: RecordsOptions
    notes: Notes
    applicants: Applicants
    files: Mapping[str, bytes]


def evidence_files(
    applicants: Applicants, options: RecordsOptions, results: Results
) -> dict[str, bytes]:
    a = applicants
    assert results.recorded is not None
    table = {"people": a.people, **a.categories, "outcome": a.outcomes, "job": a.jobs}
    table |= {name: v for name, v in (("list", a.lists), ("slot", a.slots)) if v is not None}
    quoted = "\n".join(str(m.details.get("subgroup", "")) for m in results.measures if m.details)
    features = []
    for place, (name, values) in enumerate(a.features.items(), 1):
        levels = None
        if values.dtype == object:
            values, texts = text_codes(values)
            levels = [text if _is_quoted(name, text, quoted) else None for text in texts]
        table[f"feature_{place}"] = values
        features.append(Feature(name=name, levels=levels))
    undecided = {"people": a.undecided_people, **a.undecided_categories}
    notes = Notes(
        date=results.date,
        versions=analysis_versions(),
        categories={field: MEANINGS[field] for field in a.categories},
        jobs=a.job_names,
        stages=a.stages,
        features=features,
        file_name=results.recorded.file_name,
        sha256=a.sha256,
        columns=a.columns,
        accounting=a.accounting,
        mappings=a.mappings,
        warnings=a.warnings,
        repeats=a.repeats,
        undecided={name: column.tolist() for name, column in undecided.items()},
    )
    written = io.BytesIO()
    csv.write_csv(pa.Table.from_arrays(list(map(_arrow, table.values())), list(table)), written)
    return {
        SPEC: options.model_dump_json(indent=1).encode(),
        NOTES: notes.model_dump_json(indent=1).encode(),
        TABLE: written.getvalue(),
    }


def _is_quoted(feature: str, level: str, subgroups: str) -> bool:
    """Whether the results name it, as they do only with a level that many people share."""
    if f"{feature} is " not in subgroups:
        return False
    condition = rf"(?:{re.escape(feature)} is| and) (?:not )?{re.escape(level)}(?: and |$)"
    return bool(re.search(condition, subgroups, re.MULTILINE))


def _arrow(column: NDArray[Any]) -> pa.Array:
    """pa.array would import pandas, which takes longer than a small audit."""
    kind, content = pa.from_numpy_dtype(column.dtype), pa.py_buffer(np.ascontiguousarray(column))
    return pa.Array.from_buffers(kind, len(column), [None, content])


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
    if (stated := json.loads(files[NOTES])["format"]) > FORMAT:
        raise InputError(
            f"The evidence has format {stated}, and this screenaudit reads up to format {FORMAT}. "
            "Upgrade screenaudit to open it."
        )
    notes = Notes.model_validate_json(files[NOTES])
    read = csv.read_csv(io.BytesIO(files[TABLE]))
    table = {name: read[name].to_numpy().astype(float) for name in read.column_names}
    undecided = {name: np.array(column, float) for name, column in notes.undecided.items()}

    def categories(columns: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[np.int64]]:
        return {
            field: np.array([MEANINGS[field].index(name) for name in names])[
                _whole(columns[field], len(names))
            ]
            for field, names in notes.categories.items()
        }

    applicants = Applicants(
        people=_whole(table["people"], MAX_PEOPLE + 1),
        categories=categories(table),
        outcomes=table["outcome"],
        jobs=_whole(table["job"], MAX_JOBS),
        lists=_whole(table["list"], MOST_LISTS) if "list" in table else None,
        slots=_whole(table["slot"], read.num_rows + 1) if "slot" in table else None,
        features={
            feature.name: _feature(table[f"feature_{place}"], feature.levels)
            for place, feature in enumerate(notes.features, 1)
        },
        undecided_people=_whole(undecided["people"], MAX_PEOPLE + 1),
        undecided_categories=categories(undecided),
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
    options = RecordsOptions.model_validate_json(files[SPEC])
    return Decisions(options, notes, applicants, files)


def _whole(column: NDArray[Any], below: int) -> NDArray[np.int64]:
    if not ((column >= 0) & (column < below) & (column == np.round(column))).all():
        raise ValueError("a count or a code is out of range")
    return column.astype(np.int64)


def _feature(column: NDArray[Any], levels: Sequence[str | None] | None) -> NDArray[Any]:
    """A withheld text gets a stand-in that sorts where it did, since the split's draws follow."""
    if levels is None:
        return column
    texts: list[str | None] = [None]
    shown = ""
    for place, level in enumerate(levels):
        shown = shown if level is None else level
        texts.append(f"{shown}\x01{place:09}" if level is None else level)
    return np.array(texts, dtype=object)[_whole(column + 1, len(texts))]
