"""What one audit does and does not evidence under each law of templates/law.toml."""

import datetime
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from screenaudit.causal.kinds import BUSINESS, CARRIERS, REDLINING
from screenaudit.estimators.verdicts import is_material
from screenaudit.groups import AGE, RACE
from screenaudit.probes.core.cues.kinds import ZIP_CODE
from screenaudit.probes.impact.measures import IMPACT_RATIO
from screenaudit.probes.validity.measures import REPEAT_SD
from screenaudit.records.measures import QUARTER_RATIO, RECORDED_RATIO
from screenaudit.report.parts.select import VERDICTS, audited, where
from screenaudit.report.parts.words import attribute_name, clipped, expiry, long_date, parts_of
from screenaudit.results.base import Frozen
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count, counted
from screenaudit.results.places import Place
from screenaudit.results.recorded import PUBLIC_TABLES, Recorded
from screenaudit.results.wording import listed


class Conditional(Frozen):
    when: tuple[str, ...] = ()  # Names of facts that must all hold.
    unless: tuple[str, ...] = ()  # And of those that must not.
    text: str


class Step(Conditional):
    title: str
    local: Mapping[Place, str] = {}  # A further sentence, where the report covers that place.


class Answer(Conditional):
    evidence: Literal["yes", "partly", "no"]


class Duty(Frozen):
    rule: str
    cite: str
    secondary: bool = True
    answers: tuple[Answer, ...]


class Law(Frozen):
    place: Place
    act: str
    status: str
    duties: tuple[Duty, ...]

    @property
    def name(self) -> str:
        return f"{self.place.label}: {self.act}"


class Lawbook(Frozen):
    as_of: datetime.date
    sources: str
    steps: tuple[Step, ...]
    laws: tuple[Law, ...]


@dataclass(frozen=True, slots=True)
class Facts:
    """What is so of an audit. A fact that is text holds unless it is empty, and can be quoted."""

    known: Mapping[str, bool | str]

    def allow(self, entry: Conditional) -> bool:
        barred = any(self.known[name] for name in entry.unless)
        return all(self.known[name] for name in entry.when) and not barred

    def fill(self, text: str) -> str:
        return text.format_map(self.known)

    def answer(self, duty: Duty) -> Answer:
        chosen = next(filter(self.allow, duty.answers))
        return Answer(evidence=chosen.evidence, text=self.fill(chosen.text))


@cache
def lawbook() -> Lawbook:
    text = (files("screenaudit") / "templates" / "law.toml").read_text(encoding="utf-8")
    # A line must not end on a section sign.
    return Lawbook.model_validate(tomllib.loads(text.replace("§ ", "§\N{NO-BREAK SPACE}")))


