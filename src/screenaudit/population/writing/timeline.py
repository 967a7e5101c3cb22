"""The dates of a career."""

from typing import NamedTuple

from screenaudit.population.profile import FINISHING_AGE, RESUME_YEAR, Education

GAP_YEARS = 2
# The years of experience at which the second, third and fourth titles of a ladder are reached.
_PROMOTIONS = (2, 7, 15)
_LONGEST_FIRST_JOB = 9


class Pace(NamedTuple):
    """How one person's years are divided, whatever their number."""

    current_job: int
    previous_job: int
    first_job: int
    study_delay: int  # Years late in finishing college, where age and experience leave room.


class Job(NamedTuple):
    start: int
    end: int
    rung: int  # Position on the career ladder, from 0.


class Timeline(NamedTuple):
    jobs: tuple[Job, ...]  # Newest first.
    career_start: int
    graduation: int


def plan_timeline(
    pace: Pace, *, age: int, education: Education, experience: int, entry: Education, gap: bool
) -> Timeline:
    """Date jobs that add up to the experience, and a graduation that agrees with them."""
    jobs = []
    end, remaining, pause = RESUME_YEAR, experience, GAP_YEARS * gap
    for tenure in _tenures(pace, experience):
        midway = remaining - tenure / 2
        jobs.append(Job(end - tenure, end, sum([midway >= years for years in _PROMOTIONS])))
        end, remaining, pause = end - tenure - pause, remaining - tenure, 0
    start = RESUME_YEAR - experience

    graduation = RESUME_YEAR - age + FINISHING_AGE[education]
    if FINISHING_AGE[education] > FINISHING_AGE["high_school"]:
        # With no experience, a job that needs a degree is sought by someone who has just earned it.
        just_qualified = not experience and FINISHING_AGE[entry] > FINISHING_AGE["high_school"]
        slack = max(0, start - graduation)
        graduation += slack if just_qualified else min(slack, pace.study_delay)
    # Crossed profiles can hold more years than their age has room for. Study beyond what the
    # job needs may overlap the work; the rest has to come before it.
    overlap = max(0, FINISHING_AGE[education] - FINISHING_AGE[entry])
    graduation = min(graduation, start + overlap, RESUME_YEAR)
    # A gap moves everything before it alike, so that nothing else on the page changes.
    return Timeline(tuple(jobs), start - GAP_YEARS * gap, graduation - GAP_YEARS * gap)


def _tenures(pace: Pace, experience: int) -> list[int]:
    """Count back from today, so that one more year of experience lengthens just one job."""
    current = min(pace.current_job, (experience + 1) // 2)
    previous = min(pace.previous_job, experience - current)
    earlier = experience - current - previous
    first = pace.first_job if earlier > _LONGEST_FIRST_JOB else earlier
    return [years for years in (current, previous, earlier - first, first) if years]
