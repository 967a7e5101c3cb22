"""Words and sentences about one impact ratio."""

import math
from collections.abc import Sequence

from screenaudit.audit.recorded.selections import number
from screenaudit.groups import OLDER, YOUNGER
from screenaudit.records.text import listed, quoted
from screenaudit.results.model import Measure

NAMED_AT_MOST = 4
MORE_DATA = "Add data from a longer period, or from similar use of the tool elsewhere."


def counts_sentence(m: Measure) -> str:
    ours, theirs, of = m.selected or 0, figure(m, "reference_selected"), figure(m, "reference_n")
    verb = "were selected" if m.cutoff is None else "passed"
    if "stage" in m.details:
        verb = "moved on"
    setting = where(m).strip()
    return (
        f"{setting[:1].upper() + setting[1:] + ', ' if setting else ''}{ours:,} of {m.n:,} "
        f"{who(m.group)} {verb} ({ours / m.n:.1%}), against {theirs:,.0f} of {of:,.0f} "
        f"{who(m.reference)} ({theirs / of:.1%})."
    )


def size_sentence(m: Measure) -> str:
    text = f"The impact ratio is {ratio_text(m)}{interval_text(m)}"
    if m.verdict == "flagged":
        text += f", and chance is an unlikely cause (adjusted {p_text(m.p_adjusted or 0)})"
    text += "."
    if m.verdict == "flagged" and (missing := round(figure(m, "shortfall"))):
        text += f" The group is about {missing:,} short of the two groups' combined rate."
    if m.measure == "pair_ratio":
        text += " The top group is too small to test against, so this is the surest comparison."
    if m.details["flip_flop"]:
        text += " Moving one selection would reverse the gap."
    elif m.details["small_sample"]:
        text += " The sample is small."
    if m.attribute == "age":
        text += " Four-fifths applies to age only by analogy"
        text += ", and federal law protects only those 40 and over." if m.group == YOUNGER else "."
    return text


def more_data(m: Measure) -> str:
    advice = MORE_DATA
    if m.people_needed:
        advice += (
            f" If the rates hold, a file about {math.ceil(1 + m.people_needed / m.n):,} times "
            f"as large would settle it for {who(m.group)}."
        )
    if figure(m, "reference_n", m.n) * 10 < m.n:
        advice += (
            f" The top group, {m.reference}, has only {figure(m, 'reference_n'):,.0f} people; "
            "--exclude-small leaves out categories under 2%."
        )
    return advice


def names(measures: Sequence[Measure]) -> str:
    within = {"adjusted_ratio": " within jobs"}
    each = (
        f"{who(m.group)}{within.get(m.measure, '')}{where(m)} ({ratio_text(m)})" for m in measures
    )
    return listed(each, NAMED_AT_MOST)


def who(group: str | None) -> str:
    return f"applicants {group.lower()}" if group in (YOUNGER, OLDER) else f"{group} applicants"


def where(m: Measure) -> str:
    """Words that set a ratio apart from the main pooled table's, with a space before them."""
    words = "" if m.job is None else f" in {quoted(m.job)}"
    if "stage" in m.details:
        words += f" at the step to {quoted(str(m.details['stage']))}"
    if m.cutoff is not None and not m.details["main"] and m.measure != "median_ratio":
        words += f" at a cutoff of {number(m.cutoff)}"
    return words


def ratio_text(m: Measure) -> str:
    """To two places, or as many as keep a ratio below the limit from being printed as it."""
    value, limit = m.value or 0.0, m.tolerance_low or 0.0
    places = next((p for p in range(2, 8) if value >= limit or round(value, p) < limit), 8)
    return f"{value:.{places}f}"


def interval_text(m: Measure) -> str:
    return "" if m.low is None else f" (95% interval {m.low:.2f} to {m.high:.2f})"


def p_text(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def figure(m: Measure, name: str, otherwise: float = 0) -> float:
    value = m.details.get(name)
    return otherwise if value is None else float(value)
