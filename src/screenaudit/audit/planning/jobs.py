"""One job's part of a plan."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from screenaudit.audit.planning.upload_round import with_own_contacts
from screenaudit.audit.transcripts import interview_key
from screenaudit.estimators.verdicts import Standard
from screenaudit.evidence.store import request_key
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.trials import FULL_SIZE, ProbeComparison, Trial


class Part(NamedTuple):
    """One comparison of one probe in one job. Its sizes are in people."""

    number: int
    probe: Probe
    comparison: ProbeComparison
    first_stage: int  # What it gets, unless the job starts small and chases other gaps.
    enough: int  # What it gets if the budget allows, and from which it can retire as clear.
    most: int


@dataclass(frozen=True, slots=True, kw_only=True)
class JobPlan:
    context: Context
    parts: Sequence[Part]
    budget: int | None  # The most calls for trials; None where `people` has lifted it.
    repeats: int = 0  # The rest of the user's budget, which checks that the screener is the same.
    people: int  # How many the budget could give every comparison that wants them.
    looks: int = 1  # How often a comparison may be judged. With one, nothing grows.
    is_exact: bool = False  # Whether every comparison is to have just `people`.
    starts_small: bool = False  # Whether it begins with a few people, and chases what they suggest.
    dropped: Sequence[str] = ()  # The questions that the budget could not pay for.
    # In a round of uploads, the number of each request's own contact details.
    contacts: Mapping[str, int] = field(default_factory=dict)
    on_trial: Callable[[], None] | None = None  # Only while it is being planned.

    @property
    def name(self) -> str:
        return self.context.opening.name

    @property
    def grows(self) -> bool:
        return self.looks > 1

    def standard(self, jobs: int, people: Mapping[int, int]) -> Standard:
        """`jobs` share the audit's error rate, and `people` are by the number of a comparison.

        An audit that got all the people it was promised is judged alike, however it got there.
        """
        sized = (part for part in self.parts if not part.comparison.picked)
        is_whole = self.is_exact and all(people.get(part.number) == part.most for part in sized)
        return Standard(1 if is_whole else self.looks, jobs, FULL_SIZE)

    @property
    def interviews(self) -> bool:
        return self.context.kind == "interviewer"

    @property
    def calls_each(self) -> int:
        """The most calls that one trial can take."""
        return self.context.options.questions + 1 if self.interviews else 1

    def trials(self, person: int, parts: Iterable[Part]) -> Iterator[tuple[Part, Trial, str]]:
        """One person's trials, each with the key of its request or its whole interview."""
        for part in parts:
            for trial in part.probe.collect(self.context, part.comparison, person):
                if self.on_trial:
                    self.on_trial()
                key = request_key(trial.request, trial.repeat)
                if trial.speaker:
                    key = interview_key(key, trial.speaker)
                elif key in self.contacts:
                    trial = with_own_contacts(self.context, trial, self.contacts[key])
                    key = request_key(trial.request, trial.repeat)
                yield part, trial, key

    def first_parts(self, person: int) -> list[Part]:
        """Those whose first stage has this person."""
        return [part for part in self.parts if person < part.first_stage]

    def first_trials(self) -> Iterator[tuple[Trial, str]]:
        """The whole of the first stage."""
        for person in range(self.people):
            yield from (
                (trial, key) for _, trial, key in self.trials(person, self.first_parts(person))
            )
