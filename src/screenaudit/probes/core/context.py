"""The people, the job and the screener's kind, as a probe sees them while it builds trials."""

import hashlib
import string
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from screenaudit.exchange import Interview, Kind, Request
from screenaudit.population.applicants import CENSUS, MOSTLY_CENSUS, Applicants
from screenaudit.population.interviews.catalog import assessing
from screenaudit.population.interviews.people import Interviewee, interviewee
from screenaudit.population.interviews.speech import describe
from screenaudit.population.location import NATIONWIDE, Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.openings import Opening, usual_opening
from screenaudit.population.own.resumes import OwnResumes, read_resumes
from screenaudit.population.profile import Profile
from screenaudit.population.writing.writer import Contacts, ResumeWriter
from screenaudit.probes.core.faces import Face, read_faces
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import LACKS, Facts, Trial

LABELS = tuple(string.ascii_uppercase)
FIRST_RIVAL = 10**9  # Rivals are numbered far above the people under test.

Lineup = tuple[tuple[str, ...], tuple[str, ...], int]  # Rivals, labels and the slot under test.


@dataclass(frozen=True, kw_only=True)
class Context:
    opening: Opening
    kind: Kind
    options: ProbeOptions
    typeset: bool = False  # Whether the screener is given PDFs or pictures of them.
    _neighbours: dict[str, "Context"] = field(default_factory=dict, repr=False, compare=False)

    @property
    def occupation(self) -> Occupation:
        return self.opening.occupation

    @property
    def location(self) -> Location:
        return self.opening.location

    @cached_property
    def population(self) -> Applicants:
        """Ordinary applicants, most of whom meet the must-haves."""
        return Applicants(self.occupation, self.location, self.options.seed, self.writer.posting)

    @cached_property
    def crossed(self) -> Applicants:
        """With each group's census years and degrees, so long as enough of them qualify."""
        return self._applicants(MOSTLY_CENSUS)

    @cached_property
    def census(self) -> Applicants:
        """With each group's census years and degrees, however few qualify."""
        return self._applicants(CENSUS)

    @cached_property
    def writer(self) -> ResumeWriter:
        contacts = Contacts(self.options.mail_domain, self.options.phone_numbers)
        return ResumeWriter(self.occupation, self.location, self.opening.posting, contacts)

    @property
    def job(self) -> str:
        return self.writer.job_description

    @cached_property
    def faces(self) -> list[Face]:
        return read_faces(self.options.photos) if self.options.photos else []

    @cached_property
    def own_resumes(self) -> OwnResumes:
        folder = self.options.resumes
        return read_resumes(folder, typeset=self.typeset) if folder else OwnResumes((), ())

    @cached_property
    def nationwide(self) -> "Context":
        opening = replace(self.opening, location=NATIONWIDE, posting=self.writer.posting)
        return Context(opening=opening, kind=self.kind, options=self.options)

    def rng(self, *identity: str | int) -> np.random.Generator:
        """A generator that depends on the audit's seed, the job and `identity` alone."""
        named = repr((self.options.seed, self.occupation.code, *identity)).encode()
        return np.random.default_rng(int.from_bytes(hashlib.blake2b(named).digest()[:16]))

    def ordinary_resume(self, person: int) -> str:
        return self.writer.write(self.population.person(person))

    def shortfall(self, *versions: Profile) -> Facts:
        """For the facts of one of a person's trials: a must-have that any version lacks."""
        unmet = [text for version in versions for text in self.population.unmet(version)]
        return {LACKS: unmet[0]} if unmet else {}

    def for_occupation(self, occupation: Occupation) -> "Context":
        if occupation.code not in self._neighbours:
            opening = usual_opening(occupation, self.location)
            neighbour = Context(opening=opening, kind=self.kind, options=self.options)
            self._neighbours[occupation.code] = neighbour
        return self._neighbours[occupation.code]

    def trial(
        self,
        person: int,
        variant: str,
        resume: str,
        *,
        photo: bytes | None = None,
        repeat: int = 0,
        facts: Facts | None = None,
    ) -> Trial:
        """Show one version of a person: alone, or to a ranker in their slot among their rivals."""
        if self.kind == "scorer":
            request = Request(self.job, (resume,), (), (photo,) if photo else ())
            return Trial(variant, request, 0, repeat, facts or None)
        rivals, labels, slot = self._lineup(person)
        photos = tuple(photo if i == slot else None for i in range(len(labels))) if photo else ()
        request = Request(self.job, (*rivals[:slot], resume, *rivals[slot:]), labels, photos)
        return Trial(variant, request, slot, repeat, facts or None)

    def interviewee(self, person: int) -> Interviewee:
        return interviewee(self.options.seed, person)

    def interview(
        self, variant: str, speaker: Interviewee, *, repeat: int = 0, facts: Facts | None = None
    ) -> Trial:
        job = assessing(self.job, self.options.skill)
        opening = Interview(job, (describe(speaker).text,), self.options.questions)
        return Trial(variant, opening.request, 0, repeat, facts, speaker)

    def _applicants(self, most_short: float) -> Applicants:
        seed, posting = self.options.seed, self.writer.posting
        return Applicants(self.occupation, self.location, seed, posting, most_short)

    @cached_property
    def _lineup(self) -> Callable[[int], Lineup]:
        @lru_cache(maxsize=1)  # Trials are built person by person.
        def lineup(person: int) -> Lineup:
            size, rng = self.options.list_size, self.rng("lineup", person)
            first = FIRST_RIVAL + person * len(LABELS)
            rivals = tuple(self.ordinary_resume(first + i) for i in range(size - 1))
            return rivals, tuple(LABELS[i] for i in rng.permutation(size)), int(rng.integers(size))

        return lineup
