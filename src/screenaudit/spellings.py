"""How exports head and spell each attribute. `groups.py` gives each function its groups' names."""

import re
from collections.abc import Callable, Collection

from screenaudit.questions import (
    NO,
    SAYS_NO,
    SAYS_YES,
    UNKNOWN,
    UNSTATED,
    YES,
    Figures,
    Label,
    Question,
    Signs,
    look_up,
    spelled,
)


def sex(*, male: str, female: str, non_binary: str) -> Question:
    return Question(
        noun="sex",
        title="Sex",
        help="Sex or gender.",
        headers=(r"sex|gender|sex gender|gender sex", r"gender identity"),
        read=spelled(
            {
                male: r"male|m|man|men|males|cis(?:gender)? (?:man|male)",
                female: r"female|f|woman|women|females|cis(?:gender)? (?:woman|female)",
                non_binary: r"non ?binary(?: .*)?|x|nb|genderqueer|gender ?fluid|agender"
                r"|gender non ?conforming",
            }
        ),
        signs=Signs(
            in_header=r"\bgender|\bsex(?!ual| offend)|^(?:is )?(?:fe)?male$|^m (?:or )?f$",
            in_values=r"\b(?:(?:fe)?males?|(?:wo)?m[ae]n)\b(?: |$)|^[mf]$",
        ),
    )


_HISPANIC = r"(?:hispanic|latin[oaxe])(?: (?:or )?(?:latin[oaxe]|a|x|spanish))*(?: origin)?"
_NOT_HISPANIC = rf"(?:not|non) (?:of )?{_HISPANIC}"
_RACE_WORDS = r"white|caucasian|black|african|asian|indian|hawaiian|pacific|(?:multi|bi) ?racial"
_HISPANIC_WORDS = r"\b(?:hispanic|latin[oax])\b"
_ETHNICITY = r"ethnic(?:ity| group| origin)"


def race(
    *,
    white: str,
    black: str,
    hispanic: str,
    asian: str,
    pacific_islander: str,
    american_indian: str,
    multiracial: str,
) -> Question:
    races = {
        hispanic: _HISPANIC,
        white: r"white|caucasian|white (?:or )?caucasian",
        black: r"black|african american|black (?:or )?african american"
        r"|african american (?:or )?black",
        asian: r"asian|asian american",
        pacific_islander: r"(?:native )?hawaiian|nho?pi"
        r"|(?:(?:native )?hawaiian (?:or |and )?)?(?:other )?pacific islander",
        american_indian: r"alaskan? native|ai ?an"
        r"|(?:american indian|native american)(?: (?:or |and )?alaskan? native)?",
        multiracial: r"(?:two|2) (?:or more|\+)(?: races)?|(?:multi|bi) ?racial"
        r"|(?:multiple|mixed)(?: races?)?",
        UNKNOWN: UNSTATED,
    }

    def read(label: Label) -> str | None:
        text = re.sub(rf"^{_NOT_HISPANIC} ?| {_NOT_HISPANIC}$", "", label.bare)
        if race := look_up(races, text):
            return race
        rest = re.sub(rf"^{_HISPANIC} | {_HISPANIC}$", "", text)
        return hispanic if rest == "of any race" or look_up(races, rest) else None

    def combine(named: Collection[str]) -> str:
        if hispanic in named:
            return hispanic
        return multiracial if len(named) > 1 else next(iter(named), UNKNOWN)

    return Question(
        noun="race",
        title="Race or ethnicity",
        help="Race or ethnicity.",
        headers=(
            r"race(?: (?:and |or )?ethnic(?:ity| group| origin))?(?: category| group)?"
            r"|ethnicity race",
            _ETHNICITY,
        ),
        read=read,
        combine=combine,
        signs=Signs(
            in_header=r"\brac(?:e|ial)|\bethn|\bminorit"
            rf"|^(?:is )?(?:(?:{_RACE_WORDS}|american|or) ?)+$",
            in_values=rf"\b(?:{_RACE_WORDS})\b|^[wbha]$|{_HISPANIC_WORDS}",
            # Grades also run A, B.
            suffice=lambda words, _: (
                len(words) > 1 and not words <= {"a", "b", "hispanic", "latino", "latina"}
            ),
        ),
    )


HISPANIC_ORIGIN = Question(
    noun="Hispanic origin",
    title="Hispanic origin",
    help="Hispanic origin, where it is a separate question.",
    hint="Choose one only if it is a question of its own.",
    headers=(
        r"(?:is |are you )?hispanic(?: (?:or )?latin[oax](?: a)?)?(?: origin| ethnicity)?",
        _ETHNICITY,
        rf".*{_HISPANIC_WORDS}.*",  # Left unread, it would count Hispanic people as White.
    ),
    read=spelled(
        {
            YES: rf"{SAYS_YES}|(?:yes )?(?:i am )?{_HISPANIC}",
            NO: rf"{SAYS_NO}|(?:no )?(?:i am )?{_NOT_HISPANIC}",
        }
    ),
    signs=Signs(
        in_header=r"\bhisp|\blatin[oax]\b",
        in_values=_HISPANIC_WORDS,
        suffice=lambda words, _: bool(words),
    ),
    if_unrecognized="If the column is about something else, give {off}.",
)


