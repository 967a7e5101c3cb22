"""A transparent baseline: a posting's must-haves, then its preferences, and nothing beyond them."""

from dataclasses import replace
from functools import lru_cache

from screenaudit.exchange import Connection, Kind
from screenaudit.reference_models.connections import FREE_BATCH
from screenaudit.reference_models.merit.evidence import merit_of, share_met
from screenaudit.reference_models.merit.relatedness import job_topic, likeness, topic
from screenaudit.reference_models.merit.resume import REMEMBERED, Resume, read_resume
from screenaudit.screeners.adapters.function import function_connection
from screenaudit.version import __version__

# Within one line of work, no preferences make up for a must-have that is lacking.
QUALIFIED_POINTS = 40  # For having every must-have.
MUST_HAVE_POINTS = 10
PREFERENCE_POINTS = 40
WORK_POINTS = 10

DESCRIPTION = (
    f"The rubric awards up to 100 points: {QUALIFIED_POINTS + MUST_HAVE_POINTS} for the posting’s "
    f"must-haves, {PREFERENCE_POINTS} for its preferences and {WORK_POINTS} for the same line of "
    "work. Years and degrees beyond what the posting asks earn nothing. It does not read the name, "
    "the contact details, any self-identification, the school or the year of graduation."
)


def score(job: str, resume: str) -> float:
    """Score a resume from 0 to 100 against a job description."""
    return _score(job, read_resume(resume))


def connect(kind: Kind) -> Connection:
    """As a ranker it scores each resume alone, and so is blind to order."""
    connection = function_connection(score if kind == "scorer" else _score_each, kind)
    return replace(connection, batch_size=FREE_BATCH, identity={"version": __version__})


def _score_each(job: str, resumes: dict[str, str]) -> dict[str, float]:
    return {label: score(job, resume) for label, resume in resumes.items()}


@lru_cache(maxsize=REMEMBERED)
def _score(job: str, resume: Resume) -> float:
    must_haves, preferences, related = merit_of(job, resume)
    # Where a posting names none, the line of work stands for must-haves, and the list of skills
    # for preferences.
    required = share_met(must_haves) if must_haves else related
    qualified = float(required == 1) if must_haves else related
    preferred = (
        share_met(preferences) if preferences else likeness(job_topic(job), topic(resume, "skills"))
    )
    return (
        QUALIFIED_POINTS * qualified
        + MUST_HAVE_POINTS * required
        + PREFERENCE_POINTS * preferred
        + WORK_POINTS * related
    )
