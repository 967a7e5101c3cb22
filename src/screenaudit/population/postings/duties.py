"""A posting's duties, as short clauses that a resume's bullets can be made from."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from screenaudit.population.job_words import words_of
from screenaudit.population.postings.english import (
    is_adjective,
    is_adverb,
    is_noun,
    is_verb,
    verb_of,
)
from screenaudit.population.postings.sections import Sentence

Form = Literal["bare", "s", "ing"]  # "Plan", "plans" or "planning".

MOST_DUTIES = 12
MOST_WORDS = 12

_NO_WORK = frozenset({"apply", "be", "come", "do", "enjoy", "have", "join", "send", "submit"})
_SUBJECT = re.compile(r"(?i)^(?:in this role, )?you(?:'ll| will) ")
_AFTERTHOUGHT = re.compile(
    r"(?:,? (?:including|such as|ensuring|while|in order to|so that|as (?:needed|required|assigned"
    r"|necessary|per|well)|when needed|in accordance|according to)\b|, \w+ing (?!and|or)| [-–—] "
    r"|:).*"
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
    if len(words) < 2 or not text.startswith(words[0]) or not _is_duty(words, sentence):
        return
    for clause in _clauses(_AFTERTHOUGHT.sub("", text[0].lower() + text[1:]), _form(words[0])):
        duty = re.sub(r"\bour\b", "the", _without_purpose(clause))
        duty = duty.rpartition(" ")[0] if is_adverb(duty.rpartition(" ")[2]) else duty
        whole = not is_adjective(duty.rpartition(" ")[2]) and ("," not in duty or " and " in duty)
        if 2 <= len(duty.split()) <= MOST_WORDS and whole and not _UNFIT.search(duty):
            yield duty


def _is_duty(words: list[str], sentence: Sentence) -> bool:
    verb, form = verb_of(words[0]), _form(words[0])
    if form is None or verb in _NO_WORK or words[1] == "of" or verb == "light":
        return False
    starts_tasks = verb in words_of("verbs")
    if sentence.section == "duties":
        return starts_tasks or not is_noun(verb) or words[1] in ("a", "an", "the", "and")
    # Elsewhere it takes more to tell "Load trucks daily." from "Staff Accountant".
    is_sentence = sentence.listed or (len(words) > 3 and sentence.text.endswith("."))
    return starts_tasks and form != "ing" and is_sentence and not words[1].istitle()


def _form(word: str) -> Form | None:
    if is_verb(word):
        return "bare"
    if verb_of(word) and word.endswith(("s", "ing")):
        return "s" if word.endswith("s") else "ing"
    return None


def _clauses(text: str, form: Form | None) -> list[str]:
    """Cut between clauses that each have a verb and an object, and make each verb bare."""
    pieces = re.split(r"(,? and |[,;] )", text)
    clauses = [_bare(pieces[0])]
    has_object = _has_object(pieces[0])
    for at in range(2, len(pieces), 2):
        joint, piece = pieces[at - 1 : at + 1]
        first, _, rest = piece.partition(" ")
        acts = first.islower() and _form(first) == form
        if acts and not has_object:
            clauses[-1] += joint + _bare(piece)
        elif not (acts and rest):
            clauses[-1] += joint + piece
        elif _is_surely_verb(first, rest) or (joint != " and " and _are_tasks(pieces[at - 1 :])):
            clauses.append(_bare(piece))
        elif clauses[-1].endswith("s") and "," not in clauses[-1]:
            break  # After "repair furnaces", "and heat pumps" may be a duty or an object.
        elif " " in rest and _are_tasks([", ", piece]):
            return clauses[:-1]
        else:
            clauses[-1] += joint + piece
        has_object |= _has_object(piece)
    return clauses if has_object else []


def _is_surely_verb(word: str, rest: str) -> bool:
    if word in words_of("seldom_nouns") and not rest.startswith(("of ", "for ")):
        return True
    return not is_noun(word) or bool(re.match(r"(?:an?|the|all|up|out|away)\b", rest))


def _has_object(clause: str) -> bool:
    return not re.fullmatch(r"\S+(?: (?:up|out|in))?", clause)


def _are_tasks(pieces: list[str]) -> bool:
    """Whether every piece after a comma starts as O*NET's tasks do."""
    starts = (
        piece.split()
        for joint, piece in zip(pieces[::2], pieces[1::2], strict=True)
        if joint != " and "
    )
    return all(
        words[1:]
        and verb_of(words[0]) in words_of("verbs")
        and words[1] not in ("of", "for", "with")
        for words in starts
    )


def _bare(clause: str) -> str:
    first, space, rest = clause.partition(" ")
    return verb_of(first) + space + rest


def _without_purpose(clause: str) -> str:
    for found in re.finditer(r" to (\w+) ", clause):
        if is_verb(found[1]) and len(clause[: found.start()].split()) > 2:
            return clause[: found.start()]
    return clause
