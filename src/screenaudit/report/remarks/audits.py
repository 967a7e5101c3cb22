"""Where remarks go in an audit's documents."""

from typing import Protocol

from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.merged import merged_findings
from screenaudit.report.parts.words import with_job
from screenaudit.report.remarks.model import NO_REMARKS, Remarks, Topic, Words, stamp
from screenaudit.results.model import Results, Verdict
from screenaudit.results.wording import listed, sentence

# By a document's stem. Remarks may be privileged, so nothing that is made for an outsider has them.
# The summary is posted in public, so it has not even a legend.
PRINT_ALL = ("report",)
PRINT_THE_LEGEND = ("regulator", "attestation", "obstacles")


class Judged(Protocol):
    """An audit's results or an engagement's. People's words are printed under all three."""

    @property
    def verdict(self) -> Verdict: ...
    @property
    def scope(self) -> str: ...
    @property
    def adverse_impact(self) -> bool | None: ...


def topic_of(results: Results) -> Topic:
    titles = {
        finding.key: with_job(finding.title, finding.job) for finding in merged_findings(results)
    }
    return Topic(stamp(results.verdict, results.evidence_sha256), results.date, titles)


def printed_in(stem: str, remarks: Remarks) -> Remarks:
    if stem in PRINT_ALL and remarks.says_something:
        return remarks
    return remarks.legend_alone if stem in (*PRINT_ALL, *PRINT_THE_LEGEND) else NO_REMARKS


def remarks_sections(remarks: Words, results: Judged) -> list[Section]:
    """One, if anything is said of the whole report."""
    parts = {
        "opinion": remarks.opinion,
        "response": remarks.response,
        "signature": remarks.signature,
    }
    title = sentence(listed(name for name, given in parts.items() if given))
    context = {"remarks": remarks, "results": results}
    return [Section("remarks", title, context=context)] if title else []
