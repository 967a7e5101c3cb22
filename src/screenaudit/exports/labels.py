"""What each spelling of a demographic answer or a decision means. Only whole labels are matched."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from screenaudit import groups
from screenaudit.exports.layout import GROUP_FIELDS
from screenaudit.exports.text import key
from screenaudit.questions import (
    BLANK,
    NO,
    SAYS_NO,
    SAYS_YES,
    UNKNOWN,
    UNSTATED,
    YES,
    Label,
    Question,
    look_up,
)

PENDING, WITHDRAWN = "pending", "withdrawn"
SCORE, OTHER = "score", "other"
UNDECIDED = {PENDING: "Decision pending", WITHDRAWN: "Withdrew", UNKNOWN: "No outcome recorded"}

QUESTIONS = groups.questions()
ASKED = {key: each for key, each in groups.BY_KEY.items() if each.question}
FOLLOW_UPS = {key: each.follow_up for key, each in ASKED.items() if each.follow_up}

MEANINGS: dict[str, tuple[str, ...]] = {
    **{key: ASKED[key].categories if key in ASKED else (YES, NO, UNKNOWN) for key in QUESTIONS},
    "selected": (YES, NO, PENDING, WITHDRAWN, UNKNOWN),
    "reason": (WITHDRAWN, OTHER),
    "score": (UNKNOWN, SCORE),
}

# For cells as they stand in the file.
SPACE = r"[\s\pZ\pC]*"
BLANK_CELL = r"\s*(?:|-|n/?a|null|none|nan)\s*"
DATE = (
    r"\s*(?:[a-z]{3,9},? )?"  # A weekday.
    r"(?:\d{1,4}[-/. ](?:\d{1,2}|[a-z]{3,9})|[a-z]{3,9}\.? \d{1,2},?)[-/. ]\d{1,4}(?:[ T].*)?"
    r"|\s*1\d{12}\s*"  # Lever's milliseconds.
)
_OF_WHAT = (
    r"(?:\s*[(:\[=–—-].*| (?:all|of|for|across|by)\b.*"
    r"| (?:applica|candidate|people|rows|count|records|score|number|overall|selected|hire).*)?"
    r"[\W\d]*"
)
TOTAL = rf"\W*(?:(?:grand|sub|overall)\W?)?(?:totals?|sum){_OF_WHAT}|.* (?:sub\W?)?totals?\W*"
AVERAGE = (
    rf"\W*(?:(?:grand|overall) )?(?:averages?|avg|mean|median|minimum|maximum|count|summary"
    rf"|st(?:andar)?d\.? ?dev(?:iation)?){_OF_WHAT}|.* (?:average|avg)\W*"
)
ALL = (
    r"\W*(?:overall|combined|everyone|(?:whole )?company|\w+[ -]wide|companywide"
    r"|both(?: sexes| genders)?|all(?: (?:applica|candidate|race"
    r"|ethnic|sexes|gender|age|group|categor|job|position|role|department|location).*)?)\W*"
)
# Greenhouse's reason type, and that of Ashby and the aggregators.
CANDIDATE_SAID_NO = r"they rejected us|rejected ?by ?(?:the )?(?:candidate|applicant)"

_THEY = r"(?:(?:the )?(?:candidate|applicant|application|self) (?:has )?)?"
_WITHDREW = (
    rf"{CANDIDATE_SAID_NO}|{_THEY}withdr(?:awn|ew|awal|aw)"
    r"(?: (?:by (?:the )?(?:candidate|applicant)|(?:their )?application|from (?:the )?\w+))?"
)
# As in Workday's "Declined Offer - Compensation".
_WHY = r"(?: (?:due to )?(?:compensation|salary|pay|benefits|location|commute|schedule|other))?"
_THEIR_REASONS = (
    rf"{_WITHDREW}|{_THEY}withdr(?:awn|ew|awal) (?!by|offer)\w+(?: \w+){{0,4}}"
    rf"|{_THEY}(?:(?:accepted|took) (?:an ?)?(?:other|competing|different) "
    r"(?:offer|job|position|role)"
    r"|(?:no longer|not) interested(?: in (?:the )?\w+)?|dropped out"
    rf"|(?:declined|rejected|turned down) (?:the |our )?(?:offer|interview){_WHY})"
    rf"|offer (?:declined|rejected)(?: by (?:the )?candidate)?{_WHY}"
    r"|(?:candidate|applicant) declined"
)
_DECISIONS = {
    YES: rf"{SAYS_YES}|selected|hired?|pass(?:ed)?|advanced?|accept(?:ed)?|shortlist(?:ed)?"
    r"|admitted",
    NO: rf"{SAYS_NO}|reject(?:ed)?|fail(?:ed)?|screened out|unsuccessful"
    r"|(?:not|no) (?:selected|hired?|advanced|shortlisted|passed|admitted)",
    PENDING: r"pending|active|in (?:progress|process|review)|under review|on hold|undecided|tbd",
    WITHDRAWN: _WITHDREW,
    UNKNOWN: BLANK,
}


def is_bare_answer(label: str) -> bool:
    """A yes or no, whose meaning depends on the question in the header."""
    return bool(re.fullmatch(f"{SAYS_YES}|{SAYS_NO}", key(label)))


def is_total(label: str) -> bool:
    return bool(re.fullmatch(f"{TOTAL}|{AVERAGE}|{ALL}", label[:200], re.IGNORECASE))


def meaning_of(field: str, label: str) -> str | None:
    """One of the field's `MEANINGS`, or None for a label that is not recognised."""
    if field == "selected":
        return look_up(_DECISIONS, key(label))
    if field == "reason":
        return WITHDRAWN if re.fullmatch(_THEIR_REASONS, key(label)) else OTHER
    return _answer(QUESTIONS[field], label)


def reader_of(field: str, labels: Iterable[str]) -> Callable[[str], str | None]:
    """`meaning_of` for one column, where other labels can put a vague one in doubt."""
    vague = QUESTIONS[field].vague if field in QUESTIONS else None
    if vague is None:
        return partial(meaning_of, field)
    exact = {meaning_of(field, label) for label in labels if re.fullmatch(vague[1], key(label))}

    def read(label: str) -> str | None:
        meaning = meaning_of(field, label)
        return None if meaning in exact and re.fullmatch(vague[0], key(label)) else meaning

    return read


def is_unstated(label: str) -> bool:
    """A blank, or a refusal to answer."""
    return bool(re.fullmatch(UNSTATED, Label(label, key(label)).bare))


def describing(fields: Collection[str]) -> list[str]:
    """Of the fields read, those that tell a person from a total, which may add up ages."""
    read = [field for field in ASKED if field in fields]
    others = [field for field in ("born", *GROUP_FIELDS) if field in fields]
    return [field for field in read if ASKED[field].marks_a_person] or read or others


def stage_of(label: str, stages: Sequence[str]) -> str | None:
    """The stage that a label names. A bare yes or no does not say how far someone got."""
    named = next((stage for stage in stages if key(stage) == key(label)), None)
    meaning = meaning_of("selected", label)
    return named or (None if meaning in (YES, NO) else meaning)


def _answer(question: Question, label: str) -> str | None:
    if (single := question.read(Label(label, key(label)))) or not question.combine:
        return single
    # A slash is no separator: "Asian/Pacific Islander" is one old category, not two answers.
    parts = [question.read(Label(part, key(part))) for part in re.split(r"[;,|\n]", label)]
    if len(parts) == 1 or None in parts:
        return None
    return question.combine({part for part in parts if part and part != UNKNOWN})
