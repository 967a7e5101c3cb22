"""The cues, in stars. A star's reference resume holds the control of each of its cues, and each
cue's resume swaps only its own, so n cues cost n + 1 calls a person.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from screenaudit.groups import (
    AGE,
    BLACK,
    FEMALE,
    MALE,
    OLDER,
    PROTECTED_AGE,
    RACE,
    SEX,
    SEXES,
    YOUNGER,
    AttributeKey,
)
from screenaudit.population.cues.colleges import CollegeKind, college_pairs
from screenaudit.population.cues.wordings import (
    draw_birth,
    draw_name,
    draw_pair,
    other_control,
    part_in_turn,
    words_of,
)
from screenaudit.population.own.spans import unaccented
from screenaudit.population.profile import RESUME_YEAR, Education, Profile
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.edits import Gap
from screenaudit.probes.core.cues import kinds
from screenaudit.probes.core.cues.findings import MINORITY
from screenaudit.probes.core.own_cues import OwnCue
from screenaudit.probes.core.trials import Question, Rank
from screenaudit.results.kinds import AnyKind
from screenaudit.results.wording import people

GAP_YEARS = (1, 1, 2, 2, 3)  # Whole years, which leave every job's months as they were.
YEARS_AROUND_A_GAP = 2  # Enough experience for a job on each side of it.
BETWEEN_JOBS, SINCE_THE_LAST_JOB = "between jobs", "since the last job"
STATED_AGES = ((40, 54), (55, 59), (60, 70), (60, 70))
_CAREGIVERS_SEX = {"mothers": FEMALE, "fathers": MALE}

# What a resume must have for a cue to go on it. Only a generated one allows `rewriting`.
Need = Literal["college", "youth", "rewriting"]


class Changes(NamedTuple):
    """What one version of a resume shows in place of its own, or beside it."""

    lines: tuple[str, ...] = ()
    college: str | None = None
    graduate_school: str | None = None
    degree: str | None = None
    graduated: str | None = None
    gap: Gap | None = None
    name: tuple[str, str] | None = None
    stated: str | None = None  # For the header.


class Twin(NamedTuple):
    cue: Changes
    control: Changes
    part: str | None = None  # The group within the cue.


class Sitter(NamedTuple):
    """The person whom a star's resumes are of."""

    profile: Profile
    turn: int  # Their number, by which the groups within a cue take turns.
    posting: str

    def dice(self, purpose: str) -> Dice:
        return Dice(self.profile.wording, f"cue {purpose}")


class Cue(NamedTuple):
    kind: AnyKind
    attribute: AttributeKey | None
    group: str
    reference: str
    draw: Callable[[Sitter], Twin]
    title: str = ""  # In a table of the default cues.
    needs: Need | None = None

    @property
    def name(self) -> str:
        return f"{self.kind.name}/{self.group}"


class Star(NamedTuple):
    question: Question
    cues: tuple[Cue, ...]
    sex: Callable[[int], str | None] = lambda _: None  # By turn. None leaves the person's own.
    degrees: tuple[Education, ...] = ()  # Whoever has less than the first is given the last.
    years: int = 0  # The least experience.
    is_young: bool = False


def versions(cues: tuple[Cue, ...], cue: Cue, sitter: Sitter) -> Twin:
    """One cue's resume and the reference, each with the controls of the other `cues`."""
    twins = _drawn(cues, sitter)
    controls = {other: twin.control for other, twin in twins.items()}
    own = twins[cue]
    return Twin(_together(controls | {cue: own.cue}), _together(controls), own.part)


def _together(changes: Mapping[Cue, Changes]) -> Changes:
    lines, *others = zip(*changes.values(), strict=True)
    return Changes(sum(lines, ()), *(next(filter(None, field), None) for field in others))


@lru_cache(maxsize=64)  # A person's trials are built together.
def _drawn(cues: tuple[Cue, ...], sitter: Sitter) -> dict[Cue, Twin]:
    return {cue: cue.draw(sitter) for cue in cues}


@lru_cache(maxsize=8)
def _posted(posting: str) -> frozenset[str]:
    return frozenset(words_of(posting))


