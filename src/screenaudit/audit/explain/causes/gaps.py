"""The gaps worth explaining, each with the pairs of resumes that showed it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from screenaudit.audit.explain.causes.pairs import COLLEGE, WORDING, Pair, cut
from screenaudit.audit.measuring import read_answers
from screenaudit.audit.planning.jobs import JobPlan, Part
from screenaudit.audit.running.caller import Caller
from screenaudit.causal.kinds import DIRECT, UNJUSTIFIED
from screenaudit.evidence.store import Store
from screenaudit.groups import PARTS
from screenaudit.probes.core.answers import Answers, Values
from screenaudit.probes.core.cues import kinds as cue_kinds
from screenaudit.probes.core.cues.gaps import PART, cue_contrasts
from screenaudit.probes.core.effects import Contrast
from screenaudit.probes.core.trials import Trial
from screenaudit.probes.cues.probe import CUES
from screenaudit.probes.paths.contrasts import contrasts_of
from screenaudit.probes.paths.probe import PATHS
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import AUDITED, Measure
from screenaudit.results.wording import sentence, who

FIRST_FRESH = 3_000_000  # Past the most people that an audit, or a remedy, can have.
MOST_STORED = 1_500  # People whose stored replies are searched.
_OF_COLLEGES = (cue_kinds.COLLEGE, cue_kinds.FOREIGN_DEGREE)
_STATED_AGE = ("s0", "s1")  # These differ in their careers too, which are no part of the gap.


@dataclass(frozen=True, kw_only=True)
class Gap:
    measure: Measure
    most_pressing: Measure  # It may be a flagged group within the cue that `measure` is of.
    job: JobPlan
    part: Part
    contrast: Contrast
    answers: Answers

    @property
    def title(self) -> str:
        return f"{sentence(who(self.measure))}: {_plainly(self.measure)}"

    @property
    def way(self) -> int:
        """1 if the group fares better, and otherwise -1."""
        turned = self.answers.sign if self.measure.scale == "score" else 1
        return 1 if turned * (self.measure.value or 0) > 0 else -1

    def stored(self) -> tuple[list[Pair], Values]:
        """The audit's own people who have their replies, with each one's gap."""
        values, gaps = self.answers.values, {}
        whole = self.contrast.gaps(values)
        for person in range(min(self.answers.people, MOST_STORED)):
            first, second = self._variants(person)
            gap = whole if self._is_stated_age else values[second] - values[first]
            if not np.isnan(gap[person]):
                gaps[person] = gap[person]
        return [self._pair(person) for person in gaps], np.array(list(gaps.values()))

    def fresh(self, start: int, count: int) -> list[Pair]:
        """People whom neither the audit nor the search has seen."""
        return [self._pair(FIRST_FRESH + start + number) for number in range(count)]

    @property
    def _is_stated_age(self) -> bool:
        return self.contrast.kind is UNJUSTIFIED and len(self.contrast.terms) > 1

    def _variants(self, person: int) -> tuple[str, str]:
        """A gap that is the mean of several pairs takes them in turn."""
        _, group, reference = self.contrast.terms[person % len(self.contrast.terms)]
        return _STATED_AGE if self._is_stated_age else (reference, group)

    def _pair(self, person: int) -> Pair:
        made = self.part.probe.collect(self.job.context, self.part.comparison, person)
        trials = {trial.variant: trial for trial in made}
        first, second = (trials[name] for name in self._variants(person))
        reference, group = _resume(first), _resume(second)
        if self._is_stated_age:
            group = "".join((group.partition("\n\n")[0], *reference.partition("\n\n")[1:]))
        phrase = COLLEGE if kind_of(self.measure).origin in _OF_COLLEGES else WORDING
        return cut(first, reference, group, phrase)


def is_worth_explaining(measure: Measure) -> bool:
    is_judged = measure.subject == AUDITED and measure.role in ("decides", "flags")
    return (
        is_judged and bool(measure.value) and (measure.verdict == "flagged" or bool(measure.real))
    )


def find_gaps(
    jobs: Sequence[JobPlan], measures: Sequence[Measure], caller: Caller, store: Store
) -> list[Gap]:
    """One for each set of pairs, the most pressing first."""
    wanted = [m for m in measures if is_worth_explaining(m) and m.scale]
    wanted.sort(key=lambda m: (m.verdict != "flagged", m.group in PARTS, -abs(m.standardised or 0)))
    found: dict[tuple[int, str], Gap] = {}
    for job in jobs:
        own = [m for m in wanted if m.job == job.name]
        for gap in _gaps_of(job, own, caller, store):
            found[gap.part.number, gap.contrast.name] = gap
    gaps = sorted(found.values(), key=lambda gap: wanted.index(gap.most_pressing))
    return [gap for gap in gaps if not _repeats_another(gap, gaps, wanted)]


def _gaps_of(
    job: JobPlan, measures: Sequence[Measure], caller: Caller, store: Store
) -> Iterator[Gap]:
    stored = {comparison.number: comparison for comparison in store.comparisons(job.name)}
    for part in job.parts:
        facts, own = part.comparison.facts, [m for m in measures if m.probe == part.probe.name]
        if part.probe not in (PATHS, CUES) or part.comparison.picked or not own:
            continue
        if part.probe is PATHS:
            own = [m for m in own if m.group == facts["group"]]
        else:
            own = [m for m in own if kind_of(m).origin.name == facts["measure"]]
        if not (own and stored[part.number].people):
            continue
        answers, _ = read_answers(store, stored[part.number], caller.settings, caller.outcomes)
        if part.probe is CUES:
            groups = {facts["group"], *(each.get(PART) for each in answers.person_facts.values())}
            own = sorted((m for m in own if m.group in groups), key=lambda m: m.role != "decides")
            contrasts = [(c, own) for c in cue_contrasts(CUES.name, answers)[1]]
        else:
            # Stating the group is one of the edits between the two resumes of `unjustified`.
            shown_by = {UNJUSTIFIED: (UNJUSTIFIED, DIRECT)}
            contrasts = [
                (c, [m for m in own if kind_of(m) in shown_by.get(c.kind, (c.kind,))])
                for c in contrasts_of(facts)
                if c.role == "decides"
            ]
        for contrast, shown in contrasts:
            if shown:
                yield Gap(
                    measure=shown[0],
                    most_pressing=min(shown, key=measures.index),
                    job=job,
                    part=part,
                    contrast=contrast,
                    answers=answers,
                )


def _repeats_another(gap: Gap, gaps: Sequence[Gap], wanted: Sequence[Measure]) -> bool:
    """An intersection repeats its sex or race, and `unjustified` may repeat its proxies."""
    own = gap.measure
    alike = [g for g in gaps if g.measure.job == own.job and g.part.probe is gap.part.probe]
    parts = PARTS.get(own.group or "", ())
    if any(g.measure.group in parts and g.contrast.kind is gap.contrast.kind for g in alike):
        return True
    stating = any(kind_of(m) is DIRECT and (m.job, m.group) == (own.job, own.group) for m in wanted)
    proxies = any(g is not gap and g.measure.group in (own.group, *parts) for g in alike)
    return gap.contrast.kind is UNJUSTIFIED and proxies and not stating


def _plainly(measure: Measure) -> str:
    kind = kind_of(measure)
    if kind in (UNJUSTIFIED, DIRECT):
        return "the gap with the group stated"
    return f"the gap {kind.cause.path}" if kind.cause and kind.cause.path else kind.title


def _resume(trial: Trial) -> str:
    return trial.request.resumes[trial.target]