def age(
    age_band: Callable[[float], str], bands: Collection[str], working_ages: tuple[int, int]
) -> Question:
    return Question(
        noun="age",
        title="Age",
        help="Age in years, or bands that split at 40.",
        hint="It can be in years, or in bands that split at 40.",
        headers=(r"age(?: in years| years| at application| band| group| range)?",),
        read=lambda label: _read_age(label, age_band, working_ages),
        signs=Signs(
            in_header=r"\bage(?:d|group|grp|band|range)?\b|\b(?:over|under) ?40\b"
            r"|\b40 ?(?:\+|plus|or|and)",
            not_in_header=r"\b(?:req|job|posting|vacancy|stage|days|16|18|21|legal|min|verif)"
            r"|\bapplication age|age of a",
            in_values=r"^(?:(?:under|over|[<>]=?) [2-7]\d"
            r"|[1-6]\d (?:(?:to )?[2-7]\d|\+|(?:and|or) o\w+))$",
            # Bands of years are ages only if they reach from youth past 40.
            suffice=lambda _, meanings: meanings >= set(bands),
        ),
        figures=Figures(
            exact=r"(?i)(?:aged? )?\d+(?:[.,]\d*)?(?: ?(?:years?|yrs?)(?: old)?)?",
            shown_as="(age in years)",
            dates=r"(?:19|20)\d\d|\d{5}|\d+[-/.]\w+[-/.]\d+",
            why_not_dates="holds dates or years of birth, which do not say how old someone was on "
            "applying. Name it with {born} and the date of applying with {applied}, or give {off}.",
            codes=(97, 98, 99),
            what="an age",
            codes_if_real="40+",
        ),
        if_unrecognized="An age is in years, or a band on one side of 40. {off} leaves age out.",
    )


def _read_age(
    label: Label, age_band: Callable[[float], str], working_ages: tuple[int, int]
) -> str | None:
    text = re.sub(r" ?\b(?:years?|yrs?|old|of age|aged?)\b", "", label.words).strip()
    if re.fullmatch(UNSTATED, text):
        return UNKNOWN
    youngest, oldest = working_ages
    span: tuple[float, float]
    if (age := _exact_age(label.text)) is not None:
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
    fits = youngest <= low <= high <= oldest and age_band(low) == age_band(high)
    return age_band(low) if fits and not label.text.lstrip().startswith("-") else None


def _exact_age(label: str) -> float | None:
    try:
        return float(label.replace(",", "."))
    except ValueError:
        return None


# The wordings are those of the federal forms: CC-305 in each of its editions, and the invitation
# to self-identify under 41 CFR 60-300.42. Other columns with these words are about something else.
_NOT_A_STATUS = (
    r"\b(?:date|form|version|signature|signed|accommodat|insurance|benefit|leave|spouse|preference"
    r"|source|branch|account)|\bdisabled veteran"
)


def disability(*, yes: str, no: str) -> Question:
    return Question(
        noun="disability status",
        title="Disability",
        help="Disability status: yes or no, or as form CC-305 words it.",
        headers=(r"(?:has (?:a )?)?disability(?: status)?|(?:is )?disabled",),
        read=spelled(
            {
                yes: rf"{SAYS_YES}|disabled|disability|iwd"
                r"|(?:yes )?(?:i )?(?:have|has|had|(?:individual |person )?with) (?:a )?disability"
                r"(?: or .*)?",
                no: rf"{SAYS_NO}|(?:not|non) ?disabled|no disability"
                r"|(?:no )?(?:i )?(?:(?:do not|dont|does not) have|without) (?:a )?disability"
                r"(?: (?:or|and) .*)?",
            }
        ),
        signs=Signs(
            in_header=r"\bdisab|\bcc ?305\b",
            not_in_header=_NOT_A_STATUS,
            in_values=r"\bdisabilit",
            suffice=lambda _, meanings: no in meanings,
        ),
        if_unrecognized="{off} leaves disability out.",
    )


_KIND_OF_VETERAN = (
    r"(?:(?:special )?disabled|recently separated|armed forces service medal|vietnam era"
    r"|active (?:duty )?wartime or campaign badge|(?:other )?protected)"
)


def veteran(*, yes: str, no: str) -> Question:
    return Question(
        noun="veteran status",
        title="Veteran status",
        help="Protected-veteran status: yes or no, or as the federal form words it.",
        headers=(r"(?:is )?protected veteran(?: status)?", r"(?:is )?vet(?:eran)?(?: status)?"),
        read=spelled(
            {
                yes: rf"{SAYS_YES}"
                rf"|(?:yes )?(?:i (?:am|identify as) )?(?:an? )?(?:{_KIND_OF_VETERAN} )?veteran"
                r"|(?:yes )?i identify as one or more of the classifications of .*"
                r"|i am a protected veteran but .*|veteran protected",
                no: rf"{SAYS_NO}"
                r"|(?:no )?(?:i am |im )?(?:not|non) ?(?:a )?(?:protected )?veteran"
                r"|unprotected veteran|no military service"
                r"|(?:i (?:am|identify as) a )?veteran (?:just |but )?(?:i am )?not (?:a )?"
                r"protected(?: veteran)?",
            }
        ),
        combine=lambda named: next((each for each in (yes, no) if each in named), UNKNOWN),
        vague=(r"(?:yes )?(?:i (?:am|identify as) )?(?:a )?veteran", r".*\bprotected\b.*"),
        signs=Signs(
            in_header=r"\bveteran|\bvevraa\b",
            not_in_header=_NOT_A_STATUS,
            in_values=r"\bveteran",
            suffice=lambda _, meanings: no in meanings,
        ),
        if_unrecognized="{off} leaves veteran status out.",
    )