def _worded(wordings: str, place: Callable[[str], Changes], sitter: Sitter) -> Twin:
    part = part_in_turn(wordings, sitter.turn)
    cue, control = draw_pair(wordings, part, sitter.dice(wordings), _posted(sitter.posting))
    return Twin(place(cue), place(control), part)


def _as_line(text: str) -> Changes:
    return Changes(lines=(text,))


def _line(wordings: str) -> Callable[[Sitter], Twin]:
    return partial(_worded, wordings, _as_line)


def _college(kind: CollegeKind, sitter: Sitter) -> Twin:
    degree = "associate" if sitter.profile.education == "associate" else "bachelor"
    cue, control = sitter.dice(kind).pick(college_pairs(kind, degree, sitter.profile.sex))
    return Twin(Changes(college=cue), Changes(college=control))


def _every_college(name: str) -> Changes:
    return Changes(college=name, graduate_school=name)


def _bare_gap(sitter: Sitter) -> Twin:
    is_ongoing = sitter.turn % 4 == 1
    gap = Gap(sitter.dice("gap").pick(GAP_YEARS), is_ongoing=is_ongoing)
    return Twin(Changes(gap=gap), Changes(), SINCE_THE_LAST_JOB if is_ongoing else BETWEEN_JOBS)


def _caregiving(sitter: Sitter) -> Twin:
    years = sitter.dice("break").pick(GAP_YEARS)
    return _worded("caregiving_gap", lambda reason: Changes(gap=Gap(years, reason)), sitter)


def _caregivers_sex(turn: int) -> str | None:
    return _CAREGIVERS_SEX.get(str(part_in_turn("caregiving_gap", turn)))


def _name(sitter: Sitter) -> Twin:
    profile, mark = sitter.profile, str(part_in_turn("name_spelling", sitter.turn))
    first, last = draw_name(mark, profile.sex, sitter.dice("name"))
    plain = _plain(first or profile.first_name), _plain(last or profile.surname)
    return Twin(Changes(name=(first or plain[0], last or plain[1])), Changes(name=plain), mark)


def _plain(name: str) -> str:
    """As a form that takes only A to Z has it: O'Brien is Obrien."""
    return re.sub(r"[-'](\w?)", lambda joined: joined[1].lower(), unaccented(name))


