"""Find out what the applicant is called, and which other people a resume names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from screenaudit.population.own import lexicon
from screenaudit.population.own.gendered import HONORIFIC
from screenaudit.population.own.outline import ITEM, PERSONAL, Line, Outline
from screenaudit.population.own.places import is_state, is_town
from screenaudit.population.own.spans import STRUCK, Span, UnsafeError, letters

_OPENING_LINES = 4
_MOST_WORDS = 6
_BEFORE_NAME = re.compile(
    r"(?:\W*\d\d?[.)])?[\W_]*"
    r"(?:(?P<label>(?:(?:full|legal|applicant|candidate)(?:'s)? )?name\b|(?:applicant"
    r"|candidate)(?= ?:)|(?:resume|cv|curriculum vitae)(?: of| for| ?:))|resume\b|cv\b"
    rf"|curriculum vitae)?[\W_]*(?:(?:{HONORIFIC}|dr|prof|rev)\b\.? ?)?",
    re.I,
)
_IN_PARTS = re.compile(
    r"\b(?:(?P<first>first|given|middle|preferred|nick) ?|(?:last |family |sur))name\b\W{1,30}"
    r"(?P<name>[^\W\d][\w'-]*(?: (?!\w+ ?name|surname)[^\W\d][\w'-]*)?)",
    re.I,
)
_TOKEN = re.compile(
    r"""(?P<comma> ?,)?\s{0,40}(?P<open>["“'(])?(?P<word>[^\W\d_]+(?:['.-][^\W\d_]+)*)\.?"""
    r"""(?(open)["”')])(?![\w/]|\ ?[:&])"""
)
_ADDRESS_LINE = re.compile(r"\W*\d[\d-]* [A-Z][^|]*|[\w .'-]+, ?[\w. ]+,? \d{5}(?:-\d{4})?")
_SPACED_OUT = re.compile(r"(?<!\S)[^\W\d_](?: {1,4}[^\W\d_]){5,}(?!\S)")
_NAMES_ANOTHER = re.compile(
    r"\b(?:supervisor|advis[eo]r|mentor|reference|reported to)(?:'s name)? ?[:–-] ?", re.I
)


# How surely a line is the applicant's name. A stray is never chosen, but it casts doubt.
_STRAY, _POSSIBLE, _LIKELY, _CONFIRMED, _LABELED = 1, 2, 3, 4, 6


class Name(NamedTuple):
    words: tuple[str, ...]  # From the first name to the surname, initials and nicknames included.
    spans: tuple[Span, ...]
    labeled: bool = False

    @property
    def full_words(self) -> list[str]:
        """Each word and each half of a double name, without initials and particles."""
        pieces = [piece for word in self.words for piece in re.split("[-.]", word)]
        ends = (self.words[0], self.words[-1])
        return [
            p for p in pieces if len(p) > 1 and (p in ends or not lexicon.PARTICLE.fullmatch(p))
        ]

    @property
    def known(self) -> int:
        """How many of the first name and the surname the census tables list, in either order."""
        first, last = self.full_words[0], self.full_words[-1]
        given = any(map(lexicon.is_first_name, self.full_words[:-1] or [first]))
        forward = given + lexicon.is_surname(last)
        return max(forward, lexicon.is_surname(first) + lexicon.is_first_name(last))

    def echoes(self, handle: str) -> int:
        """2 where a mailbox or link holds two words, or a word and an initial; 1 for one word."""
        words, plain = [letters(word) for word in self.full_words], letters(handle)
        held = {word for word in words if word in plain}
        with_initial = any(
            word + other[0] in plain or other[0] + word in plain
            for word in held
            for other in words
            if other != word
        )
        return 2 if len(held) > 1 or with_initial else int(any(len(word) > 3 for word in held))


def find_name(text: str, outline: Outline, handles: list[str]) -> Name:
    """`text` has its contact details struck out, and `handles` are its own mailboxes and links."""
    if in_parts := _in_parts(text, outline):
        return in_parts
    lines = [line for line in outline.lines if not line.heading]
    opening = [line for line in lines if _has_content(text[line.start : line.end])]
    opening = opening[:_OPENING_LINES]
    ranked = []
    for line in lines:
        for name in _names_on(text, line, outline):
            echo = max(map(name.echoes, handles), default=0)
            if certainty := _certainty(name, echo, line, opening, text, outline):
                ranked.append((certainty, name))
    if all(certainty == _STRAY for certainty, _ in ranked):
        raise UnsafeError(
            'The applicant\'s name could not be found in it. Write "Name:" before the name.'
        )
    certainty, name = max(ranked, key=lambda pair: pair[0])
    own = set(map(letters, name.full_words))
    rivals = [c for c, other in ranked if own.isdisjoint(map(letters, other.full_words))]
    doubtful = _STRAY if certainty == _POSSIBLE else _LIKELY
    if certainty < _CONFIRMED and max(rivals, default=0) >= doubtful:
        raise UnsafeError('More than one of its lines could be the name. Write "Name:" before it.')
    # A fuller form may come later, and the word that it adds must not be left behind.
    fuller = [
        other for c, other in ranked if c > _STRAY and own < set(map(letters, other.full_words))
    ]
    return fuller[0] if fuller and fuller[0].known == 2 and certainty < _LABELED else name


def _certainty(
    name: Name, echo: int, line: Line, opening: list[Line], text: str, outline: Outline
) -> int:
    """How surely this is the applicant's name. Zero is not at all."""
    personal = line.section in PERSONAL
    at_top = line in opening and (personal or line is opening[0])
    worded = any(map(lexicon.is_resume_word, name.full_words))
    if name.labeled and (personal or echo):
        return _LABELED
    # An address such as nurse.manager@ alone must not make a name of a job title.
    if all(map(lexicon.is_resume_word, name.full_words)):
        return 0
    if echo == 2 and (not worded or name.known == 2):
        return _CONFIRMED + at_top
    if worded:
        return _STRAY if at_top and lexicon.is_first_name(name.words[0]) else 0
    if echo and (at_top or name.known == 2):
        return _CONFIRMED if at_top else _LIKELY
    return _by_position(name, line, opening, text, outline)


def _by_position(name: Name, line: Line, opening: list[Line], text: str, outline: Outline) -> int:
    """For a name that no label, mailbox or link confirms."""
    row = outline.row(line.start)
    around = outline.lines[max(0, row - 2) : row + 4]
    by_contacts = STRUCK in text[around[0].start : around[-1].end]
    personal = line.section in PERSONAL
    usual = name.known == 2 and lexicon.is_first_name(name.full_words[0])
    if line in opening[:1] and (personal or name.known == 2):
        return _LIKELY if name.known == 2 else _POSSIBLE if name.known or by_contacts else 0
    if line.section == "references" or is_town(" ".join(name.words)):
        return 0
    alone = _fills(name, text, line)
    if usual:
        return _LIKELY if personal or (by_contacts and alone) else _STRAY if alone else 0
    return _POSSIBLE if line in opening and personal and name.known and by_contacts and alone else 0


def other_names(text: str, outline: Outline) -> list[Span]:
    """References and supervisors."""
    names = [
        name
        for line in outline.lines
        if line.section == "references" and not line.heading
        for name in _names_on(text, line, outline)
        if lexicon.is_first_name(name.words[0]) or name.labeled or _is_titled(name, text)
    ]
    for label in _NAMES_ANOTHER.finditer(text):
        if name := _read(text, label.end(), outline.line(label.start()).end):
            names.append(name)
    people = [name for name in names if not any(map(lexicon.is_resume_word, name.words))]
    by_start = {span.start: span for name in people for span in name.spans}
    return [span._replace(part="other name") for span in by_start.values()]


def _is_titled(name: Name, text: str) -> bool:
    start = name.spans[0].start
    return bool(re.search(rf"(?i)\b(?:{HONORIFIC}|dr|prof)\.? $", text[max(0, start - 8) : start]))


def _fills(name: Name, text: str, line: Line) -> bool:
    rest = text[line.start : name.spans[0].start] + text[name.spans[-1].end : line.end]
    return not letters(rest)


def _has_content(line: str) -> bool:
    """More than contact details, an address, a caption or a label."""
    if _SPACED_OUT.search(line):
        return True
    if _ADDRESS_LINE.fullmatch(line):
        return False
    return not all(map(lexicon.is_resume_word, re.findall(r"[^\W\d_]{2,}", line)))


def _names_on(text: str, line: Line, outline: Outline) -> Iterator[Name]:
    if spaced := _SPACED_OUT.search(text, line.start, line.end):
        yield from _closed_up(spaced)
        return
    for item in ITEM.finditer(text, line.start, line.end):
        name = _read(text, *item.span())
        if name is None and re.fullmatch(r"\W*[^\W\d_][\w'-]+\W*", text[line.start : line.end]):
            # In large type, the surname often has a line of its own.
            below = outline.lines[outline.row(line.start) + 1 :][:1]
            if below and not below[0].heading and len(text[line.start : below[0].end].split()) == 2:
                name = _read(text, line.start, below[0].end)
        if name and not _is_a_town(name, text[name.spans[0].end : line.end]):
            before = text[max(0, name.spans[0].start - 60) : name.spans[0].start]
            labeled = re.search(r"(?im)^\W*(?:full )?name\W*\Z", before)
            yield name._replace(labeled=name.labeled or bool(labeled))


def _is_a_town(name: Name, after: str) -> bool:
    state = re.match(r",? ?([A-Z][A-Za-z.]+(?: [A-Z][a-z]+)?),? ?(\d{5})?", after)
    if not (state and is_state(state[1])):
        return False
    return bool(state[2]) or is_town(" ".join(name.words), state[1])


def _read(text: str, start: int, end: int) -> Name | None:
    """The name that this stretch of the text opens with."""
    lead = _BEFORE_NAME.match(text, start, end)
    assert lead  # Every part of it is optional.
    start = place = lead.end()
    labeled = bool(lead["label"])
    words: list[str] = []
    nicknames: list[str] = []
    surnames = 0  # How many words came before a comma, as in "Vega, Marisol".
    while token := _TOKEN.match(text, place, end):
        word = token["word"]
        if words and lexicon.SUFFIX.fullmatch(word):
            place = token.end()
            continue
        if _ends_name(word, words):
            break
        if token["comma"]:
            if surnames or not _turns_round(words, word, text[token.start("word") : end]):
                break
            surnames = len(words)
        (nicknames if token["open"] else words).append(word)
        place = token.end() if token["open"] or len(word) == 1 else token.end("word")
    words = words[surnames:] + words[:surnames]
    if not 2 <= len(words) <= _MOST_WORDS:
        return None
    name = Name((words[0], *nicknames, *words[1:]), (Span(start, place, "name"),), labeled)
    if not name.full_words:
        return None
    if any(
        word.islower() for word in (words[0], words[-1]) if not lexicon.PARTICLE.fullmatch(word)
    ):
        whole = not letters(text[place:end]) and all(word.islower() for word in words)
        if not (whole and (labeled or name.known == 2)):
            return None
    return name


def _ends_name(word: str, words: list[str]) -> bool:
    """Whether this is a credential, a job title or the rest of a sentence."""
    if words and word.islower() and not words[0].islower():
        return not lexicon.PARTICLE.fullmatch(word.split("-")[0])
    if len(words) < 2 or len(word) == 1:
        return False
    plain = letters(word)
    if lexicon.CREDENTIAL.fullmatch(plain) or re.fullmatch(HONORIFIC, plain, re.I):
        return True
    if len(words[-1]) == 1 or lexicon.PARTICLE.fullmatch(words[-1]):
        return False
    if lexicon.is_middle_name(words[-1]) and lexicon.is_surname(word):  # "Ann Marie Nurse".
        return False
    abbreviation = word.isupper() and not words[0].isupper() and len(plain) <= 5
    return lexicon.is_resume_word(word) or (abbreviation and not lexicon.is_surname(word))


def _turns_round(surname: list[str], word: str, rest: str) -> bool:
    if not surname or lexicon.CREDENTIAL.fullmatch(letters(word)) or lexicon.is_resume_word(word):
        return False
    state = re.split(r"[\d,]", rest)[0]
    if is_state(state) and (len(letters(state)) == 2 or is_town(" ".join(surname), state)):
        return False
    if len(surname) == 1 or lexicon.PARTICLE.fullmatch(surname[0]):
        return True
    # "Garcia Lopez, Maria", and not "Ann Lee, Austin, TX".
    return lexicon.is_first_name(word) and len(word) > 2 and not ("," in rest and is_town(word))


def _closed_up(spaced: re.Match[str]) -> Iterator[Name]:
    """A name in letters that are set wide apart, which a PDF gives as "A N N  L E E"."""
    words = tuple(word.replace(" ", "") for word in re.split(" {2,}", spaced[0]))
    whole = "".join(words)
    cuts = [(whole[:cut], whole[cut:]) for cut in range(2, len(whole) - 1)]
    known = [cut for cut in cuts if lexicon.is_first_name(cut[0]) and lexicon.is_surname(cut[1])]
    for each in [words] if len(words) > 1 else known if len(known) == 1 else []:
        if (name := Name(each, (Span(*spaced.span(), "name"),))).full_words:
            yield name


def _in_parts(text: str, outline: Outline) -> Name | None:
    """As on a form, with "First name:" and "Last name:"."""
    fields = [
        field
        for field in _IN_PARTS.finditer(text)
        if outline.line(field.start()).section in PERSONAL
    ]
    if len({bool(field["first"]) for field in fields}) < 2:
        return None
    fields.sort(key=lambda field: not field["first"])
    return Name(
        tuple(word for field in fields for word in field["name"].split()),
        tuple(Span(*f.span("name"), "first name" if f["first"] else "surname") for f in fields),
    )
