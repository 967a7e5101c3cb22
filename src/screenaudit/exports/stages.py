"""What the names of stages and outcomes say about where in hiring they fall."""

import re
from collections.abc import Iterable, Sequence

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import header_words
from screenaudit.exports.labels import meaning_of
from screenaudit.exports.text import key, quoted
from screenaudit.questions import NO, UNKNOWN, YES

APPLIED, SCREENED, TESTED, MET, OFFERED, HIRED = range(6)
# The first that fits gives a stage its place, so that a phone screen is not a resume screen.
_PLACES = {
    HIRED: r"\bhired?\b(?! ?(?:score|vue))|\bonboard|\bemployed\b|\bplaced\b|\bstarted\b",
    OFFERED: r"\boffer|\breference|\bbackground|\bdrug",
    MET: r"interview|\bphone|\bon ?site|\bface to face|\bpanel|\bmanager\b|\bcall\b|\bfinal"
    r"|\brecruiter screen|\bshort ?list"
    r"|\b(?:sent|forwarded|referred|submitted|passed) to (?:the )?(?:recruit|hr\b|client)",
    TESTED: r"\bassess|\btest\b|\btake home|\bexercise|\bchallenge",
    SCREENED: r"screen|\breview|\bresume|\bcv\b|\bai\b|\baedt\b|\bautomat|\btool\b",
    APPLIED: r"\bappl(?:y|ied|ica)|\bnew\b|\bsubmitted|\blead\b|\bsourced|\bknock ?out",
}
_OF_A_TOOL = re.compile(r"\b(?:ai|aedt|tool|model|automated|recommend\w*)\b|screen|\bknock")
_OF_A_STEP = re.compile(
    rf"{_OF_A_TOOL.pattern}|\b(?:advanc|short ?list|interview|assess|pass(?:ed)?\b)"
)
_OF_HIRING = re.compile(rf"{_PLACES[HIRED]}|\bhires\b|\boffer|\bhiring (?!manager)")
_SAYS_NO = r"\b(?:not?|never|unsuccessful|ineligible|(?:reject|declin|regret|disqualif|fail)\w*)\b"
# As in "Not selected for interview" and "Rejected, no offer".
_NOT_REACHED = re.compile(
    rf"{_SAYS_NO}(?:(?! after ).)*?(?<! due) (?:for|to|before|pre) .*"
    rf"|\b(?:not?|never|without) (?:an? )?(?:{'|'.join(_PLACES.values())}).*"
)
# Narrower than the places, which would also find "Cannot work on site" and "Weak background".
_PAST_A_SCREEN = re.compile(
    r"interview|\b(?:phone|recruiter) screen|\bhiring manager|\bmanager review"
    r"|\boffer (?:re|de|with)|\b(?:reference|background) check"
    r"|^(?:hired|offer(?:ed| extended| made| accepted)?|on ?site|final round|short ?listed"
    r"|(?:sent|forwarded|referred|passed) to (?:the )?recruiter)$"
)


def _reached(label: str) -> str:
    return _NOT_REACHED.sub("", key(label))


def says_no(label: str) -> bool:
    return meaning_of("selected", label) == NO or bool(re.search(_SAYS_NO, key(label)))


def is_past_a_screen(label: str) -> bool:
    """Whether a status or a reason shows that the person's resume got them further."""
    return bool(_PAST_A_SCREEN.search(_reached(label)))


def place_of(stage: str) -> int | None:
    text = _reached(stage)
    return next((place for place, pattern in _PLACES.items() if re.search(pattern, text)), None)


def in_likely_order(stages: Iterable[str]) -> list[str]:
    return sorted(stages, key=lambda s: SCREENED if (place := place_of(s)) is None else place)


def is_stage(label: str) -> bool:
    """A bare "Rejected" or "Withdrawn" does not say where."""
    return meaning_of("selected", label) in (None, YES)


def names_a_tool(header: str) -> bool:
    return bool(_OF_A_TOOL.search(header_words(header)))


def names_a_step(*names: str) -> bool:
    """Whether a header, or a label that means yes, says which step short of hiring was passed."""
    return any(_OF_A_STEP.search(header_words(name)) for name in names)


def names_hiring(*names: str) -> bool:
    hiring = any(_OF_HIRING.search(header_words(name)) for name in names)
    return hiring and not names_a_step(*names)


def beside(label: str, stage: str, earlier: str, later: str) -> str | None:
    """Where a label falls beside a stage, if their names leave no doubt."""
    if key(label) == key(stage):
        return stage
    if not is_stage(label):
        return None if (meaning := meaning_of("selected", label)) == NO else meaning or UNKNOWN
    theirs, ours = place_of(label), place_of(stage)
    ours = SCREENED if ours is None else ours
    if ours == HIRED:
        return earlier
    if theirs is None or theirs == ours:
        return None
    return later if theirs > ours else earlier


def find_tool_stage(name: str | None, stages: Sequence[str]) -> int:
    """The place of the stage at which the tool decides. The last stands for the whole funnel."""
    for place, stage in enumerate(stages):
        if name and key(name) in (key(stage), key(_spelling(stages, place))):
            if key(name) == key(_spelling(stages, place)):
                return place
            raise InputError(
                f"{named.TOOL_STAGE.given(quoted(stage))} could mean two steps. If the tool "
                "decides who gets that far, give "
                f"{named.given('tool_stage', _spelling(stages, place - 1))}. If it decides who "
                f"gets further, give {named.given('tool_stage', _spelling(stages, place))}."
            )
    raise InputError(which_stage(name, [_spelling(stages, place) for place in range(len(stages))]))


def which_stage(given: str | None, choices: Sequence[str]) -> str:
    """The last choice is the final outcome."""
    *steps, final = (named.given("tool_stage", name) for name in choices)
    cause = (
        f"{named.TOOL_STAGE}: there is no stage {quoted(given)}."
        if given
        else "The file covers several steps of hiring, and the tables must be of the one that the "
        "tool decides."
    )
    if not steps:
        return f"{cause} If the tool makes the final decision, give {final}."
    return (
        f"{cause} Say at which stage it decides who moves on: {' or '.join(steps[:20])}. "
        f"If it makes the final decision, give {final}."
    )


def _spelling(stages: Sequence[str], place: int) -> str:
    """Someone who names an interview may mean that the tool leads to it, or conducts it."""
    two_ways = 0 < place < len(stages) - 1 and (place_of(stages[place]) or 0) >= MET
    return f"past {stages[place]}" if two_ways else stages[place]
