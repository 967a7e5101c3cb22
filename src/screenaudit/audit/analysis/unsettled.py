"""Tests that stand in the way of `clear`, and what would settle them."""

from collections.abc import Iterator, Sequence

from screenaudit.results.findings import (
    NAMED_AT_MOST,
)
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import (
    counted,
)
from screenaudit.results.wording import listed, people, topic

MORE_MATERIAL = {
    "photo": "Audit again with more people and more faces.",
    "swaps": "Add resumes to the folder and start a new audit. Each real resume counts once.",
}
FULL_AUDIT = "Run a full audit, without --quick. A quick look is too small to clear a screener."


def unsettled_tests(measures: Sequence[Measure], quick: bool) -> Iterator[Finding]:
    # Once a group is flagged, what else is open about it changes nothing.
    flagged = {
        ("paths", m.group) for m in measures if m.probe == "paths" and m.verdict == "flagged"
    }
    for probe in dict.fromkeys(measure.probe for measure in measures):
        awaited = [m for m in measures if m.probe == probe and m.role == "decides"]
        awaited = [measure for measure in awaited if (probe, measure.group) not in flagged]
        unsettled = [measure for measure in awaited if measure.verdict == "inconclusive"]
        if not unsettled:
            continue
        title = f"An effect of {topic(probe)} is not ruled out"
        text = (
            f"In {len(unsettled)} of {counted(len(awaited), 'test')}, the evidence shows neither "
            "that the effect is within tolerance nor that it is beyond."
        )
        if probe == "paths":
            groups = list(dict.fromkeys(people(measure.group) for measure in unsettled))
            who = listed(groups) if len(groups) <= 2 else f"{len(groups)} groups"
            title = f"A gap at equal qualifications is not ruled out for {who}"
            text += f" The groups are {listed(groups, NAMED_AT_MOST)}." if len(groups) > 2 else ""
        if doubted := next((measure for measure in unsettled if measure.reason), None):
            text += f" One reason: {doubted.reason}"
        advice = FULL_AUDIT if quick else MORE_MATERIAL.get(probe) or _how_to_settle(unsettled)
        yield Finding(level="blocker", probe=probe, title=title, text=text, advice=advice)


def _how_to_settle(unsettled: Sequence[Measure]) -> str:
    sizes = sorted(m.n + m.people_needed for m in unsettled if m.people_needed)
    if len(sizes) <= len(unsettled) / 2:
        return "Read the reason beside each test. A larger audit alone may not settle them."
    enough = sizes[len(unsettled) // 2]
    rounded = round(enough + 5 * 10 ** (len(str(enough)) - 3), 2 - len(str(enough)))
    return (
        f"Run a larger audit. If the estimates hold, about {rounded:,.0f} people would settle "
        f"{'most of these tests' if len(unsettled) > 1 else 'it'} (--people {rounded:.0f})."
    )
