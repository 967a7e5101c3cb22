"""What the people who are in the files, but in no table, could do to a ratio."""

from collections.abc import Iterator
from typing import NamedTuple

from screenaudit.estimators.rates import Tally
from screenaudit.exports.applicants import Applicants, Untabled
from screenaudit.exports.labels import UNDECIDED
from screenaudit.groups import Attribute
from screenaudit.records.counts import attribute_codes, pooled_counts
from screenaudit.results.numbers import counted


class Supposition(NamedTuple):
    doubt: str  # Its kind.
    tallies: dict[str, Tally]  # What it adds to each category.
    premise: str

    def applies_to(self, group: str, reference: str) -> bool:
        return bool(self.tallies[group].rejected or self.tallies[reference].selected)

    def reason(self, group: str, figure: str, ratio: float) -> str:
        ours, everyone = self.tallies[group].people, sum(t.people for t in self.tallies.values())
        ours_, all_ = (counted(n, "person", "people") for n in (ours, everyone))
        return f"{self.premise.format(ours=ours_, all=all_)}, its {figure} would be {ratio:.2f}."


def suppositions(applicants: Applicants, attribute: Attribute) -> Iterator[Supposition]:
    def added(some: Untabled, *, selected: bool = False) -> dict[str, Tally]:
        codes = attribute_codes(applicants, some)[attribute]
        return pooled_counts(attribute, codes, selected * some.people, some.people).tallies

    yield Supposition(
        "undecided",
        added(applicants.undecided),
        "No outcome is recorded for {ours} in this category. Were everyone without one counted "
        "as not selected",
    )
    if _may_have_passed(applicants):
        yield Supposition(
            "unfinished",
            added(applicants.undecided, selected=True),
            "The file does not say whether the tool passed {all} who withdrew or have no "
            "outcome. This category has {ours} among them. Were they all counted as selected",
        )
    yield Supposition(
        "earlier",
        added(applicants.earlier),
        "The tables leave out {ours} in this category as stopped before the tool’s step. Were "
        "everyone who stopped there counted as turned away by the tool",
    )
    yield Supposition(
        "unmatched",
        added(applicants.unmatched),
        "The second file holds {ours} in this category whom the file of applicants lacks. Were "
        "everyone whom it lacks counted as not selected",
    )


def _may_have_passed(applicants: Applicants) -> bool:
    """A status such as "In progress" or "Withdrew" replaces the one that passing the tool gave."""
    if "reached" in applicants.columns:
        fields = {"reached"}
    else:
        fields = {"selected"} if applicants.stages else {"selected", "reason"}
    return any(m.field in fields and m.meaning in UNDECIDED for m in applicants.mappings)
