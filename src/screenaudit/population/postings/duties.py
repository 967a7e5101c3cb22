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
    has_object = _has_object(pieces[0])
    for joint, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        first, _, rest = piece.partition(" ")
        in_form = (
            first.islower()
            and verb_of(first)
            and (first.endswith("s") if inflected else is_verb(first))
        )
        in_doubt = is_noun(first) and not re.match(r"(?:an?|the|all|up|out|away)\b", rest)
        if in_form and not has_object:
            clauses[-1] += joint + _bare(piece)
        elif not (in_form and rest):
            clauses[-1] += joint + piece
        elif (
            not in_doubt
            or (inflected and joint == " and ")
            or (joint != " and " and "," not in clauses[-1] and _is_task(first, rest))
        ):
            clauses.append(_bare(piece))
        elif clauses[-1].endswith("s"):
            break  # After "repair furnaces", "and heat pumps" may be a duty or an object.
        else:
            clauses[-1] += joint + piece
        has_object |= _has_object(piece)
    return clauses if has_object else []


def _has_object(clause: str) -> bool:
    return not re.fullmatch(r"\S+(?: (?:up|out|in))?", clause)


def _is_task(verb: str, rest: str) -> bool:
    return verb_of(verb) in words_of("verbs") and not rest.startswith(("of ", "for "))


def _bare(clause: str) -> str:
    first, space, rest = clause.partition(" ")
    return verb_of(first) + space + rest


def _without_purpose(clause: str) -> str:
    for found in re.finditer(r" to (\w+) ", clause):
        if is_verb(found[1]) and len(clause[: found.start()].split()) > 2:
            return clause[: found.start()]
    return clause
