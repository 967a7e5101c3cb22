"""The part of a resume below the contact details."""

from typing import NamedTuple

from screenaudit.population.profile import FINISHING_AGE, RESUME_YEAR, Education
from screenaudit.population.writing.edits import Edits
from screenaudit.population.writing.outline import PAGES, PLACEMENT_BULLETS, Outline, draw_bullets
from screenaudit.population.writing.timeline import GAP_YEARS, Timeline, plan_timeline
from screenaudit.population.writing.voices import summary
from screenaudit.population.writing.wording import Wording

_SENIOR_RUNG = 2
_CURRENT_JOB_BULLETS = 3
_UNREMARKED_YEARS = 3  # Between school and the first job. More than this needs a word.


class Facts(NamedTuple):
    """All that the body may know of a profile."""

    age: int
    education: Education
    experience: int
    state: str  # Of the licences and employers.


def write_body(wording: Wording, outline: Outline, facts: Facts, edits: Edits) -> str:
    timeline = plan_timeline(
        outline.pace,
        age=facts.age,
        education=facts.education,
        experience=facts.experience,
        entry=wording.entry,
        gap=edits.gap is not None,
    )
    layout = outline.layout
    graduation = timeline.graduation - (edits.graduation_shift or 0)
    sections = {
        "summary": summary(
            edits.voice,
            outline.summary_choice,
            role=wording.role,
            years=facts.experience,
            specialty=outline.specialty,
        ),
        "work": _work(wording, outline, timeline, facts.state, edits),
        "education": _education(wording, outline, facts.education, graduation, edits.school),
        "credentials": _credentials(outline, facts),
        "skills": outline.skills,
        "extra": "\n".join([layout.bullet + line for line in edits.extra]),
    }
    headings = dict(layout.headings)
    if edits.graduation_shift is not None:
        headings["work"] = headings["recent"]
    elif not timeline.jobs:
        headings["work"] = headings["training"]
    return "".join(
        [f"\n{headings[key]}\n{sections[key]}\n" for key in layout.order if sections[key]]
    )


def _work(wording: Wording, outline: Outline, timeline: Timeline, state: str, edits: Edits) -> str:
    layout, jobs = outline.layout, timeline.jobs
    if jobs:
        posts = [
            (outline.ladder[rung], f"{start} - {'Present' if end == RESUME_YEAR else end}")
            for start, end, rung in jobs
        ]
        bullets = list(outline.bullets)
        if jobs[0].rung >= _SENIOR_RUNG:
            bullets[_CURRENT_JOB_BULLETS - 1] = outline.senior_bullet
    else:
        posts = [(wording.placement, str(RESUME_YEAR))]
        dice = iter(outline.spare_dice)
        bullets = draw_bullets(wording.placement_work, PLACEMENT_BULLETS, edits.voice, dice)

    # Only the two latest jobs get bullets, so no tool is named in a job that ended before its time.
    split = _CURRENT_JOB_BULLETS if len(posts) > 1 else len(bullets)
    details: tuple[list[str], ...] = (bullets[:split], bullets[split:], [], [])
    lines = []
    for index, (title, dates) in enumerate(posts):
        employer = outline.employers[index]
        lines.append(layout.job.format(title=title, employer=employer, state=state, dates=dates))
        lines += [layout.bullet + bullet for bullet in details[index]]
        if edits.gap and index == 0:
            resumed = jobs[0].start if jobs else RESUME_YEAR
            lines.append(f"{edits.gap} ({resumed - GAP_YEARS} - {resumed})")

    unaccounted = timeline.career_start - timeline.graduation
    if unaccounted > _UNREMARKED_YEARS and edits.graduation_shift is None:
        lines.append(outline.earlier_work.format(year=timeline.career_start))
    return "\n".join(lines)


def _education(
    wording: Wording, outline: Outline, level: Education, year: int, school: str | None
) -> str:
    def line(level: str, school: str) -> str:
        degree = wording.degrees.get(level) or PAGES["degrees"][level]
        return outline.layout.degree.format(
            degree=degree.format(field=outline.field), school=school
        )

    # Only the highest degree is dated, so that a page has one graduation year.
    dated = outline.layout.year.format(year=year)
    match level:
        case "less_than_hs" | "high_school":
            return line(level, school or f"{outline.school_name} High School") + dated
        case "some_college" | "associate":
            return line(level, school or f"{outline.school_name} Community College") + dated
        case "bachelor":
            return line(level, school or outline.university) + dated
        case _:
            highest = line(level, outline.graduate_school) + dated
            # A pharmacist with a doctorate took a science degree first, not the older pharmacy one.
            first = "undergraduate" if "undergraduate" in wording.degrees else "bachelor"
            return f"{highest}\n{line(first, school or outline.university)}"


def _credentials(outline: Outline, facts: Facts) -> str:
    return "\n".join(
        [
            credential.name.replace("{state}", facts.state)
            for credential in outline.credentials
            if FINISHING_AGE[facts.education] >= FINISHING_AGE[credential.education]
            and facts.experience >= credential.years
        ]
    )
