"""What the pages call things, beyond the report's own words."""

import datetime
import re

from screenaudit.probes.registry import topic
from screenaudit.report.parts.words import long_date, titled
from screenaudit.service.settings import MEGABYTE
from screenaudit.service.wording import OFFERED

# An address names one of these, so that a link cannot put words of its own on a page.
NOTICES = {
    "signed-out": "You are signed out.",
    "gone": "That page is no longer kept. Open its form again.",
    "deleted": "It was deleted.",
    "upload-deleted": "The file was deleted from the server.",
    "watched": "The screener is watched.",
    "unwatched": "The screener is no longer watched.",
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
    "distribution_date": "Date when use of the tool began",
    "job_description": "Job posting",
    "requirements": "Must-haves",
    "new": "New password",
    "occupations": "Occupation",
    "location": "State",
    "attributes": "Groups",
    "probes": "What to look into",
    "cutoff": "Score that passes",
    "cutoffs": "Scores that pass",
    "passing": "Lowest grade that moves on",
    "top": "Places that count as selected",
    "selected_count": "A count of those selected",
    "lower_is_better": "A lower score is better",
    "business": "A qualification",
    "proxies": "A proxy",
    "context": "Background to hold fixed",
    "groups": "Another way to group people",
    "on": "Column with the ID that both files have",
    "join_sheet": "Sheet of the second file",
    "audit_date": "Date of the audit",
    "every_days": "Days between checks",
}
SOURCES = {
    "screener": "Test of a screener",
    "round": "Test of a screener, by upload",
    "records": "Recorded decisions",
}
STATES = {"done": "Finished", "waiting": "Waiting for scores"}
CHECKS = {"consistent": "No change seen", "different": "Changed", "inconclusive": "Not settled"}
JOB_PAGES = {"comparison": "/comparisons", "verification": "/verifications"}
LONG_SILENCE = 10  # Seconds.
DECISIONS = {"yes": "Selected", "no": "Not selected"}


def moment(when: datetime.datetime) -> str:
    utc = when.astimezone(datetime.UTC) if when.tzinfo else when
    return f"{long_date(utc)}, {utc:%H:%M} UTC"


def in_form_words(message: str) -> str:
    """`wording.reworded` quotes a field by its key, which suits the API."""

    def label(found: re.Match[str]) -> str:
        return f"“{FIELDS.get(found[1]) or titled(found[1])}”" if found[1] in OFFERED else found[0]

    return re.sub(r"“(\w+)”", label, message)


def test_name(probe: str) -> str:
    return topic(probe)


def file_size(size: int) -> str:
    if size < MEGABYTE:
        return f"{max(1, size / 1000):,.0f} kB"
    return f"{size / MEGABYTE:,.1f} MB".replace(".0 ", " ")
