"""Licenses and certificates, languages, and hours of work."""

import re

from screenaudit.population.job_words import words_of
from screenaudit.population.location import state_names
from screenaudit.population.postings.model import Requirement, any_of
from screenaudit.population.postings.phrases import TAIL, groups_in, mid_sentence

_PAPER = (
    r"licen[sc](?:es?|ure)|certifi(?:cat(?:es?|ions?))|certs?|credentials?|endorsements?|clearance"
    r"|(?<!patient )registration|permit|designation|(?<!credit )card"
)
_PAPER_WORD = re.compile(rf"(?i)\b(?:{_PAPER})\b")
_HELD = re.compile(r"(?i)\b(?:certified|licensed|registered|chartered)\b")
# Those that are not also job titles, which O*NET lists.
_ABBREVIATIONS = re.compile(
    r"\b(?:CPR|BLS|BCLS|ACLS|PALS|NRP|TNCC|CCRN|CEN|CNOR|NIHSS|ARRT|ASCP|RHI[AT]|CPC|CCS|PTCB|N?R?EMT"
    r"|CDL|TWIC|OSHA[- ]?[13]0|EPA 608|ASE|NCCER|ServSafe|TIPS|PMP|CAPM|CSM|CFA|CFP|CIA|CIS[AM]"
    r"|CISSP|CCN[AP]|S?PHR|SHRM-S?CP|CPIM|Series \d\d?|(?i:first aid|six sigma \w+ belt))\b"
    r"|\b(?:Security|Network|A)\+"
)
_STATUS = re.compile(
    r"(?i)\b(?:an?(?<!class a)|the|valid|current(?:ly)?|active|unrestricted|unencumbered|must|be"
    r"|possess(?:ion of)?|hold|have|has|maintain|and|state-issued|relevant|appropriate|applicable"
    r"|professional|industry|other|similar|equivalent|related|proof of|with|clean|required)\b,? ?"
)
_LANGUAGES = re.compile(
    r"\b(?:American Sign Language|ASL|Haitian Creole|Amharic|Arabic|Armenian|Bengali|Burmese"
    r"|Cantonese|Mandarin|(?<!Mandarin )Chinese|Czech|Danish|Dari|Dutch|English|Farsi|Finnish|French"
    r"|German|Greek|Gujarati|Hebrew|Hindi|Hmong|Indonesian|Italian|Japanese|Khmer|Korean|Navajo"
    r"|Nepali|Norwegian|Pashto|Polish|Portuguese|Punjabi|Romanian|Russian|Somali|[Ss]panish|Swahili"
    r"|Swedish|Tagalog|Tamil|Thai|Turkish|Ukrainian|Urdu|Vietnamese)\b"
    r"(?! (?:cuisine|cooking|food|market|literature|teach|[Ll]anguage [AaLl]|law|cars|GAAP))"
)
_HOURS = {
    "night shift": r"\b(?:over)?nights?\b|graveyard|(?:third|3rd) shift",
    "evenings": r"\bevenings?\b|(?:second|2nd|swing) shift",
    "early mornings": r"early mornings?",
    "weekends": r"\bweekends?\b|saturdays|sundays",
    "holidays": r"\bholidays?\b",
    "overtime": r"\bovertime\b",
    "on-call duty": r"\bon[- ]call\b",
    "rotating shifts": r"rotating (?:shift|schedule)|shift work|(?:all|any|various) shifts?",
    "travel": r"\btravel(?:l?ing)?\b(?! (?:arrang|book|agen|indus|expens|coord|plan|nurs|reimb))",
}
_ABOUT_HOURS = re.compile(
    r"(?i)\b(?:availab|work|willing|able|ability|flexib|schedule|shift|open to|must|participat|up to)"
)


