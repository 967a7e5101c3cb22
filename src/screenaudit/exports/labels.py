"""What each spelling of a sex, race, age or decision means. Only whole labels are matched."""

import re
from collections.abc import Mapping, Sequence

from screenaudit import groups
from screenaudit.exports.text import key
from screenaudit.results.recorded import NON_BINARY

UNKNOWN = "unknown"
YES, NO, PENDING, WITHDRAWN = "yes", "no", "pending", "withdrawn"
SCORE, OTHER = "score", "other"
UNDECIDED = {PENDING: "Decision pending", WITHDRAWN: "Withdrew", UNKNOWN: "No outcome recorded"}
WORKING_AGES = (13, 110)

MEANINGS: dict[str, tuple[str, ...]] = {
    "sex": (*groups.SEXES, NON_BINARY, UNKNOWN),
    "race": (*groups.RACES, UNKNOWN),
    "hispanic": (YES, NO, UNKNOWN),
    "age": (*groups.AGE_BANDS, UNKNOWN),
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

_BLANK = r"|n ?a|nan|< na >|null|none|blank|missing|unknown|unk|no data|ref|value|div 0"
_ANSWER = r"(?:self ?)?(?:identify|disclose|answer|say|state|specify|respond|provide)(?: .*)?"
_UNSTATED = (
    rf"{_BLANK}|u|declined?|opt(?:ed)? out|refused|no (?:answer|response)|not (?:known|available)"
    r"|(?:not |un)(?:specified|disclosed|declared|provided|stated|reported|answered|identified)"
    r"|not applicable|other|some other race|(?:prefer to )?self describe"
    r"|(?:i )?(?:decline[ds]? to|(?:do not|dont|did not|does not)(?: (?:wish|want) to)?"
    rf"|(?:prefers?|choose|chose|wish) not to|(?:would )?rather not) {_ANSWER}"
)
_HISPANIC = r"(?:hispanic|latin[oaxe])(?: (?:or )?(?:latin[oaxe]|a|x|spanish))*(?: origin)?"
_NOT_HISPANIC = rf"(?:not|non) (?:of )?{_HISPANIC}"
_YES, _NO = r"yes|y|true|t|1|✓|✔|✅|☑", r"no|n|false|f|0|✗|✘|❌"

_SEXES = {
    groups.MALE: r"male|m|man|men|males|cis(?:gender)? (?:man|male)",
    groups.FEMALE: r"female|f|woman|women|females|cis(?:gender)? (?:woman|female)",
    NON_BINARY: r"non ?binary(?: .*)?|x|nb|genderqueer|gender ?fluid|agender"
    r"|gender non ?conforming",
    UNKNOWN: _UNSTATED,
}
_RACES = {
    groups.HISPANIC: _HISPANIC,
    groups.WHITE: r"white|caucasian|white (?:or )?caucasian",
    groups.BLACK: r"black|african american|black (?:or )?african american"
    r"|african american (?:or )?black",
    groups.ASIAN: r"asian|asian american",
    groups.PACIFIC_ISLANDER: r"(?:native )?hawaiian|nho?pi"
    r"|(?:(?:native )?hawaiian (?:or |and )?)?(?:other )?pacific islander",
    groups.AMERICAN_INDIAN: r"alaskan? native|ai ?an"
    r"|(?:american indian|native american)(?: (?:or |and )?alaskan? native)?",
    groups.MULTIRACIAL: r"(?:two|2) (?:or more|\+)(?: races)?|(?:multi|bi) ?racial"
    r"|(?:multiple|mixed)(?: races?)?",
    UNKNOWN: _UNSTATED,
}
_THEY = r"(?:(?:the )?(?:candidate|applicant|application|self) (?:has )?)?"
_WITHDREW = (
    rf"{CANDIDATE_SAID_NO}|{_THEY}withdr(?:awn|ew|awal|aw)"
    r"(?: (?:by (?:the )?(?:candidate|applicant)|(?:their )?application|from (?:the )?\w+))?"
)
_THEIR_REASONS = (
    rf"{_WITHDREW}|{_THEY}withdr(?:awn|ew|awal) (?!by|offer)\w+(?: \w+){{0,4}}"
    rf"|{_THEY}(?:(?:accepted|took) (?:an ?)?(?:other|competing|different) "
    r"(?:offer|job|position|role)"
    r"|(?:no longer|not) interested(?: in (?:the )?\w+)?|dropped out"
    r"|(?:declined|rejected|turned down) (?:the |our )?(?:offer|interview))"
    r"|offer (?:declined|rejected)(?: by (?:the )?candidate)?|(?:candidate|applicant) declined"
)
_DECISIONS = {
    YES: rf"{_YES}|selected|hired?|pass(?:ed)?|advanced?|accept(?:ed)?|shortlist(?:ed)?|admitted",
    NO: rf"{_NO}|reject(?:ed)?|fail(?:ed)?|screened out|unsuccessful"
    r"|(?:not|no) (?:selected|hired?|advanced|shortlisted|passed|admitted)",
    PENDING: r"pending|active|in (?:progress|process|review)|under review|on hold|undecided|tbd",
    WITHDRAWN: _WITHDREW,
    UNKNOWN: _BLANK,
}


def is_bare_answer(label: str) -> bool:
    """A yes or no, whose meaning depends on the question in the header."""
    return bool(re.fullmatch(f"{_YES}|{_NO}", key(label)))


def is_total(label: str) -> bool:
    return bool(re.fullmatch(f"{TOTAL}|{AVERAGE}|{ALL}", label[:200], re.IGNORECASE))


def meaning_of(field: str, label: str) -> str | None:
    """One of the field's `MEANINGS`, or None for a label that is not recognised."""
    if field == "selected":
        return _look_up(_DECISIONS, key(label))
    if field == "reason":
        return WITHDRAWN if re.fullmatch(_THEIR_REASONS, key(label)) else OTHER
    if field == "age":
        return _age_band(label)
    if field == "sex":
        return _look_up(_SEXES, _undecorated(label))
    return _race(label) if field == "race" else _hispanic_origin(label)


def stage_of(label: str, stages: Sequence[str]) -> str | None:
    """The stage that a label names. A bare yes or no does not say how far someone got."""
    named = next((stage for stage in stages if key(stage) == key(label)), None)
    meaning = meaning_of("selected", label)
    return named or (None if meaning in (YES, NO) else meaning)


def _look_up(patterns: Mapping[str, str], text: str) -> str | None:
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, text)), None)


