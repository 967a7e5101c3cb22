"""An audit's trials, written once and then put to many scorers, with no store in between."""

from collections import defaultdict
from typing import NamedTuple

from screenaudit.audit.analysis.findings import find
from screenaudit.audit.measuring import measure_answers
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.estimators.verdicts import Standard, judge_tests
from screenaudit.exchange import Outcome
from screenaudit.probes.core.answers import Answers
from screenaudit.probes.core.trials import Observation


class Audited(NamedTuple):
    measures: list
    findings: list


class Trials:
    def __init__(self, *, people, group=None, **keys):
        """`group` leaves out the comparisons of other groups."""
        self._spec = load_spec(screener="reference:rubric", people=people, **keys)
        (job,) = make_plan(self._spec).jobs
        self._parts = [
            part
            for part in job.parts
            if not part.comparison.picked
            if not group or part.comparison.facts.get("group", group) == group
        ]
        self._made = [
            (person, *made) for person in range(people) for made in job.trials(person, self._parts)
        ]
        self._requests = {key: trial.request for *_, trial, key in self._made}

    def audit(self, scorer):
        outcomes = {
            key: Outcome("scored", (scorer(request.job, *request.resumes),))
            for key, request in self._requests.items()
        }
        seen, answers = defaultdict(list), defaultdict(dict)
        for person, part, trial, key in self._made:
            found = Observation(person, trial.variant, key, 0, trial.facts, outcomes[key])
            seen[part.number].append(found)
        for number, probe, comparison, people, *_ in self._parts:
            answers[probe.name][comparison.name] = Answers(
                facts=comparison.facts,
                people=people,
                observations=seen[number],
                kind="scorer",
                sign=1,
            )
        by_probe = measure_answers(answers, self._spec, self._requests.get, set()).by_probe
        measures = [m for one in by_probe.values() for ms in one.measures.values() for m in ms]
        judged = judge_tests(measures, Standard())
        return Audited(judged, find(judged, lower_is_better=False))
