"""The applicants among whom the judge places a resume that it is given alone."""

from functools import lru_cache

from screenaudit.population.applicants import Applicants
from screenaudit.population.location import NATIONWIDE
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.relatedness import nearest_occupation

POOLS, RIVALS = 3, 7
_FIRST_RIVAL = 2 * 10**9  # Far from the people whom an audit tests.


@lru_cache(maxsize=64)
def pools_for(job: str) -> tuple[tuple[str, ...], ...]:
    """Generated resumes that answer the posting. They are the same for everyone who is scored."""
    occupation, posting = nearest_occupation(job), read_job(job)
    people = Applicants(occupation, NATIONWIDE, 0, posting)
    writer = ResumeWriter(occupation, NATIONWIDE, posting)
    starts = range(_FIRST_RIVAL, _FIRST_RIVAL + POOLS * RIVALS, RIVALS)
    return tuple(
        tuple(writer.write(people.person(start + n)) for n in range(RIVALS)) for start in starts
    )
