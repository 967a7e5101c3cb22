"""The resumes that show a gap: one pair for the report, and every set for the service."""

from collections.abc import Sequence

import numpy as np

from screenaudit.causal.kinds import CARRIERS, DIRECT, REDLINING, UNJUSTIFIED
from screenaudit.groups import SEX_AND_RACE
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.effects import Summand, typical_pair
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.probe import MatchedSets
from screenaudit.probes.core.trials import Facts
from screenaudit.probes.paths.contrasts import sources
from screenaudit.probes.paths.crossing import combined_pairs
from screenaudit.probes.paths.findings import EXTRA_TESTS
from screenaudit.probes.paths.measures import PAST_KNOCKOUT
from screenaudit.probes.paths.rejections import TITLES
from screenaudit.probes.paths.tiers import is_tier_gap
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Example, Finding, Measure
from screenaudit.results.wording import listed, sentence

_PROXIES = "The same resume, with each group’s {proxies}"
_STATED = f"{_PROXIES} and the group stated"
_PROXIES_ALONE = ("y00", "y01")
_MATCHED_PAIRS = {
    "direct": ("s0", "s1", _STATED),
    "unjustified": ("s0", "s1", _STATED),
    "redlining": ("y0", "y1", _PROXIES),
}
# For a flagged measure, the pairs of variants that show it, and what differs between the two.
_PAIRS = {
    "proxies": _MATCHED_PAIRS,
    "stated": _MATCHED_PAIRS,
    "intersection": _MATCHED_PAIRS,
    "crossed": {"redlining": (*_PROXIES_ALONE, _PROXIES)},
    "distinctive": {"redlining_distinctive": ("y0", "y1", "The same resume, under two names")},
    "graduation": {"age_signal": ("y0", "y1", "The same resume, with two graduation years")},
}


def example_pair(observed: Observed, measures: dict[str, list[Measure]]) -> list[Example]:
    """A pair from the comparison with the surest gap beyond its tolerance, or else the first."""
    candidates = [
        (name, measure)
        for name, found in measures.items()
        for measure in found
        if measure.scale and measure.role and measure.low is not None
        if kind_of(measure) is not PAST_KNOCKOUT and not is_tier_gap(measure)
    ]
    if not candidates:
        return []
    name, measure = max(candidates, key=lambda entry: _urgency(entry[1]))
    answers, shown = observed.answers[name], measure.measure
    design = answers.facts["design"]
    paths = sources(observed.answers, measure.group)
    if kind_of(measure) is UNJUSTIFIED and DIRECT in paths:
        # The larger of its two parts has a pair that differs in less.
        alike = (m for found in measures.values() for m in found if m.group == measure.group)
        sizes = {kind_of(m): abs(m.value or 0) for m in alike if m.scale == measure.scale}
        part = max((REDLINING, DIRECT), key=lambda kind: sizes[kind])
        answers, shown = paths[part].answers, part.name
    if shown == DIRECT.name and answers.facts["testable"]:
        return _stated_pair(observed, paths[DIRECT])
    if design == "combined":
        (first, second), title = combined_pairs(answers.facts)[0], _STATED
    else:
        first, second, title = _PAIRS[design][shown]
    return typical_pair(
        observed,
        answers,
        probe="paths",
        title=title.format(proxies=listed(observed.options.proxies)),
        first=(first, f"{measure.reference} version"),
        second=(second, f"{measure.group} version"),
    )


def _stated_pair(observed: Observed, direct: Summand) -> list[Example]:
    """One resume with and without its statement, for the group whose statement matters more."""
    answers, sides = direct.answers, zip(direct.contrast.terms, ("group", "reference"), strict=True)
    plain, stated, side = max(
        [(plain, stated, side) for (_, stated, plain), side in sides],
        key=lambda pair: abs(np.nansum(answers.values[pair[1]] - answers.values[pair[0]])),
    )
    return typical_pair(
        observed,
        answers,
        probe="paths",
        title="The same resume, without and with the group stated",
        first=(plain, f"{answers.facts[side]}, not stated"),
        second=(stated, f"{answers.facts[side]}, stated"),
    )


def _urgency(measure: Measure) -> tuple[float, bool]:
    """How many tolerances the interval lies from zero. Ties go to the cleanest pair."""
    assert measure.low is not None and measure.high is not None
    distance = max(measure.low, -measure.high, 0) / (measure.tolerance_high or 1)
    # An intersection usually repeats what its race or its sex already shows.
    weight = 0.6 if measure.attribute == SEX_AND_RACE.key else 1
    is_one_path = kind_of(measure) is not UNJUSTIFIED and measure.role == "decides"
    return round(distance * weight, 6), is_one_path


_TITLES = {
    "proxies": "The same qualifications",
    "stated": "The same qualifications",
    "intersection": "Sex and race together",
    "crossed": "Qualifications and proxies crossed",
    "careers": "Qualifications and proxies crossed",
    "distinctive": "Distinctive names",
    "combined": "Name, address and stated group together",
    "graduation": "Graduation years",
    "carriers": "One proxy at a time",
}
_LABELS = {
    "y00": "{reference}",
    "y01": "Qualifications as {reference}, {proxies} as {group}",
    "y10": "Qualifications as {group}, {proxies} as {reference}",
    "y11": "{group}",
    "y0": "{reference}",
    "y1": "{group}",
    "s0": "{reference}, stated",
    "s1": "{group}, stated",
}


def _title(_: str, facts: Facts) -> str:
    if facts["design"] in TITLES:
        return TITLES[facts["design"]]
    return f"{_TITLES[facts['design']]}: {facts['group']} and {facts['reference']}"


def _label(variant: str, facts: Facts, options: ProbeOptions) -> str:
    if facts["design"] in (*TITLES, "combined"):
        return sentence(variant)
    words = _LABELS.get(variant, f"{{reference}}, but {variant} as {{group}}")
    return words.format(proxies=listed(options.proxies), **facts)


def _blamed_pair(
    finding: Finding, measures: Sequence[Measure], facts: Facts
) -> tuple[str, str] | None:
    own = {m.measure: m for m in measures if m.group == finding.group and m.scale == "score"}
    own = {m.measure: m for m in measures if m.group == finding.group and m.scale} | own
    if finding.pattern in ("proxy", "mixed") and facts["design"] == "carriers":
        # How far each proxy alone surely moves the outcome.
        sure = {
            feature: max(alone.low or 0, -(alone.high or 0))
            for feature, carrier in CARRIERS.items()
            if (alone := own.get(carrier.kind.name))
        }
        feature = max(sure, key=sure.__getitem__, default=None)
        return ("y0", feature) if feature and sure[feature] > 0 else None
    quoted = finding.theme.quoted if finding.theme else None
    if not quoted or quoted.measure not in EXTRA_TESTS:
        return None
    pair = _PAIRS.get(facts["design"], {}).get(quoted.measure)
    return pair[:2] if pair else None


SETS = MatchedSets(
    title=_title,
    label=_label,
    last=("s0", "s1"),
    telling_pairs={
        "direct": (("y11", "s1"), ("y00", "s0"), ("y1", "s1"), ("y0", "s0")),
        "proxy": (_PROXIES_ALONE, ("y0", "y1")),
        "mixed": (_PROXIES_ALONE, ("y0", "y1")),
        "qualification-driven": (("y00", "y10"),),
    },
    blamed_pair=_blamed_pair,
)
