"""The licenses and certificates that a clause asks for."""

import re

from screenaudit.population.job_words import words_of
from screenaudit.population.location import state_names
from screenaudit.population.postings.english import is_proper, mid_sentence, without_first_capital
from screenaudit.population.postings.lists import EXAMPLES, JOINT, TAIL, groups_in
from screenaudit.population.postings.model import Requirement, any_of
from screenaudit.population.postings.noise import PADDING, SOFT, is_vague

MOST_WORDS = 7

_PAPER = re.compile(
    r"(?i)\b(?:licen[sc](?:es?|ure)|certificat(?:es?|ions?)|certs?|credentials?|endorsements?"
    r"|clearance(?: card)?|(?<!patient )registration|permit|designation|(?<!credit )card)\b"
)
_HELD = re.compile(r"(?i)\b(?:certified|licensed|registered|chartered)\b")
_BAR = re.compile(r"(?i)\b(?:admi\w+|member\w*|standing)\b.*\bbar\b|\bbar (?:admi|member)")
# Those that are not also job titles, which O*NET lists.
ABBREVIATIONS = re.compile(
    r"\b(?:CPR|BLS|BCLS|ACLS|PALS|NRP|TNCC|CCRN|CEN|CNOR|NIHSS|ARRT|ASCP|RHI[AT]|CPC|CCS|PTCB"
    r"|N?R?EMT|CDL|TWIC|OSHA[- ]?[13]0|EPA 608|ASE|NCCER|ServSafe|TIPS|PMP|CAPM|CSM|CFA|CFP|CIA"
    r"|CIS[AM]|CISSP|CCN[AP]|S?PHR|SHRM-S?CP|CPIM|CCMA|NATE|LEED AP|Series \d\d?|(?i:first aid"
    r"|(?:basic|advanced cardi\w+) life support|six sigma \w+ belt))\b|\b(?:Security|Network|A)\+"
)
# "CPT" may be a credential, and "CPT coding" is none.
_LAST_ABBREVIATION = re.compile(r"\b[A-Z-]{2,}\b(?! (?!(?:or|and|in|with|from|by|through)\b)[a-z])")
_STATUS = re.compile(
    r"(?i)^(?:(?:an?|the|valid|current(?:ly)?|active|unrestricted|unencumbered|possession of|and"
    r"|maintain|state-issued|relevant|appropriate|applicable|industry|other|similar|equivalent"
    r"|related|proof of|clean|up-to-date|state of|be)\b(?![-+]),? ?)+"
)
# "Certified in CPR" and "licensure as a nurse" put the subject last.
_SUBJECT_LAST = re.compile(
    r"(?i)\b(licens|certifi|regist)\w+ (?:as an?|in(?! the| good)|to practice(?: as an?)?) "
    r"([\w ,/-]+?)(?= in | by | with | from | through |[.(]|$)"
)


def names_credential(text: str) -> bool:
    return bool(_PAPER.search(text) or _HELD.search(text) or _BAR.search(text) or _is_known(text))


def read_credentials(clause: str, *, expected: bool = False) -> list[Requirement]:
    """`expected` says that the clause stands under a heading such as "Certifications"."""
    if _BAR.search(clause):
        return [any_of("credential", ["bar admission"])]
    clause = re.sub(
        r"(?i)(?<=\w)[ -](certified|licensed)\b(?=$|[,(]| (?:and|or|by|through|with)\b)",
        _as_noun,
        clause,
    )
    clause = _SUBJECT_LAST.sub(_paper_last, clause)
    clause = re.sub(r" with (?=.*endorsement)", " and ", clause)
    clause = re.sub(r"(?i)\b(?:valid|current|active),? (?:and )?", "", clause)
    if "Series " in clause:  # As in "Series 7 and 63".
        clause = re.sub(r"(?<=[\d,] )(and |or )?(?=\d\d?\b)", r"\1Series ", clause)
    holder, _, held = clause.partition(" with ")
    groups = groups_in(clause if names_credential(holder) or not held else held)
    papers = _PAPER.findall(groups[-1][-1])
    shared = papers[0] if papers else ""
    names = (
        [name for item in group for name in _names(item, shared, expected or len(group) > 1)]
        for group in groups
    )
    return [any_of("credential", options) for options in names if options]


def _as_noun(found: re.Match[str]) -> str:
    return " license" if found[1].lower() == "licensed" else " certification"


def _paper_last(found: re.Match[str]) -> str:
    paper = "certification" if found[1].lower() == "certifi" else "license"
    if found[2] in state_names().values() or found[2] in state_names():
        return f"{paper} in {found[2]}"
    return f"{found[2]} {paper}{'s' if JOINT.search(found[2]) else ''}"


def _names(item: str, shared: str, expected: bool) -> list[str]:
    head, *rest = EXAMPLES.split(item, maxsplit=1)
    inside, _, after = rest[0].partition(")") if rest else ("", "", "")
    if paper := _PAPER.match(after.strip()):
        head += f" {paper[0]}"
    name = _name(TAIL.split(_STATUS.sub("", head))[0].strip(" ."), shared, expected)
    listed = (_STATUS.sub("", each).strip(" .") for each in JOINT.split(inside)[::2])
    examples = [each for each in listed if is_proper(each) and _is_clean(each)]
    if (
        name
        and " " in name
        and examples == [inside]
        and inside.isupper()
        and len(name) > 3 * len(inside)
    ):
        return [name, inside]
    return [name] if name and not (examples[1:] or " such as " in item) else examples


def _name(words: str, shared: str, expected: bool) -> str:
    if paper := _PAPER.search(words):
        in_a_sentence = bool(re.fullmatch("[a-z' ]+", words.partition(" ")[2]))
        words = without_first_capital(words) if in_a_sentence else words
        subject = PADDING.sub("", words[: paper.start()]).strip()
        if re.match(r" of \w", words[paper.end() :]):
            return words if _is_clean(words) else ""
        if not subject or (is_vague(subject) and subject.lower() != "state"):
            return ""
        name = f"{mid_sentence(subject)} {_singular(paper[0])}"
    elif _HELD.match(words) and " " in words:
        name = " ".join(word.capitalize() if word.islower() else word for word in words.split())
    elif "CDL" in words or " Certified " in words:
        name = words
    elif shared and (shared.endswith("s") or words.isupper() or _is_known(words)):
        name = f"{mid_sentence(words)} {_singular(shared)}"
    elif _is_known(words) or (expected and is_proper(words)):
        name = words + (" certification" if re.match(r"(?i)first aid", words) else "")
    else:
        return ""
    name = re.sub(r"(?i)\bdriver'?s?'? license", "driver's license", name)
    return re.sub(r"^class(?= [A-E]\b)", "Class", name) if _is_clean(name) else ""


def _is_clean(name: str) -> bool:
    sentence = re.search(r"(?i)\b(?:you|we|our|will|must|have|is|are|be|able|none|n/a|etc)\b", name)
    plain = re.fullmatch(r"\w[\w +/&'.-]+", name) and len(name.split()) <= MOST_WORDS
    return bool(plain) and not sentence and not SOFT.search(name)


def _singular(paper: str) -> str:
    word = paper.lower().removesuffix("s")
    return {"licence": "license", "licensure": "license", "cert": "certification"}.get(word, word)


def _is_known(text: str) -> bool:
    titles = words_of("credentials").intersection(_LAST_ABBREVIATION.findall(text))
    return bool(titles or ABBREVIATIONS.search(text)) and len(text.split()) <= 2 * MOST_WORDS