def _undecorated(label: str) -> str:
    """Without the numbering and the country that Workday adds."""
    text = re.sub(r"^\d+ (?=[a-z])(?!or more)", "", key(label))
    return re.sub(r" (?:united states(?: of america)?|usa?)$", "", text)


def _race(label: str) -> str | None:
    if single := _single_race(label):
        return single
    # A slash is no separator: "Asian/Pacific Islander" is one old category, not two answers.
    parts = [_single_race(part) for part in re.split(r"[;,|\n]", label)]
    if len(parts) == 1 or None in parts:
        return None
    named = set(parts) - {UNKNOWN}
    if groups.HISPANIC in named:
        return groups.HISPANIC
    return groups.MULTIRACIAL if len(named) > 1 else next(iter(named), UNKNOWN)


def _single_race(label: str) -> str | None:
    text = re.sub(rf"^{_NOT_HISPANIC} ?| {_NOT_HISPANIC}$", "", _undecorated(label))
    if race := _look_up(_RACES, text):
        return race
    rest = re.sub(rf"^{_HISPANIC} | {_HISPANIC}$", "", text)
    return groups.HISPANIC if rest == "of any race" or _look_up(_RACES, rest) else None


def _hispanic_origin(label: str) -> str | None:
    answers = {
        YES: rf"{_YES}|(?:yes )?(?:i am )?{_HISPANIC}",
        NO: rf"{_NO}|(?:no )?(?:i am )?{_NOT_HISPANIC}",
        UNKNOWN: _UNSTATED,
    }
    return _look_up(answers, _undecorated(label))


def _age_band(label: str) -> str | None:
    text = re.sub(r" ?\b(?:years?|yrs?|old|of age|aged?)\b", "", key(label)).strip()
    if re.fullmatch(_UNSTATED, text):
        return UNKNOWN
    youngest, oldest = WORKING_AGES
    span: tuple[float, float]
    if (age := _exact_age(label)) is not None:
        span = age, age
    elif found := re.fullmatch(r"(\d+)", text):
        span = int(found[1]), int(found[1])
    elif found := re.fullmatch(r"(\d+) (?:to )?(\d+)", text):
        span = int(found[1]), int(found[2])
    elif found := re.fullmatch(r"(?:under|below|less than|younger than|<) (\d+)", text):
        span = youngest, int(found[1]) - 1
    elif found := re.fullmatch(r"(?:<=|≤) (\d+)|(\d+) (?:and|or) (?:under|younger|less)", text):
        span = youngest, int(found[1] or found[2])
    elif found := re.fullmatch(
        r"(?:over|above|>=?|≥) (\d+)|(\d+) (?:\+|plus|(?:and |or )?(?:over|older|above|up))", text
    ):
        span = int(found[1] or found[2]), oldest
    else:
        return None
    low, high = span
    fits = youngest <= low <= high <= oldest and groups.age_band(low) == groups.age_band(high)
    return groups.age_band(low) if fits and not label.lstrip().startswith("-") else None


def _exact_age(label: str) -> float | None:
    try:
        return float(label.replace(",", "."))
    except ValueError:
        return None
