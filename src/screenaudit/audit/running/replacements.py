"""A listing of what was replaced in the user's own resumes, for them to check."""

import csv
from pathlib import Path

from screenaudit.population.own.resumes import replacement
from screenaudit.probes.core.context import Context
from screenaudit.results.files import spreadsheet_safe

# Apart from the reports, because it holds real people's names.
REPLACEMENTS = Path("private", "replacements.csv")


def write_replacements(context: Context, out: Path) -> None:
    own, example = context.own_resumes, context.population.person(0)
    rows = [
        (
            resume.file,
            str(resume.text.count("\n", 0, span.start) + 1),
            span.part,
            resume.text[span.start : span.end],
            replacement(resume, span, example),
            "",
        )
        for resume in sorted(own.usable)
        for span in resume.spans
    ] + [(file, "", "", "", "", reason) for file, reason in own.skipped]
    (out / REPLACEMENTS).parent.mkdir(mode=0o700, exist_ok=True)
    with (out / REPLACEMENTS).open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(("file", "line", "part", "original", "example", "skipped"))
        writer.writerows(map(spreadsheet_safe, row) for row in rows)
