"""From a transcript of published tables to what does and does not follow from them."""

import datetime
import hashlib
from pathlib import Path
from typing import get_args

from screenaudit.errors import InputError
from screenaudit.exports.text import tidy
from screenaudit.options import OUT
from screenaudit.records.published.arithmetic import Benchmarks, arithmetic_remarks, find_benchmarks
from screenaudit.records.published.completeness import completeness_remarks
from screenaudit.records.published.figures import PublishedTable
from screenaudit.records.published.transcript import read_transcript
from screenaudit.results.files import holds, save, set_aside
from screenaudit.results.published import (
    CHECK_FILE,
    CheckedRow,
    CheckedTable,
    Kind,
    Level,
    Remark,
    SummaryCheck,
)
from screenaudit.results.recorded import SourceFile
from screenaudit.version import __version__

FILES = (CHECK_FILE, "check.html", "check.pdf")


def check_summary(path: Path, title: str | None = None) -> SummaryCheck:
    tables = read_transcript(path)
    remarks: list[Remark] = []
    checked, ratios = [], 0
    for table in tables:
        benchmarks = find_benchmarks(table)
        remarks += arithmetic_remarks(table, benchmarks)
        checked.append(_checked(table, benchmarks))
        ratios += sum(bool(benchmarks and x.ratio) and x.best_rate is not None for x in table.lines)
    for job in dict.fromkeys(table.job for table in tables):
        remarks += completeness_remarks({t.key: t for t in tables if t.job == job}, job)
    remarks.sort(key=lambda r: (get_args(Level).index(r.level), get_args(Kind).index(r.kind)))
    lines = [line for table in tables for line in table.lines]
    return SummaryCheck(
        title=tidy(title or path.name),
        date=datetime.date.today(),
        version=__version__,
        file=SourceFile(name=tidy(path.name), sha256=hashlib.sha256(path.read_bytes()).hexdigest()),
        rates_checked=sum(bool(line.rate) and line.counted_rate is not None for line in lines),
        ratios_checked=ratios,
        remarks=remarks,
        tables=checked,
    )


def write_check(check: SummaryCheck, source: Path, out: Path) -> Path | None:
    """An earlier check moves aside with its documents. Returns where, if one did."""
    if source.resolve() in [(out / name).resolve() for name in FILES]:
        raise InputError(f"The results would overwrite {source}. Give another {OUT}.")
    content = check.model_dump_json(indent=1).encode()
    out.mkdir(parents=True, exist_ok=True)
    aside = None if holds(out / CHECK_FILE, content) else set_aside(out, FILES)
    save(out / CHECK_FILE, content)
    return aside


def _checked(table: PublishedTable, benchmarks: Benchmarks | None) -> CheckedTable:
    rows = []
    for line in table.lines:
        compared = benchmarks and line.role in ("category", "beside")
        ratio = benchmarks.ratio(line) if benchmarks and compared else None
        if ratio and ratio > 1 and not line.ratio:
            ratio = None  # A small category, left out.
        rows.append(
            CheckedRow(
                category=line.name,
                applicants=line.applicants,
                selected=line.selected,
                published_rate=line.rate.text if line.rate else "",
                published_ratio=line.ratio.text if line.ratio else "",
                rate=None if line.counted_rate is None else float(line.counted_rate),
                ratio=None if ratio is None else float(ratio),
            )
        )
    benchmark = benchmarks.due.name if benchmarks else None
    return CheckedTable(job=table.job, table=table.key, benchmark=benchmark, rows=rows)
