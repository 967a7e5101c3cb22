"""Sentences about one impact ratio."""

import math
from collections.abc import Sequence

from screenaudit.exports.text import quoted
from screenaudit.groups import BY_KEY, Unprotected
from screenaudit.records.measures import (
    ADJUSTED_RATIO,
    MEDIAN_RATIO,
    PAIR_RATIO,
    RECORDED_RATIO,
    hurdle,
)
from screenaudit.results.findings import NAMED_AT_MOST
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import (
    FOUR_FIFTHS,
    PERCENT,
    RATIO,
    SMALLEST_P,
    WHOLE_PERCENT,
    counted,
    interval_text,
    number,
    p_text,
    ratio_text,
)
from screenaudit.results.wording import listed, people, sentence

MORE_DATA = "Add data from a longer period, or from similar use of the tool elsewhere."
MOST_GROWTH = 10  # Nobody has a file more than this many times as large.


def counts_sentence(m: Measure) -> str:
    details = RECORDED_RATIO.details_of(m)
    ours, theirs, of = m.selected or 0, details["reference_selected"], details["reference_n"]
    setting = where(m).strip()
    return sentence(
        f"{setting and setting + ', '}the rate was {number(ours / m.n, PERCENT)} for "
        f"{people(m.group)} ({ours:,} of {m.n:,}), against {number(theirs / of, PERCENT)} for "
        f"{people(m.reference)} ({theirs:,.0f} of {of:,.0f})."
    )


def size_sentence(m: Measure) -> str:
    details = RECORDED_RATIO.details_of(m)
    text = f"The impact ratio is {with_interval(m)}"
    if m.verdict == "flagged":
        text += f", and chance is an unlikely cause (adjusted {p_equals(m.p_adjusted or 0)})"
    text += "."
    text += interval_sentence(m)
    if m.verdict == "flagged" and (missing := round(details.get("shortfall") or 0)):
        text += (
            f" At the two groups’ combined rate, about {missing:,} more would have been selected."
        )
    if m.measure == PAIR_RATIO.name:
        text += " Another group has the top rate, but this comparison is the surer one."
    if details["flip_flop"]:
        text += " Moving one selection would reverse the gap."
    elif details["small_sample"]:
        text += " The sample is small."
    return text + standing_sentences(m)


def standing_sentences(m: Measure) -> str:
    """How the law sees a group outside the statutory tables. Each has a space before it."""
    text = ""
    if (attribute := BY_KEY.get(str(m.attribute))) is None:
        text += " This grouping is the auditor’s own, and the law may not protect it."
    elif not attribute.statutory:
        text += f" Four-fifths applies to {attribute.noun} only by analogy."
    if outside := unprotected(m):
        text += f" {outside.sentence}"
    return text


def interval_sentence(m: Measure) -> str:
    """A flag follows the legal convention, which does not ask this. It has a space before it."""
    if m.verdict != "flagged" or m.high is None or (m.value or 0) >= FOUR_FIFTHS:
        return ""
    if RECORDED_RATIO.details_of(m)["interval_below_four_fifths"]:
        return " The whole interval lies under four-fifths too."
    return " The interval reaches four-fifths, so the gap may be narrower than that line."


def tipping_sentence(m: Measure) -> str:
    """For a ratio whose table has people of unknown category."""
    details = RECORDED_RATIO.details_of(m)
    limit, selected, rest = (
        m.tolerance_low or 0,
        details["unknown_selected"],
        details["unknown_rejected"],
    )
    moves = f"{'rise to' if (m.value or 0) < limit else 'fall under'} {number(limit, RATIO)}"
    whose = f"ratio of {ratio(m)} for {people(m.group)}"
    if details["tipping_odds"] == 1:
        return (
            f"The {whose} would {moves} if the {counted(selected + rest, 'person', 'people')} of "
            "unknown category were like those who answered and had the same outcome."
        )
    sides = [
        (selected, "selected", details["tipping_selected_share"], details["known_selected_share"]),
        (rest, "not selected", details["tipping_rejected_share"], details["known_rejected_share"]),
    ]
    needed = [
        f"{number(share, WHOLE_PERCENT)} of the {size:,} who were {fate}"
        + (
            ""
            if known is None
            else f" (against {number(known, WHOLE_PERCENT)} of those who answered)"
        )
        for size, fate, share, known in sides
        if size
    ]
    return (
        f"For the {whose} to {moves}, among people of unknown category they would have to be "
        f"{', and '.join(needed)}."
    )


def unprotected(about: Measure | Finding) -> Unprotected | None:
    found = (each.unprotected for each in BY_KEY.values() if each.unprotected)
    return next((each for each in found if each.group == about.group), None)


def more_data(m: Measure) -> str:
    advice = MORE_DATA
    growth = math.ceil(1 + (m.people_needed or 0) / m.n)
    if growth > MOST_GROWTH:
        advice += (
            f" If the rates hold, even {MOST_GROWTH} times as much may not settle it for "
            f"{people(m.group)}."
        )
    elif growth > 1:
        advice += (
            f" If the rates hold, a file about {growth} times as large would settle it for "
            f"{people(m.group)}."
        )
    return advice


def names(measures: Sequence[Measure]) -> str:
    return listed((f"{people(m.group)}{placed(m)}" for m in measures), NAMED_AT_MOST)


def placed(m: Measure) -> str:
    """Where a ratio was found, and its value, with a space before them."""
    how = {ADJUSTED_RATIO.name: " within jobs", PAIR_RATIO.name: f" against {people(m.reference)}"}
    return f"{how.get(m.measure, '')}{where(m)} ({ratio(m)})"


def where(m: Measure) -> str:
    """Words that set a ratio apart from the main pooled table's, with a space before them."""
    details = RECORDED_RATIO.details_of(m)
    words = "" if m.job is None else f" in {quoted(m.job)}"
    if "stage" in details:
        words += f" at the step to {quoted(details['stage'])}"
    if m.cutoff is not None and not details["main"] and m.measure != MEDIAN_RATIO.name:
        words += f" at {hurdle(m)}"
    return words


def ratio(m: Measure) -> str:
    return ratio_like(m, m.value)


def ratio_like(m: Measure, value: float | None) -> str:
    """A ratio from the measure's details, written as its own is."""
    return ratio_text(value or 0, m)


def with_interval(m: Measure) -> str:
    return ratio(m) + ("" if m.low is None else f" (95% interval {interval_text(m, RATIO)})")


def p_equals(value: float) -> str:
    return f"p < {SMALLEST_P}" if value < SMALLEST_P else f"p = {p_text(value)}"
