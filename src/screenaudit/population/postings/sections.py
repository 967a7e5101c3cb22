"""A posting cut into sentences, each with the kind of section that it stands in."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Section = Literal["required", "preferred", "duties", "conditions", "other", "unread"]

LONGEST_SENTENCE = 700  # Characters. Longer ones are not language that these rules can follow.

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
        r"|you(?:'ll| will)? (?:get|receive|love|gain|learn)|why (?:join|work|you)|equal (?:opp|emp)"
        r"|\beeo|diversity|how to apply|to apply|application|(?:interview|hiring) process"
        r"|about (?!you|the (?:role|job|position|opp|ideal|cand)|this)|who we are|disclaimer"
        r"|our (?:values|culture|mission|story|company|commitment)|^company|accommodation|rewards"
        r"|required documents|be evaluated|privacy|we provide",
    ),
    (
        "conditions",
        r"physical|work(?:ing)? (?:conditions|environment|hours|location)|schedule|^shifts?\b"
        r"|^hours|^travel|^job type|^location",
    ),
    (
        "required",
        r"requir|qualif|must[- ]have|you must|\bskills?\b|experience$|^experience|^education"
        r"|licens|certific|credential|competenc|knowledge|abilities|prerequisite|about you"
        r"|who you are|you(?:'ll| will| should)? (?:need|bring|have)|looking for|look for"
        r"|we (?:need|expect|seek|want|ask)|ideal candidate|your (?:profile|background|expertise)"
        r"|what it takes|good fit|^essentials?$|criteria|^languages?$|^availability|^minimums?$"
        r"|conditions of employment|candidate profile|person specification|^needed|to succeed",
    ),
    (
        "duties",
        r"responsib|duties|you(?:'ll| will)|functions|day[- ]to[- ]day|day in the life|tasks"
        r"|accountabilit|your (?:role|impact|mission|day)|typical day|^the work|activities",
    ),
    (
        "other",
        r"summary|overview|description|about (?:the|this)|^the (?:role|job|position|opportunity)"
        r"|purpose|(?:tech|our) stack|additional information|^(?:job |position )?title|^department",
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
    r"|information|purpose|preferences|specialized|supervisory|languages?|documents)[-,/ ]*)+"
    r"|(?:what|who|why|how|about|you(?:'ll| will)|we(?:'re| are)? (?:offer|look|need)|nice.to.have"
    r"|bonus points|even better|a day in)\b.*",
    re.IGNORECASE,
)
_MARKER = re.compile(r"(?:[•·●▪■◦‣○➢➤✓✔►] *|[-*+–—o] +|-(?=[A-Z])|\(?(?:\d{1,2}|[a-h])[.)] +)+")
_LABEL = re.compile(r"([A-Za-z][^:.;!?]{1,70}):(?: +|$)(.*)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[a-z]\.[a-z]\.)(?<!\b[SJ]r\.)(?<!\bSt\.)(?<!\b[Mm]in\.)"
    r"(?<!Ph\.D\.)(?<!\b[Ee]x\.) +(?=[A-Z0-9])| +• +"
)
_UNFINISHED = re.compile(r"(?:,|\b(?:and|or|of|in|with|the|an?|to|for|as|at))$")
_TYPOGRAPHY = str.maketrans("’‘“”‑‐", "''\"\"--", "®™")


class Line(NamedTuple):
    text: str
    listed: bool  # Whether it is an item of a list.


class Sentence(NamedTuple):
    text: str
    section: Section
    listed: bool
    label: str = ""  # The heading or the words before a colon, such as "Certifications".


def lines_of(text: str) -> list[Line]:
    """Without markup, and with hard-wrapped lines joined."""
    lines: list[Line] = []
    above = ""
    for raw in text.translate(_TYPOGRAPHY).splitlines():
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
    section: Section = "other"
    heading = ""
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if found := _as_heading(line, following, section):
            section, heading = found, line.text.rstrip(":")
            continue
        within, label = section, heading
        for text in _SENTENCE_END.split(line.text):
            if labeled := _LABEL.fullmatch(text):
                named = _section_named(labeled[1])
                if len(labeled[1].split()) <= 5 and labeled[2] and (named or line.listed):
                    within = _nested(named, section, labeled[1]) if named else section
                    label, text = labeled[1], labeled[2]
                    if not named:
                        text = labeled[0]
            if len(text) <= LONGEST_SENTENCE:
                yield Sentence(text.strip(), within, line.listed, label)


def _wraps(above: str, line: str) -> bool:
    if len(above) < 45 or above.endswith((".", ":", "!", "?")) or _LABEL.fullmatch(line):
        return False
    open_bracket = above.count("(") > above.count(")")
    return bool(re.match(r"[a-z]+\b|\(", line) or _UNFINISHED.search(above) or open_bracket)


def _as_heading(line: Line, following: Line | None, current: Section) -> Section | None:
    """The section that this line starts, if it is a heading."""
    words = line.text.rstrip(":?!.… ")
    if ": " in words or len(words) > 120:
        return None
    named = _section_named(words)
    colon = line.text.endswith(":")
    short = len(words.split()) <= 7 and not line.text.endswith(".")
    starts_list = not line.listed and following is not None and following.listed
    bare = re.sub(r" *\(.*\)", "", words)
    if colon or (short and (starts_list or (not line.listed and _HEADING_WORDS.fullmatch(bare)))):
        if named:
            return _nested(named, current, words)
        if short:
            return current  # A subheading, such as "Software".
    return None


def _section_named(words: str) -> Section | None:
    return next((section for section, pattern in _COMPILED if pattern.search(words)), None)


def _nested(named: Section, current: Section, words: str) -> Section:
    """ "Education" under "Preferred qualifications" is preferred too."""
    topic = re.fullmatch(r"(?i)education|experience|skills|certifications?|languages?", words)
    return current if topic and current == "preferred" else named
