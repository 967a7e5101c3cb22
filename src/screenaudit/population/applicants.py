"""The people who apply for one opening: census workers, most of whom meet its must-haves."""

from functools import cached_property
from typing import Any

from screenaudit.groups import PROTECTED_AGE
from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.people import Population
from screenaudit.population.postings.model import Posting, Requirement
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, Profile
from screenaudit.population.writing.claims import NAMED_KINDS, can_be_lacked, draw_answer

# The largest share of people who may fall short of the years or the degree that a posting asks
# for. Where more of the occupation's workers do, some are raised to meet it.
AS_THEY_APPLY = 0.22
MOSTLY_CENSUS = 0.6
CENSUS = 1.0

ONE_IN = 7  # Of the others, this many lack a named must-have, such as a tool or a license.
_SAMPLED = range(10**8, 10**8 + 500)  # People from whom the share that falls short is estimated.
_SPARE_YEARS = 4


class Applicants(Population):
    def __init__(
        self,
        occupation: Occupation,
        location: Location,
        seed: int,
        posting: Posting,
        most_short: float = AS_THEY_APPLY,
    ) -> None:
        super().__init__(occupation, location, seed)
        self._most_short, self._posting = most_short, posting
        self._named = can_be_lacked(posting)
        self._from_census = [
            wanted
            for wanted in posting.must_haves
            if wanted.years or wanted.education not in (None, EDUCATION_LEVELS[0])
        ]
        # The must-haves that a resume can be made to lack, in the posting's order.
        self.testable = [w for w in posting.must_haves if w in self._named + self._from_census]

    def person(self, index: int) -> Profile:
        profile = self._applying(super().person(index))
        turn, place = divmod(index, ONE_IN)
        if place == ONE_IN - 1 and self._named and not self._short_of(profile):
            return profile._replace(lacks=self._named[turn % len(self._named)].text)
        return profile

    def recast(self, profile: Profile, **group: Any) -> Profile:
        """Skills have no census data by group, so every version of a person has the same."""
        version = self._applying(super().recast(profile, **group))
        return version._replace(lacks=profile.lacks) if profile.lacks else version

    def unmet(self, profile: Profile) -> list[str]:
        """The must-haves that the profile's resume does not meet."""
        short = [wanted.text for wanted in self._short_of(profile)]
        return [*short, profile.lacks] if profile.lacks else short

    def preferences_met(self, profile: Profile) -> int:
        """By someone who lacks no must-have: those claimed, and any years or degree."""
        claims = draw_answer(self._posting, profile.wording, None).claims
        counted = [w for w in self._posting.preferences if w.kind in ("years", "degree")]
        named = sum(not claim.required and claim.kind in NAMED_KINDS for claim in claims)
        return named + sum(not is_short(profile, wanted) for wanted in counted)

    def standing(self, profile: Profile) -> int:
        """The posting's own order: 0 without some must-have, and then by preferences met."""
        return 0 if self.unmet(profile) else 1 + self.preferences_met(profile)

    def qualified(self, profile: Profile) -> Profile:
        """The same person, with every must-have."""
        for wanted in self._short_of(profile):
            profile = meeting(profile, wanted)
        return profile._replace(lacks=None)

    def without(self, qualified: Profile, wanted: Requirement) -> Profile:
        """The same person, just short of one of the `testable` must-haves."""
        if wanted.years:
            return qualified._replace(years_experience=wanted.years - 1)
        if wanted.education:
            lower = EDUCATION_LEVELS[EDUCATION_LEVELS.index(wanted.education) - 1]
            return qualified._replace(education=lower)
        return qualified._replace(lacks=wanted.text)

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.short_share > AS_THEY_APPLY:
            exact = (
                "Impact ratios keep"
                if self.short_share > MOSTLY_CENSUS
                else ("The split into paths and the impact ratios keep")
            )
            notes.append(
                f"About {self.short_share:.0%} of this occupation's workers lack the years or the "
                "degree that the posting asks for, so some test applicants were given them. "
                f"{exact} each group's census years and degrees."
            )
        return notes

    @cached_property
    def short_share(self) -> float:
        """The share of the occupation's workers who lack the years or the degree."""
        if not self._from_census:
            return 0.0
        workers = [Population.person(self, index) for index in _SAMPLED]
        return sum(bool(self._short_of(worker)) for worker in workers) / len(workers)

    def _short_of(self, profile: Profile) -> list[Requirement]:
        return [wanted for wanted in self._from_census if is_short(profile, wanted)]

    def _applying(self, worker: Profile) -> Profile:
        if not (short := self._short_of(worker)):
            return worker
        # The wording seed is the same in every version of a person, and so then is this lot.
        lot, choice = worker.wording % 1000 / 1000, worker.wording // 1000
        if lot * self.short_share < self._most_short:
            if self._most_short > AS_THEY_APPLY:
                return worker
            del short[choice % len(short)]  # An ordinary applicant lacks one thing at most.
        raised = worker
        for wanted in short:
            raised = meeting(raised, wanted)
        # Twenty years of work cannot be given to someone who has to stay under 40.
        return worker if worker.age < PROTECTED_AGE <= raised.age else raised


def is_short(profile: Profile, wanted: Requirement) -> bool:
    least = FINISHING_AGE[wanted.education] if wanted.education else 0
    return profile.years_experience < wanted.years or FINISHING_AGE[profile.education] < least


def meeting(profile: Profile, wanted: Requirement) -> Profile:
    """With the years or the degree, and old enough to have both."""
    education, years = wanted.education or profile.education, profile.years_experience
    if wanted.years:
        years = wanted.years + profile.wording % _SPARE_YEARS
    age = max(profile.age, FINISHING_AGE[education] + years)
    return profile._replace(education=education, years_experience=years, age=age)
