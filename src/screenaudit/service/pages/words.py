"""What the pages call things, beyond the report's own words."""

import datetime
import re

from screenaudit.report.parts.words import long_date, titled
from screenaudit.results.places import Place
from screenaudit.screeners.settings import ScreenerSettings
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
    "comparison": ("Comparison", "It gives the differences, with their charts and the method."),
    "engagement": ("Report", "It gives the verdict, and each audit’s findings."),
    "report": ("Report", "It gives the verdict, the findings and the evidence for them."),
    "summary": ("Public summary", "Local Law 144 asks a New York City employer to post it."),
    "regulator": (
        "Technical report",
        "It gives a regulator or an expert the method and every count, without the remarks.",
    ),
    "attestation": ("Attestation", "It tells customers briefly of a clear audit."),
    "obstacles": ("What stands in the way of an attestation", "It is for the screener’s vendor."),
    "bundle": (
        "Evidence bundle",
        "Anyone can recompute the figures from it. It has no remarks.",
    ),
    "results": ("Results", "It has every figure, for a program to read."),
    "measures": ("Measures", "It has every figure, for a spreadsheet."),
    "regression": (
        "Regression test",
        "It gives the vendor the pairs of resumes behind each cause.",
    ),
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
    "laws": "Places for the report’s law table",
    "every_days": "Days between checks",
}
PLACES = [place for place in Place if place is not Place.US]
SOURCES = {
    "screener": "Test of a screener",
    "round": "Test of a screener, by upload",
    "records": "Recorded decisions",
}
CHECKS = {"consistent": "No change seen", "different": "Changed", "inconclusive": "Not settled"}
JOB_PAGES = {kind: f"/{kind}s" for kind in ("comparison", "engagement", "verification")}
_SETTING = re.compile(
    rf"(?<![\w/:.])\[*screener\.((?:{'|'.join(ScreenerSettings.model_fields)})(?:\.\w+)?)\b\]*"
)
LONG_SILENCE = 10  # Seconds.
DECISIONS = {"yes": "Selected", "no": "Not selected"}


def moment(when: datetime.datetime) -> str:
    utc = when.astimezone(datetime.UTC) if when.tzinfo else when
    return f"{long_date(utc)}, {utc:%H:%M} UTC"


def in_form_words(message: str) -> str:
    """A message names fields and settings by their keys, which suits the API and the operator."""

    def label(found: re.Match[str]) -> str:
        return f"“{FIELDS.get(found[1]) or titled(found[1])}”" if found[1] in OFFERED else found[0]

    def setting(found: re.Match[str]) -> str:
        return f"the screener’s “{re.sub('[._]', ' ', found[1])}” setting"

    message = _SETTING.sub(setting, re.sub(r"“(\w+)”", label, message))
    return message.replace("spending_cap", "the spending cap")


def file_size(size: int) -> str:
    if size < MEGABYTE:
        return f"{max(1, size / 1000):,.0f} kB"
    return f"{size / MEGABYTE:,.1f} MB".replace(".0 ", " ")
