"""The tools and skills that a clause asks for, found by the words that lead in to them."""

import re

from screenaudit.population.job_words import stem, words_of
from screenaudit.population.postings.english import (
    gerund_of,
    is_abstract,
    is_gerund,
    is_participle,
    is_proper,
    is_verb,
    product_named,
)
from screenaudit.population.postings.lists import TAIL, pieces_of
from screenaudit.population.postings.model import Requirement, any_of
from screenaudit.population.postings.noise import PADDING, PRAISE, SOFT
from screenaudit.population.postings.phrases import things_in

LEAD_WORDS = (
    r"(?<!user )(?<!customer )experienced?|expertise|proficien(?:cy|t)|knowledge(?:able)?"
    r"|understanding|familiar(?:ity)?|background(?! (?:check|screen|invest))|skill(?:s|ed|ful)?"
    r"|fluen(?:cy|t)|competen(?:ce|cy|t)|comfort(?:able)?|exposure|mastery|(?:well[- ])?versed"
    r"|adept|track record|capabilit(?:y|ies)|abilities|(?:command|grasp)(?= of)|involvement"
    r"|(?:expert|trained|training|foundation|success)(?= (?:in|with)\b)"
)
LEAD = re.compile(rf"(?i)\b(?:{LEAD_WORDS})\b(?!-)")
_LINK = re.compile(
    r"(?i):? (?:working |collaborating )?(with|in|of|using|on|as|across|at|within|including)\b:? "
    r"|(?<=exposure) to |: | (?=(?:\w+ly )?\w+ing\b)"
)
_ABLE = re.compile(r"(?i)\b(?:able|abilit(?:y|ies)|capable|capacity|willing\w*|how|can)\b")
_ABLE_TO_USE = re.compile(
    r"(?i)\b(?:(?:able|ability|how) to|can) (?:\w+ly )?(?:(?:set up|\w+) and )?"
    r"(?:use|operate|drive(?= an? )|run(?= an? )|(?:program|code) in) (.*)"
)
_ABLE_TO_DO = re.compile(
    r"(?i)\b(?:(?:able|ability|how) to|can) (?:\w+ly )?(read|install|repair|troubleshoot|weld"
    r"|solder|calibrate|diagnose|administer|draw|assemble|debug"
    r"|analyze)(?:(?:,|,? and) \w+)* (?!(?:and|or)\b)(.*)"
)
_PEOPLE = re.compile(
    r"(?:(?:[a-z-]+ )?(?:children|youth|adults|seniors|students|patients|veterans|animals)"
    r"|(?:individuals|people)(?= with))(?: with (?:[a-z]+ )?(?:disabilities|needs|autism"
    r"|dementia))?(?= (?:in|ages?|from|and|or)\b|,|$)"
)
# The work that a holder does, where it is not the gerund of a verb.
_WORK_OF = {
    "accountant": "accounting",
    "administrator": "administration",
    "analyst": "analysis",
    "architect": "architecture",
    "consultant": "consulting",
    "designer": "design",
    "developer": "development",
    "engineer": "engineering",
    "manager": "management",
    "nurse": "nursing",
    "supervisor": "supervision",
}


def read_abilities(text: str, *, is_list: bool) -> list[Requirement]:
    """`is_list` lets a bare phrase count, with no words such as "experience with" before it."""
    if re.search(r"(?i)\bwpm\b|words per minute", text):
        return [any_of("skill", ["typing"])]
    text = text.replace("capable of operating", "able to operate")
    if used := _ABLE_TO_USE.search(text):
        return [any_of("tool", list(each.options)) for each in things_in(used[1])]
    if done := _ABLE_TO_DO.search(text):
        return things_in(f"{gerund_of(done[1]) or done[1] + 'ing'} {done[2]}")
    lead = LEAD.search(text)
    if _ABLE.search(text[: lead.start() if lead else None]):
        found = []
    elif lead:
        found = _around(lead, text)
    else:
        found = _without_lead(text) if is_list else []
    return found + [each for each in _products(text) if not _is_within(each, found)]


