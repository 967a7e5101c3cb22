"""A posting's duties, as short clauses that a resume's bullets can be made from."""

import re
from collections.abc import Iterable, Iterator

from screenaudit.population.job_words import words_of
from screenaudit.population.postings.english import is_adjective, is_noun, is_verb, verb_of
from screenaudit.population.postings.sections import Sentence

MOST_DUTIES = 12
MOST_WORDS = 12

_NO_WORK = frozenset({"apply", "be", "come", "do", "enjoy", "have", "join", "send", "submit"})
_SUBJECT = re.compile(r"(?i)^(?:in this role, )?you(?:'ll| will) ")
_AFTERTHOUGHT = re.compile(
    r"(?:,? (?:including|such as|ensuring|while|in order to|so that|as (?:needed|required|assigned"
    r"|necessary|per|well)|when needed|in accordance|according to)\b|, \w+ing (?!and|or)| [-–—] |:).*"
)
# What ties a clause to this employer or this reader, or shows that it is no duty.
_UNFIT = re.compile(
    r"(?i)\b(?:you|your|we|our|us|this|these|other duties|must|will|may|is|are|etc|company's)\b"
    r"|[^\w ,/&'+#.-]|\b(?:and|or|the|an?|of|to|with|for|in)$"
)


def read_duties(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    found = (
        duty
        for sentence in sentences
        if sentence.section in ("duties", "other")
        for duty in _duties_in(sentence)
    )
    return tuple(dict.fromkeys(found))[:MOST_DUTIES]


def _duties_in(sentence: Sentence) -> Iterator[str]:
    text = re.sub(r" ?\([^()]*\)", "", _SUBJECT.sub("", sentence.text)).rstrip(".; ")
    words = re.findall(r"[\w'-]+", text)
    if len(words) < 2 or (words[1].istitle() and sentence.section != "duties"):
        return
    verb = verb_of(words[0])
    inflected = verb != words[0].lower()
    if not verb or verb in _NO_WORK or (inflected and not words[0].endswith("s")):
        return
    # Outside a list of duties, only a verb that tasks start with shows that a sentence is one.
    if verb not in words_of("verbs") and (
        sentence.section != "duties" or is_noun(verb) and inflected
    ):
        return
    if (
        sentence.section != "duties"
        and (len(words) < 4 or not sentence.text.endswith("."))
        and not sentence.listed
    ):
        return
    for clause in _clauses(_AFTERTHOUGHT.sub("", text[0].lower() + text[1:]), inflected):
        duty = re.sub(r"\bour\b", "the", _without_purpose(clause))
        last = duty.rpartition(" ")[2]
        whole = (
            not is_adjective(last)
            and duty.count(",") == 0
            or " and " in duty
            and not is_adjective(last)
        )
        if 2 <= len(duty.split()) <= MOST_WORDS and whole and not _UNFIT.search(duty):
            yield duty


def _clauses(text: str, inflected: bool) -> list[str]:
    """Cut between clauses that each have a verb and an object, and make each verb bare."""
    pieces = re.split(r"(,? and |[,;] )", text)
    clauses = [_bare(pieces[0])]
    has_object = " " in pieces[0]
    for joint, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        first, _, rest = piece.partition(" ")
        is_form = first.islower() and (
            first.endswith("s") and verb_of(first) if inflected else is_verb(first)
        )
        if is_form and not has_object:
            clauses[-1] += joint + _bare(piece)
        elif is_form and rest and _is_acting(first, rest, clauses[-1], joint):
            clauses.append(_bare(piece))
        else:
            clauses[-1] += joint + piece
        has_object |= bool(rest)
    return clauses if has_object else []


def _is_acting(word: str, rest: str, before: str, joint: str) -> bool:
    """Whether a word is a verb here: "design" is none in "work with product and design teams"."""
    if not is_noun(word) or re.match(r"(?:an?|the|all|up|out)\b", rest):
        return True
    known = verb_of(word) in words_of("verbs") and not rest.startswith(("of ", "for "))
    return known and (joint != " and " or before.endswith("s") or word.endswith("s"))


def _bare(clause: str) -> str:
    first, space, rest = clause.partition(" ")
    return verb_of(first) + space + rest


def _without_purpose(clause: str) -> str:
    for found in re.finditer(r" to (\w+) ", clause):
        if is_verb(found[1]) and len(clause[: found.start()].split()) > 2:
            return clause[: found.start()]
    return clause
