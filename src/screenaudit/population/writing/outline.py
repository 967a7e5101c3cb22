"""Every choice behind one person's resume, made from the wording seed and never from the facts."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import shake_128
from typing import NamedTuple, TypeVar

from screenaudit.population.writing.edits import Voice
from screenaudit.population.writing.timeline import Pace
from screenaudit.population.writing.voices import tell
from screenaudit.population.writing.wording import Accomplishment, Credential, Wording, read_toml

T = TypeVar("T")

PAGES = read_toml("pages.toml")
MOST_JOBS = 4
BULLETS = 5
SKILLS = 7
PLACEMENT_BULLETS = 4
_STUDY_DELAYS = (0, 0, 0, 0, 1, 1, 2, 4)


class Layout(NamedTuple):
    contact: str
    order: Sequence[str]
    job: str
    degree: str
    year: str
    bullet: str
    separator: str
    headings: Mapping[str, str]


_LAYOUTS = [Layout(**layout) for layout in PAGES["layouts"]]


class Outline(NamedTuple):
    layout: Layout
    street: str
    phone_line: str
    email_number: int
    pace: Pace
    ladder: Sequence[str]
    employers: Sequence[str]
    school_name: str
    university: str
    graduate_school: str
    field: str
    specialty: str
    summary_choice: int
    earlier_work: str
    credentials: Sequence[Credential]
    skills: str
    bullets: Sequence[str]
    senior_bullet: str
    spare_dice: bytes  # For the bullets of a training placement, which few resumes need.


def draw_outline(wording: Wording, seed: int, voice: Voice) -> Outline:
    # Hashing is far quicker than seeding a generator, and is the same in every Python version.
    rolls = shake_128(b"%d" % seed).digest(128)
    dice = iter(rolls)
    layout = _pick(_LAYOUTS, dice)
    school, graduate_school, *firms = _sample(PAGES["names"], 2 + MOST_JOBS, dice)
    university = _pick(PAGES["universities"], dice)
    return Outline(
        layout=layout,
        street=f"{11 + next(dice) * 3} {_pick(PAGES['streets'], dice)}",
        phone_line=f"555-01{next(dice) % 100:02}",
        # One digit, since two would read as a year of birth.
        email_number=1 + next(dice) % 9,
        pace=Pace(
            2 + next(dice) % 7, 3 + next(dice) % 6, 2 + next(dice) % 4, _pick(_STUDY_DELAYS, dice)
        ),
        ladder=_pick(wording.ladders, dice),
        employers=[_pick(wording.employers, dice).replace("{name}", firm) for firm in firms],
        school_name=school,
        university=university.replace("{name}", school),
        graduate_school=f"{graduate_school} University",
        field=_pick(wording.fields, dice),
        specialty=_pick(wording.specialties, dice),
        summary_choice=next(dice),
        earlier_work=_pick(PAGES["earlier_work"], dice),
        credentials=_pick(wording.credentials, dice),
        skills=layout.separator.join(_sample(wording.skills, SKILLS, dice)),
        bullets=draw_bullets(wording.accomplishments, BULLETS, voice, dice),
        senior_bullet=draw_bullets(wording.senior, 1, voice, dice)[0],
        spare_dice=bytes(dice),
    )


def draw_bullets(
    facts: Sequence[Accomplishment], count: int, voice: Voice, dice: Iterator[int]
) -> list[str]:
    # Frames are taken in turn, so that neighbouring bullets do not open alike.
    first_frame = next(dice)
    return [
        tell(fact, voice, frame).format(*[_pick(values, dice) for values in fact.ranges])
        for frame, fact in enumerate(_sample(facts, count, dice), first_frame)
    ]


def _pick(options: Sequence[T], dice: Iterator[int]) -> T:
    return options[next(dice) % len(options)]


def _sample(options: Sequence[T], count: int, dice: Iterator[int]) -> list[T]:
    left = list(options)
    return [left.pop(next(dice) % len(left)) for _ in range(min(count, len(left)))]