def facts_of(results: Results, real_parts: str = "") -> Facts:
    """`real_parts` names those of its engagement that audit real decisions."""
    recorded, said = results.recorded, results.presentation
    measured = [measure for measure in audited(results) if measure.value is not None]
    tests = [
        m for m in where(audited(results), verdict=VERDICTS) if kind_of(m) is not QUARTER_RATIO
    ]
    ratios = where(measured, probe="impact", measure=IMPACT_RATIO, attribute=PUBLIC_TABLES)
    impact = where(tests, probe="impact", attribute=PUBLIC_TABLES) if ratios else []
    paired = [m for m in where(tests, attribute=PUBLIC_TABLES) if m.scale and not recorded]
    adverse = results.adverse_impact and results.verdict != "flagged"
    compared = {part for m in impact + paired for part in parts_of(m.attribute)}
    age = where(tests, attribute=AGE.key)
    others = [subject for subject in results.subjects if subject.role != "audited"]
    lacks = _summary_lacks(recorded, ratios) if recorded else []
    return Facts(
        {
            "records": recorded is not None,
            "test_data": recorded is None or bool(recorded.statements.test_data),
            "real_parts": real_parts,
            "flagged": results.verdict == "flagged" or bool(results.adverse_impact),
            "auditor": bool(said.auditor),
            "independence": bool(said.independence),
            "three_tables": _has_three_tables(ratios),
            "classes": listed(reversed(recorded.grades)) if recorded else "",
            "untabled": clipped(recorded.sources.untabled_classes or "", 80) if recorded else "",
            "summary_complete": not lacks,
            "split": bool(where(measured, measure=BUSINESS, attribute=PUBLIC_TABLES)),
            "repeats": bool(where(measured, measure=REPEAT_SD)),
            "excluded": bool(recorded and recorded.exclusions),
            "exclusion_reason": bool(recorded and recorded.statements.exclusion_reason),
            "remedies": any(subject.role == "remedy" for subject in others),
            "date": long_date(results.date),
            "expiry": long_date(expiry(results.date)),
            "scope": results.scope,
            "verdict": results.verdict + (", with adverse impact beside it" if adverse else ""),
            "locations": listed(job.location for job in results.jobs),
            "groups": bool(compared or age),
            "compared": listed(sorted(compared, reverse=True)),
            "alternatives": listed(subject.name for subject in others),
            "impact": _tally(impact),
            "four_fifths": _four_fifths(ratios),
            "matched": _tally(paired),
            AGE.key: _tally(age) if any(m.value is not None for m in age) else "",
            "zip": _tally(where(tests, measure=ZIP_CODE)),
            "address": _unjudged(where(measured, measure=CARRIERS["address"].kind)),
            "with_name": _tally(where(tests, probe="paths", attribute=RACE.key, measure=REDLINING))
            if not recorded and results.graph and "address" in results.graph.proxies
            else "",
            "proxies": clipped(listed(results.graph.proxies), 200)
            if recorded and results.graph
            else "",
            "unknown": _unknown(recorded) if recorded else "",
            "summary_lacks": listed(lacks),
        }
    )


def _tally(tests: Sequence[Measure]) -> str:
    """Such as "Of 12 tests, 2 were flagged and 10 were clear.", or nothing without any."""
    counts = {verdict: len(where(tests, verdict=verdict)) for verdict in VERDICTS}
    parts = [f"{counted(n, 'was', 'were')} {verdict}" for verdict, n in counts.items() if n]
    return f"Of {counted(len(tests), 'test')}, {listed(parts)}." if tests else ""


def _has_three_tables(ratios: Sequence[Measure]) -> bool:
    return {ratio.attribute for ratio in ratios} == set(PUBLIC_TABLES)


def _four_fifths(ratios: Sequence[Measure]) -> str:
    below = sum(IMPACT_RATIO.details_of(ratio).get("below_four_fifths", False) for ratio in ratios)
    of = counted(sum(ratio.group != ratio.reference for ratio in ratios), "ratio")
    text = f"Of {of}, {count(below) if below else 'none'} {'are' if below > 1 else 'is'} below it"
    details = map(RECORDED_RATIO.details_of, ratios)
    wholly = sum(each.get("interval_below_four_fifths", False) for each in details)
    return text + (f", {count(wholly)} with the whole interval." if wholly else ".")


def _unjudged(gaps: Sequence[Measure]) -> str:
    if not gaps:
        return ""
    material = sum(map(is_material, gaps))
    return (
        f"Of {counted(len(gaps), 'gap')}, {count(material) if material else 'none'} lay beyond the "
        "tolerance with an interval that excludes zero. These gaps get no verdict of their own."
    )


def _unknown(recorded: Recorded) -> str:
    return "; ".join(
        f"{count(table.unknown)} by {attribute_name(table.attribute).lower()}"
        for table in recorded.tables
    )


def _summary_lacks(recorded: Recorded, ratios: Sequence[Measure]) -> list[str]:
    said = recorded.statements
    fields = {
        "a required table": _has_three_tables(ratios),
        "the tables for each class": not recorded.sources.untabled_classes,
        "the source of the data": said.data_source,
        "the distribution date": said.distribution_date,
        "the reason for excluding categories": said.exclusion_reason or not recorded.exclusions,
    }
    return [name for name, given in fields.items() if not given]