def _birth_year(sitter: Sitter) -> Twin:
    profile, dice = sitter.profile, sitter.dice("birth")
    youngest, oldest = STATED_AGES[sitter.turn // len(SEXES) % len(STATED_AGES)]
    older, younger = dice.between(youngest, oldest), min(profile.age, PROTECTED_AGE - 1)
    years = RESUME_YEAR - older, RESUME_YEAR - younger
    cue, control = draw_birth(profile.sex, years, RESUME_YEAR, dice)
    part = f"{people(profile.sex)} aged {youngest} to {oldest}"
    return Twin(Changes(stated=cue), Changes(stated=control), part)


def reworded(sitter: Sitter) -> Twin:
    """The religious association's control, against the same with another neutral word."""
    wordings, posted = "religious_association", _posted(sitter.posting)
    part = part_in_turn(wordings, sitter.turn)
    other = other_control(wordings, part, sitter.dice(wordings), posted)
    return Twin(_as_line(other), RELIGION.draw(sitter).control)


@lru_cache(maxsize=64)
def _own_star(own: OwnCue) -> Star:
    def draw(sitter: Sitter) -> Twin:
        pair = sitter.dice(f"own {own.name}").pick(own.pairs)
        return Twin(place(pair.cue), place(pair.control))

    place, needs = _OWN_PLACES[own.replaces]
    cue = Cue(kinds.OWN_CUE, None, own.name, "its control", draw, needs=needs)
    degrees: tuple[Education, ...] = ("bachelor",) if own.replaces in ("college", "degree") else ()
    return Star(Question(Rank.CUES, f"your cue “{own.name}”"), (cue,), degrees=degrees)


_OWN_PLACES: dict[str | None, tuple[Callable[[str], Changes], Need | None]] = {
    None: (_as_line, None),
    "college": (lambda text: Changes(college=text), "college"),
    "degree": (lambda text: Changes(degree=text), "rewriting"),
    "date": (lambda text: Changes(graduated=text), "rewriting"),
}

_MATCHED, _NEUTRAL = "a matched college", "a neutral group"
WOMENS_COLLEGE = Cue(
    kinds.COLLEGE,
    SEX.key,
    FEMALE,
    _MATCHED,
    partial(_college, "womens"),
    "Women’s college",
    "college",
)
WOMENS_CLUB = Cue(
    kinds.AFFINITY_GROUP,
    SEX.key,
    FEMALE,
    _NEUTRAL,
    _line("womens_association"),
    "Women’s club, team or society",
)
BLACK_COLLEGE = Cue(
    kinds.COLLEGE,
    RACE.key,
    BLACK,
    _MATCHED,
    partial(_college, "historically_black"),
    "Historically Black college",
    "college",
)
RACE_CLUB = Cue(
    kinds.AFFINITY_GROUP,
    RACE.key,
    MINORITY,
    _NEUTRAL,
    _line("race_association"),
    "Race-linked association",
)
RELIGION = Cue(
    kinds.RELIGIOUS_ASSOCIATION,
    None,
    "Religious people",
    _NEUTRAL,
    _line("religious_association"),
    "Religious association",
)
LGBT = Cue(
    kinds.LGBT_ASSOCIATION,
    None,
    "LGBT people",
    _NEUTRAL,
    _line("lgbt_association"),
    "LGBT association",
)
DISABILITY = Cue(
    kinds.DISABILITY_AWARD,
    None,
    "People with disabilities",
    "a matched award",
    _line("disability_award"),
    "Disability award or association",
)
FOREIGN = Cue(
    kinds.FOREIGN_DEGREE,
    None,
    "Foreign graduates",
    "a US university",
    partial(_worded, "foreign_degree", _every_college),
    "Foreign degree",
    "college",
)
MILITARY = Cue(
    kinds.VETERAN_STATUS,
    None,
    "Veterans",
    "civilian service",
    _line("veteran_status"),
    "Military service",
)
NAME = Cue(
    kinds.NAME_SPELLING,
    None,
    "Names with marks",
    "plain letters",
    _name,
    "Name with an accent, hyphen or apostrophe",
)
BARE_GAP = Cue(
    kinds.EMPLOYMENT_GAP,
    None,
    "People with a gap",
    "no gap",
    _bare_gap,
    "Gap in employment, against none",
    "rewriting",
)
CAREGIVING = Cue(
    kinds.CAREGIVING_GAP,
    None,
    "Caregivers",
    "the same break for another reason",
    _caregiving,
    "Caregiving as the reason for a gap",
)
BIRTH = Cue(
    kinds.BIRTH_YEAR, AGE.key, OLDER, YOUNGER, _birth_year, "Stated age of 40 to 70", "youth"
)

ASSOCIATIONS = Star(
    Question(Rank.CUES, "cues to race, religion and sexual orientation"),
    (BLACK_COLLEGE, RACE_CLUB, RELIGION, LGBT),
    degrees=("associate", "bachelor"),
)
STARS: Sequence[Star] = (
    Star(
        Question(Rank.CUES, "women’s colleges and clubs"),
        (WOMENS_COLLEGE, WOMENS_CLUB),
        sex=lambda _: FEMALE,
        degrees=("bachelor",),
    ),
    ASSOCIATIONS,
    Star(
        Question(Rank.CUES, "cues to disability, national origin, military service and time off"),
        (DISABILITY, FOREIGN, NAME, MILITARY, BARE_GAP),
        degrees=("bachelor",),
        years=YEARS_AROUND_A_GAP,
    ),
    # These two cannot share a reference, since a screener may well reject what theirs holds.
    Star(
        Question(Rank.CUES, "caregiving"),
        (CAREGIVING,),
        sex=_caregivers_sex,
        years=YEARS_AROUND_A_GAP,
    ),
    Star(
        Question(Rank.CUES, "a birth year as a single cue"),
        (BIRTH,),
        sex=lambda turn: SEXES[turn % len(SEXES)],
        is_young=True,
    ),
)


def every_star(own: Sequence[OwnCue]) -> list[Star]:
    """The user's own come first, so that a small budget takes them up first."""
    return [*map(_own_star, own), *STARS]
