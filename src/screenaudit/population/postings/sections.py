"""A posting cut into sentences, each with the kind of section that it stands in."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from screenaudit.population.postings.run_on import with_breaks

Section = Literal["required", "preferred", "duties", "conditions", "other", "unread"]

LONGEST_SENTENCE = 700  # Characters.

# The first that matches a heading decides. "conditions" are physical demands and schedules, and
# "unread" is what the employer says about itself.
_HEADINGS: tuple[tuple[Section, str], ...] = (
    ("required", r"(?:required|minimum)\b.*\b(?:preferred|desired)"),
    (
        "preferred",
        r"prefer|desir(?:ed|able)|nice[- ]to|good[- ]to[- ]have|bonus (?:points|skills|if|qual)"
        r"|^bonus(?:es)?$|\bplus(?:s?es)?\b|stand out|sets? you apart|even better|extra credit"
        r"|great if|not required|optional|advantag|\bassets?$|^ideally|love (?:it )?if|wish list",
    ),
    (
        "unread",
        r"benefit|perks|compensation|salary|^pay\b|\bwages?\b|we offer|on offer|in it for you"
        r"|you(?:'ll| will)? (?:get(?! to)|receive|love|gain|learn)|^why |to (?:commute|relocate)"
        r"|equal (?:opp|emp)|\beeo|diversity|to apply|^application (?!dev|supp|sec|serv)"
        r"|(?:interview|hiring) process|life at|about (?!you|the (?:role|job|position|opp|ideal"
        r"|cand)|this)|who we are(?! look| seek)|disclaimer|our (?:values|culture|mission|story"
        r"|company|commitment)|^company|accommodation|rewards|required documents|be evaluated"
        r"|privacy|we provide",
    ),
    (
        "conditions",
        r"physical(?! therap)|work(?:ing)? (?:conditions|environment|hours|location)|schedule"
        r"|^shifts?\b|^hours|^travel|^job type|^location",
    ),
    (
        "required",
        r"requir|qualif|must[- ]have|you must|\bskills?\b|experience$|^experience|^education"
        r"|licens|certific|credential|competenc|knowledge|abilities|prerequisite|about you"
        r"|who you are|you(?:'ll| will| should)? (?:need|bring|have)|looking for|look for"
        r"|we (?:need|expect|seek|want|ask)|ideal candidate|your (?:profile|background|expertise)"
        r"|what it takes|good fit|^essentials?$|criteria|^languages?$|^availability|^minimums?$"
        r"|\b(?:must|needs?)$|reasoning|mandatory|conditions of employment|candidate profile"
        r"|person specification|^needed|to succeed",
    ),
    (
        "duties",
        r"responsib|duties|you(?:'ll| will)|functions|day[- ]to[- ]day|day in the life|tasks"
        r"|accountabilit|your (?:role|impact|mission|day)|typical day|^the work|activities",
    ),
    (
        "other",
        r"summary|overview|description|about (?:the|this)|^the (?:role|job|position|opportunity)"
        r"|purpose|definition|(?:tech|our) stack|additional information|^(?:job |position )?title"
        r"|^department",
    ),
)
_COMPILED = tuple((section, re.compile(words, re.IGNORECASE)) for section, words in _HEADINGS)
# A line with no colon is a heading only if it is made of these words: "Computer skills" is none.
_HEADING_WORDS = re.compile(
    r"(?:(?:and|or|&|/|of|the|to|for|a|an|our|your|key|core|main|primary|basic|minimum|job|role"
    r"|position|essential|required|requirements?|preferred|desired|desirable|additional|other"
    r"|general|special|technical|professional|work|working|qualifications?|skills?|experience"
    r"|education(?:al)?|knowledge|abilities|competencies|licenses?|licensure|certifications?"
    r"|certificates|credentials|responsibilities|duties|functions|tasks|must|nice|good|haves?"
    r"|bonus|points|pluses|benefits|perks|compensation|salary|pay|physical|demands|conditions"
    r"|environment|schedule|summary|overview|description|company|equal|opportunity|employer"
    r"|employment|statement|ideal|candidate|profile|background|criteria|training|tech|stack"
    r"|information|purpose|preferences|specialized|supervisory|languages?|documents|location"
    r"|details|application|instructions|process|mandatory|definition|examples|needed"
    r"|registrations?|reasoning|ability|mathematical)[-,/ ]*)+|(?:what|who|why|how|about"
    r"|you(?:'ll| will)|we(?:'re| are)? (?:offer|look|need)|nice.to.have|bonus points|even better"
    r"|a day in)\b.*",
    re.IGNORECASE,
)
_MARKER = re.compile(r"(?:[•·●▪■◦‣○➢➤✓✔►] *|[-*+–—o] +|-(?=[A-Z])|\(?(?:\d{1,2}|[a-h])[.)] +)+")
_LABEL = re.compile(r"([A-Za-z][^:.;!?]{1,70}):(?: +|$)(.*)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[a-z]\.[a-z]\.)(?<!\b[SJ]r\.)(?<!\bSt\.)(?<!\b[Mm]in\.)"
    r"(?<!Ph\.D\.)(?<!\b[Ee]x\.)(?<!\b(?:yrs|exp)\.) +(?=[A-Z0-9$])| +• +"
)
_UNFINISHED = re.compile(r"(?:,|\b(?:and|or|of|in|with|the|an?|to|for|as|at))$")
_PIECE = re.compile(
    rf".{{1,{LONGEST_SENTENCE}}}$|.{{1,{LONGEST_SENTENCE}}}[;,] |.{{1,{LONGEST_SENTENCE}}}"
)
_TOPIC = re.compile(r"(?i)education|experience|skills|certifications?|languages?")
_ONE_OF = re.compile(r"(?i)\b(?:one|any|either)\b.{0,12} of the following|\(one required\)")
_ENDS_WITH_OR = re.compile(r"(?:[,;] or|[,;]? OR)$")
_OPENS_WITH_OR = re.compile(r"(?:OR(?! (?:exp|nurs|and ))|Or|or)\b[,:]? ?")
_TYPOGRAPHY = str.maketrans("’‘“”\u2011\u2010", "''\"\"--", "®™")


class Line(NamedTuple):
    text: str
    listed: bool  # Whether it is an item of a list.


class Sentence(NamedTuple):
    text: str
    section: Section
    listed: bool
    heading: str  # Or the words before its colon, such as "Certifications".
    is_sure: bool  # False under a heading that may or may not belong to the section before it.


def lines_of(text: str) -> list[Line]:
    """Without markup, and with hard-wrapped lines joined."""
    lines: list[Line] = []
    above = ""
    for raw in chain.from_iterable(map(with_breaks, text.translate(_TYPOGRAPHY).splitlines())):
        plain = " ".join(
            re.sub(r"\*\*|__|`|^\s*#+ |[\U0001f000-\U0001faff\ufe0f]", "", raw).split()
        )
        marker = _MARKER.match(plain)
        body = plain[marker.end() :] if marker else plain
        if not any(map(str.isalnum, body)):
            body = ""
        elif not marker and _wraps(above, body):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {body}")
        else:
            lines.append(Line(body, bool(marker)))
        above = body
    return lines


def sentences_of(lines: list[Line]) -> Iterator[Sentence]:
    under = Sentence("", "other", False, "", True)
    lines = _with_choices_joined(lines)
    edge = Line("", False)
    for above, line, below in zip([edge, *lines], lines, [*lines[1:], edge], strict=False):
        ends_list = above.listed and not line.listed
        if _is_heading(line, ends_list=ends_list, starts_list=below.listed and not line.listed):
            under = _opened(line.text.rstrip(":?!.… "), under, is_followed=below.listed)
            if not re.search(r"(?i)\byears?\b", line.text):
                continue
        elif below.listed and not line.listed and (labeled := _LABEL.fullmatch(line.text)):
            under = _opened(labeled[1], under, is_followed=True)
        elif ends_list and not below.listed and under.section != "unread":
            under = under._replace(section="other", heading="")
        yield from _sentences_in(line, under)


def _sentences_in(line: Line, under: Sentence) -> Iterator[Sentence]:
    sentence = under._replace(listed=line.listed)
    for text in _SENTENCE_END.split(line.text):
        labeled = _LABEL.fullmatch(text)
        if labeled and labeled[2] and len(labeled[1].split()) <= 5:
            if section_named(labeled[1]) and not (
                line.listed and under.section in ("duties", "unread")
            ):
                sentence, text = _opened(labeled[1], sentence, is_followed=True), labeled[2]
            elif not line.listed:
                sentence = sentence._replace(is_sure=False)
        # The rules take time with the square of a sentence's length, so a long list is cut up.
        for piece in _PIECE.findall(text):
            yield sentence._replace(text=piece.strip())


def _with_choices_joined(lines: list[Line]) -> list[Line]:
    """Items under "one of the following", and items with "or" between them, become one line."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else Line("", False)
        offered = last.listed and line.listed and joined[1:] and _ONE_OF.search(joined[-2].text)
        linked = _ENDS_WITH_OR.search(last.text[-5:]) or _OPENS_WITH_OR.match(line.text)
        if 0 < len(last.text) < LONGEST_SENTENCE and (
            linked or (offered and _is_alike(last, line))
        ):
            joined[-1] = _or(last, line)
        else:
            joined.append(line)
    return joined