def _around(lead: re.Match[str], text: str) -> list[Requirement]:
    """Both sides of the word that leads in: "payroll experience with ADP"."""
    before, after = text[: lead.start()], text[lead.end() :]
    last = PADDING.sub("", pieces_of(before)[-1]).strip()
    if TAIL.search(f" {PADDING.sub('', before)}") or re.search(r"\b(?:you|we|this)\b", before):
        before = ""
    link = _LINK.match(text, lead.end())
    examples = after if not link and after.startswith((" (", ", ", " such as", " like")) else ""
    noun = "experience" if lead[0].lower() == "experience" else "skills"
    first = things_in(f"{before}{noun}{examples}")
    if lead[0].lower() == "skills":
        first = [_as_skills(each) for each in first]
    if not link or (last and SOFT.search(f"{last} {lead[0]}")):
        return first
    listed = text[link.end() :]
    if link[1] == "as":
        return first or read_work_as(listed)
    if people := _PEOPLE.match(listed):
        return [*first, any_of("skill", [f"working with {people[0]}"])]
    second = things_in(listed)
    if lead[0].lower().startswith("comfort"):
        second = [each for each in second if each.kind == "tool" or is_proper(each.text)]
    if first and link[1] not in ("with", "using", "including") and link[0] != ": ":
        second = [each for each in second if is_proper(each.text) or is_gerund(listed.split()[0])]
    return first + second


def _without_lead(text: str) -> list[Requirement]:
    text, praised = re.subn(rf"(?i)^(?:(?:{PRAISE}) )+", "", text)
    first, _, rest = text.partition(" ")
    if first.islower() and is_participle(first) and re.match(r"(?:and \w+ed |an? |the |\w)", rest):
        if first.endswith("ed") and len(rest.split()) < 3 and not is_proper(rest):
            return things_in(text)  # "Distributed systems" is no deed.
        deeds = re.sub(r"^and (\w+ed)\b", lambda verb: f"and {gerund_of(verb[1])}", rest)
        return things_in(f"{gerund_of(first)} {deeds}")
    opening = re.split(r" \(|:", pieces_of(text)[0])[0]
    if len(PADDING.sub("", opening).split()) > 5 or SOFT.search(opening):
        return []
    if first in words_of("seldom_nouns") and not is_abstract(opening) and opening.endswith("s"):
        return []  # "Collect payments" is a duty.
    is_asked_for = praised and " " in TAIL.split(opening)[0]  # "Proven cost control in retail".
    if TAIL.search(opening) and not (is_proper(opening) or is_gerund(first) or is_asked_for):
        return []
    return things_in(text)


def read_work_as(holders: str) -> list[Requirement]:
    """ "As a staff accountant" is experience in staff accounting."""
    return [
        any_of("skill", [_work_of(option) for option in each.options])
        for each in things_in(holders)[:1]
    ]


def _work_of(holder: str) -> str:
    start, space, last = holder.rpartition(" ")
    word = stem(last.lower())
    if word not in words_of("holders"):
        return holder
    verbs = (word[:-2], word[:-1], word[:-3]) if word.endswith(("er", "or")) else (word,)
    done = [gerund_of(verb) for verb in verbs if verb in words_of("verbs") and is_verb(verb)]
    work = _WORK_OF.get(word) or (done[0] if done and word not in ("server", "operator") else "")
    return f"{start}{space}{work or f'{last} work'}"


def _as_skills(thing: Requirement) -> Requirement:
    """ "Knife skills" are not experience in knife."""
    name = thing.text
    if " " in name or not name.islower() or is_abstract(name) or name.endswith("s"):
        return thing
    return any_of("skill", [f"{name} skills"])


def _products(text: str) -> list[Requirement]:
    """Products are needed wherever they stand, as in "building services in Go or Java"."""
    outline = re.sub(r" ?\(.*?\)", "", text)
    for found in re.finditer(
        r"\b(using|utilizing|with|in|on|around|of|use|know|write) (?=[A-Z.])", outline
    ):
        things = things_in(outline[found.end() :])
        if things and (
            found[1] in ("using", "utilizing")
            or any(product_named(name.split()[0]) for name in things[0].options)
        ):
            return [each for each in things if is_proper(each.text)]
    return []


def _is_within(thing: Requirement, found: list[Requirement]) -> bool:
    return any(option in each.text for each in found for option in thing.options)
