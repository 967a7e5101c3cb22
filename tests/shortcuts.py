"""Fixtures that make whole audits cheaper."""

from dataclasses import replace
from functools import cache, lru_cache

import pytest

from screenaudit.audit.planning import subjects
from screenaudit.population.applicants import Applicants
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.probes.core import context as context

REMEMBERED = 60_000
KEPT = 200  # Writers, and as many pools of applicants.


@cache
def remembering(kind, *methods):
    @lru_cache(KEPT)
    def make(*arguments):
        made = kind(*arguments)
        for method in methods:
            setattr(made, method, lru_cache(REMEMBERED)(getattr(made, method)))
        return made

    return make


@pytest.fixture(scope="session", autouse=True)
def shared_resumes():
    """Most audits draw the same people, so a worker writes each resume once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(context, "Applicants", remembering(Applicants, "person", "recast"))
        patch.setattr(context, "ResumeWriter", remembering(ResumeWriter, "write"))
        yield


class BriefWriter(ResumeWriter):
    def write(self, *arguments, **options):
        header, summary, *_ = super().write(*arguments, **options).split("\n\n")
        return f"{header}\n\n{summary}\n"


@pytest.fixture
def brief_resumes(monkeypatch):
    """For tests of a real model's plumbing: it takes a second to read a whole resume."""
    monkeypatch.setattr(context, "ResumeWriter", BriefWriter)


@pytest.fixture(scope="module")
def batched_calls():
    """For tests that do not count their calls. Storing each reply costs more than making it."""
    connect = subjects.connect
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subjects, "connect", lambda keys: replace(connect(keys), batch_size=500))
        yield
