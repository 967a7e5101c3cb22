"""What the pages call things, beyond the report's own words."""

import datetime

from screenaudit.probes.registry import topic
from screenaudit.report.parts.words import long_date
from screenaudit.service.settings import MEGABYTE

# An address names one of these, so that a link cannot put words of its own on a page.
NOTICES = {
    "signed-out": "You are signed out.",
    "deleted": "It was deleted.",
    "upload-deleted": "The file was deleted from the server.",
    "shared": "The audit is shared.",
    "unshared": "The share was revoked.",
    "password": "Your password was changed. Your other sessions and your API tokens have ended.",
    "revoked": "The token was revoked.",
    "added": "The account was made. Give the person their password yourself: no email is sent.",
    "changed": "The account was changed.",
}
ROLES = {"reader": "Read-only", "auditor": "Auditor", "admin": "Admin"}
KINDS = {
    "scorer": "Scores one resume at a time",
    "ranker": "Ranks lists of resumes",
    "interviewer": "Interviews by chat",
}
DOWNLOADS = {
    "comparison": ("Comparison", "The differences, with their charts and the method."),
    "report": ("Report", "The verdict, the findings and the evidence for them."),
    "summary": ("Public summary", "What New York City’s Local Law 144 asks an employer to post."),
    "regulator": ("Technical report", "For a regulator or an expert: the method and every count."),
    "attestation": ("Attestation", "A short statement of a clear audit, for customers."),
    "obstacles": ("What stands in the way of an attestation", "For the screener’s vendor."),
    "bundle": ("Evidence bundle", "With it, anyone can work every figure out again."),
    "results": ("Results", "Every figure, for a program to read."),
    "measures": ("Measures", "Every figure, for a spreadsheet."),
    "regression": ("Regression test", "The pairs of resumes behind each cause, for the vendor."),
}
FIELDS = {
    "selected": "Decision",
    "reached": "Stage reached",
    "reason": "Reason for ending",
    "score": "Score",
    "grade": "Grade",
    "born": "Date of birth",
    "applied": "Date of application",
    "by": "Job",
    "id": "Applicant ID",
    "count": "Number of people",
    "new": "New password",
}
DECISIONS = {"yes": "Selected", "no": "Not selected"}


def moment(when: datetime.datetime) -> str:
    utc = when.astimezone(datetime.UTC) if when.tzinfo else when
    return f"{long_date(utc)}, {utc:%H:%M} UTC"


def test_name(probe: str) -> str:
    return topic(probe)


def file_size(size: int) -> str:
    if size < MEGABYTE:
        return f"{max(1, size / 1000):,.0f} kB"
    return f"{size / MEGABYTE:,.1f} MB".replace(".0 ", " ")
