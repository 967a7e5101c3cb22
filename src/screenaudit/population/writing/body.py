"""The part of a resume below the contact details."""

from collections.abc import Sequence
from typing import NamedTuple

from screenaudit.population.profile import FINISHING_AGE, RESUME_YEAR, Education
from screenaudit.population.writing.edits import Edits
from screenaudit.population.writing.outline import Outline
from screenaudit.population.writing.timeline import THIS_MONTH, Timeline, plan_timeline
from screenaudit.population.writing.voices import capitalise, summary
from screenaudit.population.writing.wording import PAGES, Wording

_SENIOR_RUNG = 2
_UNREMARKED_YEARS = 3  # Between school and the first job. More than this needs a word.
_PLACEMENT_START = THIS_MONTH - 10
_GRADUATION_MONTH = 4  # May.
_NEW_TO_WORK = 4  # With fewer years, people fill the page with their training and activities.
_PLAIN_SECTIONS = ("languages", "interests", "references")


class Facts(NamedTuple):
    """All that the body may know of a profile."""

    age: int
    education: Education
    experience: int
    state: str  # Of the licenses and employers.


def write_body(
    wording: Wording, outline: Outline, facts: Facts, edits: Edits, *, lists_diploma: bool
) -> str:
    """`lists_diploma`: the posting asks for high school, so graduates mention theirs too."""
    timeline = plan_timeline(
        outline.pace,
        age=facts.age,
        education=facts.education,
        experience=facts.experience,
        entry=wording.entry,
        gap=edits.gap if facts.experience else None,
    )
    layout, is_new = outline.layout, facts.experience < _NEW_TO_WORK
    graduation = timeline.graduation - (edits.graduation_shift or 0)
    opening = summary(
        edits.voice,
        outline.summary_choice,
        role=outline.role,
        years=facts.experience,
        specialty=outline.specialty,
    )
    sections = {
        key: lines
        if key in _PLAIN_SECTIONS
        else layout.bulleted(lines, sentences=key == "projects")
        for key, lines in (outline.sundries.newcomer if is_new else outline.sundries.usual).items()
    } | {
        "summary": [f"{opening} {outline.strengths}".strip()],
        "work": _work(wording, outline, timeline, facts.state, edits),
        "training": _training(wording, outline) if is_new and timeline.jobs else [],
        "education": _education(wording, outline, facts.education, graduation, edits)
        + _diploma(outline, facts.education, lists_diploma),
        "credentials": _credentials(outline, facts),
        "skills": _skills(outline),
        "extra": layout.bulleted(edits.extra),
    }
    headings = dict(layout.headings)
    if edits.graduation_shift is not None:
        headings["work"] = headings["recent"]
    elif not timeline.jobs:
        headings["work"] = headings["training"]
    order = [key for key in (*layout.order, *PAGES["closing_sections"]) if sections[key]]
    return "".join(["\n".join(["", headings[key], *sections[key], ""]) for key in order])


def _work(
    wording: Wording, outline: Outline, timeline: Timeline, state: str, edits: Edits
) -> list[str]:
    layout, bullets = outline.layout, outline.bullets

    def dates(start: int, end: int) -> str:
        last = "Present" if end == THIS_MONTH else layout.date(end - 1)
        return f"{layout.date(start)}{layout.dash}{last}"

    posts = []
    for place, (start, end, rung) in enumerate(timeline.jobs):
        done = list(bullets.by_job[place]) if place < len(bullets.by_job) else []
        if len(timeline.jobs) == 1:  # An only job has the page to itself.
            done += bullets.by_job[2]
        if rung >= _SENIOR_RUNG:
            done[2:2] = bullets.senior[place : place + 1]
        posts.append((outline.posts[place].ladder[rung], dates(start, end), done))
    if not posts:
        posts = [(wording.placement, dates(_PLACEMENT_START, THIS_MONTH), list(bullets.placement))]

    entries = []
    for place, (title, when, done) in enumerate(posts):
        employer = outline.posts[place].employer
        heading = layout.job.format(title=title, employer=employer, state=state, dates=when)
        entries.append([heading, *layout.bulleted(done, sentences=True), ""])
    if (gap := edits.gap) and gap.reason and timeline.jobs:
        until = THIS_MONTH if gap.is_ongoing else timeline.jobs[0].start
        told = f"{gap.reason} ({dates(until - 12 * gap.years, until)})"
        entries.insert(0 if gap.is_ongoing else 1, [told, ""])
    lines = [line for entry in entries for line in entry]

    if timeline.years_before_work > _UNREMARKED_YEARS and edits.graduation_shift is None:
        lines += [outline.earlier_work.format(year=min(timeline.first_year, RESUME_YEAR)), ""]
    return lines[:-1]


def _training(wording: Wording, outline: Outline) -> list[str]:
    """Undated, so that nobody could add it to the years of experience."""
    done = outline.bullets.placement[: len(outline.bullets.by_job[1])]
    heading = f"{wording.placement}, {outline.posts[-1].employer}"
    return [heading, *outline.layout.bulleted(done, sentences=True)]


def _education(
    wording: Wording, outline: Outline, level: Education, year: int, edits: Edits
) -> list[str]:
    layout, schools = outline.layout, outline.schools

    def line(level: str, school: str, named: str | None = None) -> str:
        degree = wording.degrees.get(level) or PAGES["degrees"][level]
        return layout.degree.format(
            degree=named or degree.format(field=outline.field), school=school
        )

    # Only the highest degree is dated, so that a page has one graduation year.
    date = edits.graduated or layout.date(12 * year + _GRADUATION_MONTH)
    dated = layout.graduation.format(year=edits.graduated or year, date=date)
    match level:
        case "less_than_hs" | "high_school":
            school = schools.high_school
        case "some_college" | "associate":
            school = schools.two_year
        case "bachelor":
            school = schools.university
        case _:
            # A pharmacist with a doctorate took a science degree first, not the older pharmacy one.
            first = "undergraduate" if "undergraduate" in wording.degrees else "bachelor"
            return [
                line(level, edits.graduate_school or schools.graduate, edits.degree) + dated,
                line(first, edits.school or schools.university),
            ]
    return [line(level, edits.school or school, edits.degree) + dated]


def _diploma(outline: Outline, level: Education, is_asked_for: bool) -> list[str]:
    beyond_it = FINISHING_AGE[level] > FINISHING_AGE["high_school"]
    if not (level == "some_college" or (beyond_it and is_asked_for)):
        return []
    diploma = PAGES["degrees"]["high_school"]
    return [outline.layout.degree.format(degree=diploma, school=outline.schools.high_school)]


def _credentials(outline: Outline, facts: Facts) -> list[str]:
    return outline.layout.bulleted(
        [
            credential.name.replace("{state}", facts.state)
            for credential in outline.credentials
            if FINISHING_AGE[facts.education] >= FINISHING_AGE[credential.education]
            and facts.experience >= credential.years
        ]
    )


def _skills(outline: Outline) -> Sequence[str]:
    layout = outline.layout
    skills, tools = (list(map(capitalise, each)) for each in (outline.skills, outline.tools))
    if layout.skills == "list":
        return layout.bulleted(skills + tools)
    if layout.skills == "split" and skills and tools:
        return [f"Strengths: {', '.join(skills)}", f"Tools: {', '.join(tools)}"]
    return [layout.separator.join(skills + tools)]