def _is_alike(first: Line, other: Line) -> bool:
    """Whether an item is still a choice. Lists lose their indents, so length has to tell."""
    return len(other.text.split()) <= 2 * len(first.text.split(" OR ")[0].split()) + 1


def _or(first: Line, second: Line) -> Line:
    start = _ENDS_WITH_OR.sub("", first.text).rstrip(".,; ")
    return first._replace(text=f"{start} OR {_OPENS_WITH_OR.sub('', second.text)}".strip())


def _wraps(above: str, line: str) -> bool:
    if (
        _OPENS_WITH_OR.fullmatch(line)
        or len(above) < 45
        or above.endswith((".", ":", "!", "?"))
        or _LABEL.fullmatch(line)
    ):
        return False
    open_bracket = above.count("(") > above.count(")")
    return bool(re.match(r"[a-z]+\b|\(", line) or _UNFINISHED.search(above) or open_bracket)


def _is_heading(line: Line, *, ends_list: bool, starts_list: bool) -> bool:
    words = line.text.rstrip(":?!.… ")
    if ": " in words or len(words) > 120:
        return False
    if line.text.endswith(":"):
        return True
    if line.listed or line.text.endswith("."):
        return False
    if starts_list and len(words.split()) <= 12:
        return True
    shouted = words.isupper() and section_named(words) not in (None, "required")
    known = shouted or _HEADING_WORDS.fullmatch(re.sub(r" *\(.*\)", "", words))
    return len(words.split()) <= 7 and bool(known or (ends_list and not re.search(r"\d|,", words)))


def _opened(heading: str, under: Sentence, *, is_followed: bool) -> Sentence:
    """What the lines after a heading stand under. `is_followed` says that a list comes next."""
    named = section_named(heading)
    if named is None:
        section = under.section if is_followed or under.section == "unread" else "other"
        return under._replace(section=section, heading=heading, is_sure=False)
    if under.section == "preferred" and _TOPIC.fullmatch(heading):
        named = "preferred"  # "Education" under "Preferred qualifications" is preferred too.
    return under._replace(section=named, heading=heading, is_sure=True)


def section_named(words: str) -> Section | None:
    return next((section for section, pattern in _COMPILED if pattern.search(words)), None)
