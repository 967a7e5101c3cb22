"""Small applicant exports, and ways to look at their results."""

import csv
import re
import shlex

from screenaudit.records.audit import audit_records
from screenaudit.records.options import RecordsOptions

AGGREGATED = {"count": "applicants", "selected_count": "selected"}


def write(folder, header, rows, name="export.csv", **dialect):
    path = folder / name
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([header.split(","), *rows])
    return path


def people(*cells, selected, of):
    """One row a person: the cells, then yes or no."""
    return [(*cells, "Yes")] * selected + [(*cells, "No")] * (of - selected)


def audit(folder, header, rows, **options):
    return audit_records(write(folder, header, rows), RecordsOptions(**options))


def one(results, measure, group, job=None, **fields):
    """The only measure that fits. Other keywords match its fields or its details."""
    (found,) = (
        m
        for m in results.measures
        if (m.measure, m.group, m.job) == (measure, group, job)
        and all(getattr(m, name, m.details.get(name)) == value for name, value in fields.items())
    )
    return found


def accounting(found):
    return {line.label: line.rows for line in found.accounting}


def offered(refusal, flag):
    """The values that a refusal suggests for a flag, as a shell would read them."""
    found = re.findall(rf"(?:give|or|with|:) {flag} ('[^']*'|[^\s,;]*\w)", str(refusal.value), re.I)
    return [shlex.split(value)[0] for value in found]