def read_credentials(clause: str, *, expected: bool = False) -> list[Requirement]:
    """`expected` says that the clause stands under a heading such as "Certifications"."""
    if not (expected or _PAPER_WORD.search(clause) or _HELD.search(clause) or _is_known(clause)):
        return []
    clause = re.sub(
        r"(?i)\b(licens|certifi|regist)\w+(?: to practice)? (?:as an?|in(?! the| good| [A-Z]{2}\b)) "
        r"([\w -]+?)(?= in | by | with |[,.(]|$)",
        _paper_last,
        clause,
    )
    groups = groups_in(re.sub(r"(?i)\b(valid|current|active),? (?:and )?", "", clause))
    last = _PAPER_WORD.search(groups[-1][-1]) if groups else None
    shared = last[0] if last else ""
    found = []
    for group in groups:
        if options := [name for item in group for name in _names(item, shared, expected)]:
            found.append(any_of("credential", options))
    return found


def _paper_last(found: re.Match[str]) -> str:
    paper = "certification" if found[1].lower() == "certifi" else "license"
    return found[0] if found[2] in state_names().values() else f"{found[2]} {paper}"


def _names(item: str, shared: str, expected: bool) -> list[str]:
    head, *examples = re.split(r" \(|,? (?:such as|like|e\.g\.,?|including) |: ", item, maxsplit=1)
    inside = examples[0] if examples else ""
    if (closed := inside.partition(")"))[2] and _PAPER_WORD.match(closed[2].strip()):
        head += closed[2]
    name = TAIL.split(" ".join(_STATUS.sub("", head).split()))[0].strip(" .")
    name = re.sub(r"(?i)^state (?:of )?|(?<=\w)-(?=certified)", " ", name).strip()
    if after := re.fullmatch(r"(?i)(.+) (certified|licensed)", name):
        name = f"{after[1]} {'license' if after[2].lower() == 'licensed' else 'certification'}"
    paper = _PAPER_WORD.search(name)
    if paper and not paper.start():
        listed = re.split(r",? or |, (?:and )?|/", re.sub(r"e\.g\.,? |\).*", "", inside))
        return [each for each in listed if each.isupper() or _is_known(each)]
    if paper:
        name = f"{mid_sentence(name[: paper.start()].strip())} {_singular(paper[0])}"
    elif _HELD.match(name) and len(name.split()) > 1:
        name = " ".join(word if word.isupper() else word.capitalize() for word in name.split())
    elif shared and (name.isupper() or _is_known(name)) and "CDL" not in name:
        name = f"{mid_sentence(name)} {_singular(shared)}"
    elif not (_is_known(name) or (expected and name[:1].isupper())):
        return []
    name = re.sub(r"(?i)\bdriver'?s?'? license", "driver's license", name)
    return [name] if len(name.split()) <= 7 and re.fullmatch(r"[\w +/&'.-]+", name) else []


def _singular(paper: str) -> str:
    word = paper.lower().removesuffix("s")
    return {"licence": "license", "licensure": "license", "cert": "certification"}.get(word, word)


def _is_known(text: str) -> bool:
    titles = words_of("credentials").intersection(re.findall(r"[A-Z-]{2,}", text))
    return bool(titles or _ABBREVIATIONS.search(text))


def read_languages(clause: str) -> list[Requirement]:
    found = list(_LANGUAGES.finditer(clause))
    groups: list[list[str]] = []
    for at, language in enumerate(found):
        name = "Spanish" if language[0] == "spanish" else language[0]
        between = clause[found[at - 1].end() : language.start()] if at else "and"
        choice = " or " in clause[language.start() : found[-1].start()] and between == ", "
        if re.search(r"\bor\b", between) or choice:
            groups[-1].append(name)
        elif name != "ASL" or not at:
            groups.append([name])
    return [any_of("language", group) for group in groups]


def read_availability(clause: str) -> list[Requirement]:
    if len(clause.split()) > 4 and not _ABOUT_HOURS.search(clause):
        return []
    clause = re.sub(r"(?i)overnight (?=travel|stays?|trips?)", "", clause)
    names = [name for name, words in _HOURS.items() if re.search(words, clause, re.IGNORECASE)]
    if names[1:] and re.search(r"(?<!and/)\bor\b", clause):
        return [any_of("availability", names)]
    return [any_of("availability", [name]) for name in names]
