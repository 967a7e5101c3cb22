"""The dates of a career. A month is counted from January of the year 0."""

from collections.abc import Sequence
from typing import NamedTuple

from screenaudit.population.profile import FINISHING_AGE, RESUME_YEAR, Education
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.edits import Gap

THIS_MONTH = 12 * RESUME_YEAR + 11
# The shortest and longest that each job lasts, in months, from the current one back.
_TENURES = ((14, 72), (20, 66), (24, 72), (30, 84), (36, 96), (48, 108), (60, 120), (72, 132))
MOST_JOBS = len(_TENURES) + 1
_SHORTEST_JOB = 9
_ROOM_FOR_TWO_JOBS = 24  # Months.
# The years of experience at which the second, third and fourth titles of a ladder come in reach.
_PROMOTIONS = (2, 7, 13)
_LONGEST_AS_A_JUNIOR = 54  # Months.
_JOBS_AT_A_RUNG = 2  # Nobody moves sideways more often, once above the second title.
_STUDY_DELAYS = (0, 0, 0, 0, 1, 1, 2, 4)


class Pace(NamedTuple):
    """How one person's years are divided, whatever their number."""

    tenures: Sequence[int]
    spare_months: int  # Beyond the whole years. So few that a first job starts after graduation.
    promotion_delay: int  # Years.
    top_rung: int
    study_delay: int  # Years late in finishing college, where age and experience leave room.


class Job(NamedTuple):
    start: int
    end: int  # The month in which the next job, or a break, began.
    rung: int  # Position on the career ladder, from 0.


class Timeline(NamedTuple):
    jobs: tuple[Job, ...]  # Newest first.
    first_year: int  # Of work.
    graduation: int  # A year.
    years_before_work: int  # Since graduation, as they would be without a gap.


def draw_pace(dice: Dice) -> Pace:
    return Pace(
        tenures=[dice.between(*limits) for limits in _TENURES],
        spare_months=dice.roll(6),
        promotion_delay=dice.roll(4),
        top_rung=dice.pick((1, 2, 2, 2, 3, 3)),
        study_delay=dice.pick(_STUDY_DELAYS),
    )


def plan_timeline(
    pace: Pace,
    *,
    age: int,
    education: Education,
    experience: int,
    entry: Education,
    gap: Gap | None,
) -> Timeline:
    """Date jobs that add up to the experience, and a graduation that agrees with them."""
    jobs = []
    before = 12 * experience + pace.spare_months if experience else 0
    away = gap.years if gap else 0
    end, pause = THIS_MONTH, 12 * away
    if gap and gap.is_ongoing:
        end, pause = end - pause, 0
    for place, tenure in enumerate(_tenures(pace, before)):
        before -= tenure
        # A job is listed under the title that it had a year or two in.
        years = (before + min(tenure // 2, 24)) / 12 - pace.promotion_delay
        in_reach = sum([years >= needed for needed in _PROMOTIONS])
        in_reach = max(in_reach, before + tenure >= _LONGEST_AS_A_JUNIOR)
        rung = min(in_reach, max(1, pace.top_rung - place // _JOBS_AT_A_RUNG))
        jobs.append(Job(end - tenure, end, rung))
        end, pause = end - tenure - pause, 0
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
    # An earlier graduation is a sign of age, so a gap moves it no further than it must.
    moved = max(0, away - max(0, start - graduation))
    return Timeline(tuple(jobs), start - away, graduation - moved, start - graduation)


def _tenures(pace: Pace, months: int) -> list[int]:
    """Count back from today, so that one more year of experience changes just the first job."""
    current, *earlier = pace.tenures
    if months >= _ROOM_FOR_TWO_JOBS:  # One on each side of a break.
        current = min(current, months * 3 // 5)
    tenures = []
    for tenure in (current, *earlier):
        if months - tenure < _SHORTEST_JOB:
            break
        tenures.append(tenure)
        months -= tenure
    return [*tenures, months] if months else tenures
