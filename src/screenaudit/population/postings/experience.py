"""The years of experience that a clause asks for, and in what."""

import math
import re

from screenaudit.population.postings.abilities import LEAD, read_abilities, read_work_as
from screenaudit.population.postings.english import is_proper, without_first_capital
from screenaudit.population.postings.model import Requirement, either

MOST_YEARS = 30

_NUMBERS = {
    word: number
    for number, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
        start=1,
    )
} | {"a": 1, "fifteen": 15, "eighteen": 18, "twenty": 20}
_COUNT = rf"(?:\d{{1,2}}(?:\.\d)?|{'|'.join(list(_NUMBERS)[:12])}|fifteen|eighteen|twenty)"
_AGAIN = r"(?: ?\(\d+\+?\))?"  # As in "two (2) years".
AT_LEAST = r"(?:(?:an? |at )?(?:least|minimum|min\.?|over|more than)(?: of)?:? )?"
YEARS = re.compile(
    rf"(?i:(?<![\w.$-])({_COUNT}|a(?= year)){_AGAIN}\+?(?: ?(?:-|–|—|to|or) ?{_COUNT}{_AGAIN})?"
    r" ?(?:\+|plus|or more)?(?: |-(?=\w+ (?:of )?exp))?(?:full )?(years?|yrs?|months?)\b\.?(?:'s?"
    r"|\(s\))?\+?(?: or more)?(?! ?(?:old|of age\b|or older|of college|ago|(?:\w+ )?(?:degree"
    r"|college|university|program|contract|apprenticeship|institution|commitment))))"
)
_A_PERIOD = re.compile(r"(?i)\b(?:within|last|past|every|first|after|next|previous|up to|than) $")


def years_in(text: str) -> re.Match[str] | None:
    for found in YEARS.finditer(text):
        before = text[: found.start()]
        if not _A_PERIOD.search(before) or before.lower().endswith("more than "):
            return found
    return None


def read_experience(text: str) -> list[Requirement] | None:
    """None where no length of time is named."""
    found = years_in(text)
    if not found:
        return None
    number = _NUMBERS.get(found[1].lower()) or float(found[1])
    unit = "months" if found[2].lower().startswith("month") else "years"
    # Applicants' experience is counted in whole years, so only the next one up is enough.
    years = math.ceil(number / 12 if unit == "months" else number)
    before = re.sub(rf"(?i)(?:[:(,-]|\bfor|\bof)? ?{AT_LEAST}$", "", text[: found.start()])
    things = _subject(before.strip(), text[found.end() :].strip(" ),"))
    if not 0 < years <= MOST_YEARS:
        return things
    # A product is a requirement of its own, and anything else is the line of work.
    has_work = things and not (things[0].kind == "tool" and is_proper(things[0].text))
    work = things.pop(0).options if has_work else ()
    text = f"{number:g}+ {unit} of experience" + (f" ({either(work)})" if work else "")
    return [Requirement(kind="years", text=text, options=work, years=years), *things]


def _subject(before: str, after: str) -> list[Requirement]:
    after = re.sub(r"(?i)^(?:minimum|min\.?|total)\b ?", "", after)
    if holders := re.match(r"(?:working )?as (.*)", after):
        return read_work_as(holders[1])
    work = without_first_capital(
        re.sub(r"^(?:of|(?:working )?(?:in|with|at|on)|using) ", "", after)
    )
    if work and not LEAD.search(work):
        work = f"experience in {work}"
    return read_abilities(work, is_list=True) or read_abilities(before, is_list=True)
