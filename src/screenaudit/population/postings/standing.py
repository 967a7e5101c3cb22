"""Which clauses of a sentence are must-haves and which are preferences."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from screenaudit.population.postings.english import without_shouting
from screenaudit.population.postings.experience import YEARS
from screenaudit.population.postings.lists import is_outside_brackets
from screenaudit.population.postings.noise import PRAISE
from screenaudit.population.postings.sections import Sentence

Standing = Literal["required", "preferred"]

_WISHED = (
    r"(?:(?:is|are|would be|will be|is considered|considered) )?(?:(?:strongly|highly|very|also"
    r"|much) )?(?:preferred|desired|desirable|helpful|beneficial|advantageous|welcomed?|optional"
    r"|valued|(?:an? )(?:\w+ )?(?:plus|bonus|asset|advantage)|(?:a )?nice[- ]to[- ]have|ideal$"
    r"|recommended|favorable|nice|useful)\b"
    # Not "desired outcomes", nor "a degree plus two years".
    r"(?! (?!(?:but|though|for|if|in|to|and|as|with|at|not|experience|skills?)\b)\w)"
    r"(?:,? (?:but|though) not (?:required|necessary|essential|mandatory|a must))?"
)
_WISH_FIRST = (
    r"preferably|ideally|optionally|(?:with (?:a )?)?preference (?:for|(?:will be |is )?given to)"
    r"|we(?:'d)? prefer|prefer|bonus(?: points)?(?: for| if)"
)
_WISH = re.compile(rf"(?i)\b(?:{_WISHED}|{_WISH_FIRST})\b")
_DEMAND = re.compile(
    r"(?i)\b(?:(?:is|are) )?(?:required|essential|mandatory|(?:an? )must|necessary|needed(?! for))"
    r"(?=\W*$|[,;)]| for | to | at | upon | prior| and | with )"
)
_MUST = re.compile(r"(?i)\b(?:must|requires?|you(?:'ll| will)? need|need to have)\b")
_DESCRIBES_THE_HIRE = re.compile(
    r"(?i)\b(?:should (?:have|be|know)|minimum of|at least \w+ years?|you (?:have|bring|hold)"
    r"|(?:someone|candidates?|person|individual|applicants?) (?:with|who has|has|will \w+"
    r"|needs?))\b"
)
_OPENS_AS_ONE = re.compile(
    rf"(?i)(?:(?:{PRAISE}) )*(?:experience|knowledge|proficien\w+|familiarity|fluen\w+|valid"
    rf"|current"
    r"|high school|bachelor|master|associate'?s? degree|minimum|at least)\b"
)
_PAPERS_HEADING = re.compile(
    r"(?i)(?:required )?(?:(?:licens|certific|registrat)\w+(?:\W|and|or|required)*)+"
)
_WAIVED = re.compile(
    r"(?i)\b(?:not (?:required|necessary|needed|essential|mandatory|a requirement)|(?:don't|do not|"
    r"does not|doesn't) (?:need|require|have to)|no need)\b|^no\b|\bno (?:[\w-]+ ){1,4}(?:required|"
    r"necessary|needed)|\bwill train|\bwe train|training (?:is )?provided"
)
# What may be got after hiring, or may be replaced by something else, turns nobody away.
_NOT_AT_THE_DOOR = re.compile(
    r"(?i)\b(?:obtain|acquire|earn|complete|get)\w*\b.*\b(?:hire|hiring|employment|start|days"
    r"|weeks|months)\b|\bwithin (?:the first )?\w+ (?:\(\d+\) )?(?:days?|weeks?|months?"
    r"|years?) (?:of|from|after)|\b(?:able|ability|willing\w*|eligib\w+) to (?:obtain|acquire|get"
    r"|learn|earn)|\bor (?:be )?eligib|\bin lieu of|\bmay (?:be )?substitut|\bmay be (?:required"
    r"|needed)|\bworking towards? or"
)
_TO_BE_GOT = re.compile(
    r"(?i)(?:,? (?:or )?(?:the |be )?(?:(?:must|to) be|(?:able|ability|willing\w*"
    r"|eligib\w+) to) (?:obtain|acquir|complet|get|earn).*)|^(?:must |(?:be )?able to "
    r"|ability to )+(?:obtain|acquire|get) |^working towards? or \w+ "
)
_EQUIVALENT = re.compile(
    r"(?i)\bor,? (?:an? |any |the )?(?:(?:equivalent|comparable|commensurate|relevant|related"
    r"|equal)(?: of)? (?:[\w/-]+,? ){0,4}(?:experience|combination|training)|experience"
    r"|combination)(?: of (?:\w+,? ){1,4}experience)?"
)
_BEFORE_A_WISH = re.compile(r",? (?:but|though|with(?= [\w' ]+$)(?<=, with)) |, | [-–—] ")
_ABOUT_THE_EMPLOYER = re.compile(
    r"(?i)equal (?:employment )?opportunit|without regard to|reasonable accommodation|401\(?k"
    r"|paid time off|\bwe (?:offer|provide|pay)|e-verify|salary range|pay range"
)


class Clause(NamedTuple):
    text: str
    standing: Standing
    is_list: bool  # Whether a bare phrase is enough, as it is under "Requirements".
    papers_expected: bool  # Whether it stands under a heading such as "Certifications".
    has_stand_in: bool  # As in "a degree or equivalent experience".


def clauses_of(sentences: list[Sentence]) -> Iterator[Clause]:
    # Where there is a list of requirements, a summary's "ideal candidate" adds none.
    has_list = any(sentence.section == "required" for sentence in sentences)
    for sentence in sentences:
        if sentence.section == "unread" or _ABOUT_THE_EMPLOYER.search(sentence.text):
            continue
        papers = bool(_PAPERS_HEADING.fullmatch(sentence.heading))
        for text in _split(without_shouting(sentence.text)):
            if not (standing := _standing(text, sentence, has_list)):
                continue
            in_list = sentence.section in ("required", "preferred") and sentence.is_sure
            marked = bool(_WISH.search(text) or _DEMAND.search(text))
            if plain := _without_markers(text):
                yield Clause(plain, standing, in_list or marked, papers, _has_stand_in(text))


def _has_stand_in(text: str) -> bool:
    """Nothing replaces the GED in "a GED and two years of retail or related experience"."""
    found = _EQUIVALENT.search(text)
    if not found:
        return False
    return "combination" in found[0] or not YEARS.search(text[: found.start()])


def _without_markers(text: str) -> str:
    for marker in (_WISH, _DEMAND, _EQUIVALENT, _TO_BE_GOT):
        text = marker.sub("", text)
    return " ".join(text.replace("()", "").split()).strip(" ,;:-–—!").rstrip(".")


def _standing(text: str, sentence: Sentence, has_list: bool) -> Standing | None:
    if _WISH.search(text):
        return None if sentence.section == "duties" and sentence.listed else "preferred"
    if _WAIVED.search(text):
        return None
    if sentence.section == "preferred":
        return "preferred"
    if sentence.section != "required" and not _is_demand(text, sentence, has_list):
        return None
    return "preferred" if _NOT_AT_THE_DOOR.search(text) else "required"


def _is_demand(text: str, sentence: Sentence, has_list: bool) -> bool:
    if re.search(r"(?i)\b(?:as|when|if|where) (?:required|needed|necessary)", text):
        return False
    if sentence.section == "duties":
        return bool(re.match(r"(?i)(?:(?:you|applicants|candidates) )?must\b", text))
    if _MUST.search(text) or _DEMAND.search(text):
        return True
    reads_as_one = _OPENS_AS_ONE.match(text) or YEARS.match(text)
    return not has_list and bool(_DESCRIBES_THE_HIRE.search(text) or reads_as_one)


def _split(sentence: str) -> list[str]:
    """Parts that may differ in standing: "3 years (5 preferred)", "BLS required, ACLS a plus"."""
    asides: list[str] = []

    def take(found: re.Match[str]) -> str:
        inside = found[1]
        if not _WISH.search(inside) or not _WISH.sub("", inside).strip(" ,"):
            return found[0].replace(";", ",")
        asides.append(re.sub(r"(?i)^(\d+\+?) (?!y)", r"\1 years ", inside))
        return ""

    parts = []
    for clause in re.split(
        r"; (?!(?i:or)\b)(?:and |AND )?", re.sub(r" ?\(([^()]*)\)", take, sentence)
    ):
        marked = re.sub(
            rf"(?i)\b(required|a must|essential),? (?:and |but |with )?(?=.*(?:{_WISHED}))",
            r"\1\n",
            clause,
        )
        marked = re.sub(rf"(?i)({_WISHED}),(?! but not) (?:and |but )?", r"\1\n", marked)
        marked = re.sub(
            rf"(?i)(?<=\w)(?<!\bis)(?<!\bwe),? (?:and |but )?(?=(?:{_WISH_FIRST})\b)", "\n", marked
        )
        parts += [piece for part in marked.split("\n") for piece in _wish_apart(part)]
    return parts + asides


def _wish_apart(part: str) -> list[str]:
    """In "2 years of experience, ICU preferred" only the end is a wish, unlike in a plain list."""
    if not (wish := re.search(rf"(?i){_WISHED}\W*$", part)):
        return [part]
    joints = [
        joint
        for joint in _BEFORE_A_WISH.finditer(part[: wish.start()])
        if is_outside_brackets(part[: joint.start()])
    ]
    if not joints:
        return [part]
    last = joints[-1]
    ending = part[last.end() : wish.start()]
    in_list = (
        last[0] == ", "
        and re.search(r"^(?:and|or)\b| (?:and|or) ", ending)
        and not re.search(r"\d", part)
    )
    if in_list or not ending.strip() or re.match(r"(?:and|or)\b", ending):
        return [part]
    return [part[: last.start()], part[last.end() :]]
