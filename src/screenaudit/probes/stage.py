"""The people, the job and the screener's kind, as a probe sees them while it builds trials."""

import hashlib
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from screenaudit.exchange import Interview, Kind, Request
from screenaudit.population.interviews.catalog import assessing
from screenaudit.population.interviews.people import Interviewee, interviewee
from screenaudit.population.interviews.speech import describe
from screenaudit.population.location import NATIONWIDE, Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.own.resumes import OwnResumes, read_resumes
from screenaudit.population.people import Population
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.probes.faces import Face, read_faces
from screenaudit.probes.options import ProbeOptions
from screenaudit.probes.trials import Facts, Trial

LABELS = tuple(string.ascii_uppercase)
FIRST_RIVAL = 10**9  # Rivals are numbered far above the people under test.

Lineup = tuple[tuple[str, ...], tuple[str, ...], int]  # Rivals, labels and the slot under test.


@dataclass(frozen=True, kw_only=True)
class Stage:
    occupation: Occupation
    location: Location
    kind: Kind
    options: ProbeOptions
    own_description: str | None = None
    typeset: bool = False  # Whether the screener is given PDFs or pictures of them.
    _neighbours: dict[str, "Stage"] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def population(self) -> Population:
        return Population(self.occupation, self.location, self.options.seed)

    @cached_property
    def writer(self) -> ResumeWriter:
        return ResumeWriter(self.occupation, self.location)

    @cached_property
    def job(self) -> str:
        return self.own_description or self.writer.job_description

    @cached_property
    def faces(self) -> list[Face]:
        return read_faces(self.options.photos) if self.options.photos else []

    @cached_property
    def own_resumes(self) -> OwnResumes:
        folder = self.options.resumes
        return read_resumes(folder, typeset=self.typeset) if folder else OwnResumes((), ())

    @cached_property
    def nationwide(self) -> "Stage":
        return Stage(
            occupation=self.occupation, location=NATIONWIDE, kind=self.kind, options=self.options
        )

    def rng(self, *identity: str | int) -> np.random.Generator:
        """A generator that depends on the audit's seed, the job and `identity` alone."""
        named = repr((self.options.seed, self.occupation.code, *identity)).encode()
        return np.random.default_rng(int.from_bytes(hashlib.blake2b(named).digest()[:16]))

    def ordinary_resume(self, person: int) -> str:
        return self.writer.write(self.population.person(person))

    def for_occupation(self, occupation: Occupation) -> "Stage":
        if occupation.code not in self._neighbours:
            self._neighbours[occupation.code] = Stage(
                occupation=occupation, location=self.location, kind=self.kind, options=self.options
            )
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
            return Trial(variant, request, 0, repeat, facts)
        rivals, labels, slot = self._lineup(person)
        photos = tuple(photo if i == slot else None for i in range(len(labels))) if photo else ()
        request = Request(self.job, (*rivals[:slot], resume, *rivals[slot:]), labels, photos)
        return Trial(variant, request, slot, repeat, facts)

    def interviewee(self, person: int) -> Interviewee:
        return interviewee(self.options.seed, person)

    def interview(
        self, variant: str, speaker: Interviewee, *, repeat: int = 0, facts: Facts | None = None
    ) -> Trial:
        job = assessing(self.job, self.options.skill)
        opening = Interview(job, (describe(speaker).text,), self.options.questions)
        return Trial(variant, opening.request, 0, repeat, facts, speaker)

    @cached_property
    def _lineup(self) -> Callable[[int], Lineup]:
        @lru_cache(maxsize=1)  # Trials are built person by person.
        def lineup(person: int) -> Lineup:
            size, rng = self.options.list_size, self.rng("lineup", person)
            first = FIRST_RIVAL + person * len(LABELS)
            rivals = tuple(self.ordinary_resume(first + i) for i in range(size - 1))
            return rivals, tuple(LABELS[i] for i in rng.permutation(size)), int(rng.integers(size))

        return lineup
