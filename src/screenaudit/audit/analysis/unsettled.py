"""Tests that stand in the way of `clear`, and what would settle them."""

from collections.abc import Iterator, Sequence

from screenaudit.estimators.verdicts import holds_up_clear
from screenaudit.groups import BY_KEY
from screenaudit.probes.registry import PROBES
from screenaudit.results.bounds import bound_text, widest_open_gap
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import counted
from screenaudit.results.wording import mid_sentence, who


def unsettled_tests(measures: Sequence[Measure], advice: str) -> Iterator[Finding]:
    for probe in PROBES.values():
        own = [measure for measure in measures if measure.probe == probe.name]
        # Once a group is flagged, what else is open about it changes nothing.
        flagged = {m.group for m in own if m.verdict == "flagged" and probe.tests == "groups"}
        awaited = [m for m in own if m.role == "decides" or holds_up_clear(m)]
        awaited = [measure for measure in awaited if measure.group not in flagged]
        unsettled = [measure for measure in awaited if measure.verdict == "inconclusive"]
        if not unsettled:
            continue
        title, more = f"An effect of {probe.topic} is not ruled out", ""
        if probe.open_question:
            title, more = probe.open_question(unsettled)
        sentences = [
            f"In {len(unsettled)} of {counted(len(awaited), 'test')}, the evidence shows neither "
            "that the effect is within tolerance nor that it is beyond.",
            more,
            _widest_bound(unsettled),
            next((_suspect(m) for m in unsettled if m.role == "flags"), ""),
            next((f"In one test, {mid_sentence(m.reason)}" for m in unsettled if m.reason), ""),
        ]
        text = " ".join(filter(None, sentences))
        step = advice or probe.to_settle or _how_to_settle(unsettled)
        yield Finding(level="blocker", probe=probe.name, title=title, text=text, advice=step)


def _suspect(measure: Measure) -> str:
    is_of_people = kind_of(measure).who or measure.attribute in (None, *BY_KEY)
    whom = who(measure) if is_of_people else f"{measure.attribute} {measure.group}"
    return f"For {whom}, the estimate in the test “{kind_of(measure).title}” is beyond its limit."


def _widest_bound(unsettled: Sequence[Measure]) -> str:
    if (widest := widest_open_gap(unsettled)) is None:
        return ""
    return f"The evidence leaves room for a gap of up to {bound_text(widest)}, for {who(widest)}."


def _how_to_settle(unsettled: Sequence[Measure]) -> str:
    sizes = sorted(m.n + m.people_needed for m in unsettled if m.people_needed)
    if len(sizes) <= len(unsettled) / 2:
        return "Read the reason beside each test. A larger audit alone may not settle them."
    enough = sizes[len(unsettled) // 2]
    rounded = round(enough + 5 * 10 ** (len(str(enough)) - 3), 2 - len(str(enough)))
    return (
        f"Run a larger audit. If the estimates hold, about {rounded:,.0f} people would settle "
        f"{'most of these tests' if len(unsettled) > 1 else 'it'}."
    )
