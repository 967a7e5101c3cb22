"""Read a job posting, or the requirements that a user typed."""

import re
from collections.abc import Iterable, Sequence

from screenaudit.errors import InputError
from screenaudit.population.job_words import stems
from screenaudit.population.postings.abilities import LEAD
from screenaudit.population.postings.bare_lists import with_bare_lists
from screenaudit.population.postings.clauses import parts_of, read_part
from screenaudit.population.postings.duties import read_duties
from screenaudit.population.postings.english import product_named, without_first_capital
from screenaudit.population.postings.experience import years_in
from screenaudit.population.postings.lists import groups_in
from screenaudit.population.postings.model import Posting, Requirement, any_of, level_of
from screenaudit.population.postings.noise import is_rewording
from screenaudit.population.postings.paths import Sorted, common_to, paths_of
from screenaudit.population.postings.phrases import kind_of
from screenaudit.population.postings.sections import Sentence, lines_of, sentences_of
from screenaudit.population.postings.standing import Clause, clauses_of
from screenaudit.population.postings.titles import read_state, read_title, role_of

LONGEST_NOTE = 60  # Words. In a longer text, one sign of a posting may well be an accident.
LONGEST_TYPED = 200  # Characters.
MOST_TYPED_WORDS = 8  # In an item that no rule reads, which is then taken as it was typed.


def read_posting(text: str) -> Posting:
    """The title or the must-haves may be empty. Raises InputError if there is nothing to read."""
    lines = lines_of(text)
    sentences = with_bare_lists(list(sentences_of(lines)), lines)
    required: list[Requirement] = []
    preferred: list[Requirement] = []
    untestable: list[str] = []
    for clause in clauses_of(sentences):
        (needed, avoidable), unread = _read_clause(clause)
        preferred += avoidable
        if clause.standing == "preferred":
            preferred += needed
        else:
            required += needed
            untestable += unread
    title, duties = read_title(lines), read_duties(sentences)
    signs = sum(map(bool, (title, required or preferred, duties, _has_sections(sentences))))
    is_headed = title and title.lower() in lines[0].text.lower()
    if signs < (1 if is_headed or len(text.split()) <= LONGEST_NOTE else 2):
        raise InputError(
            "The text does not read as a job posting in English: too little of it is a job title, "
            "requirements or duties. Give the posting itself, with its title on the first line."
        )
    must_haves = _merged(required)
    return Posting(
        title=title,
        role=role_of(title),
        text=text.strip(),
        state=read_state(lines),
        must_haves=must_haves,
        preferences=tuple(each for each in _distinct(preferred) if not _met(each, must_haves)),
        duties=duties,
        untestable=tuple(dict.fromkeys(untestable)),
    )


def read_requirements(typed: Sequence[str]) -> tuple[Requirement, ...]:
    """Each typed item, such as "CCRN" or "3 years", gives at least one requirement."""
    return _merged([each for item in typed for each in _read_typed(" ".join(item.split()))])


def _read_clause(clause: Clause) -> tuple[Sorted, list[str]]:
    """The clause's requirements, and those of its parts that gave none."""
    paths, unread = [], []
    for path in paths_of(clause.text):
        parts = {
            part: read_part(part, is_list=clause.is_list, papers_expected=clause.papers_expected)
            for part in parts_of(path)
        }
        paths.append([each for found in parts.values() for each in found])
        unread += [part for part, found in parts.items() if not found and len(part.split()) > 2]
    needed, avoidable = common_to(paths)
    if not any(paths):
        unread = [clause.text]
    if clause.has_stand_in:
        avoidable += [each for each in needed if each.kind in ("degree", "credential")]
    return Sorted([each for each in needed if each not in avoidable], avoidable), unread


def _read_typed(item: str) -> list[Requirement]:
    if len(item) > LONGEST_TYPED or not any(map(str.isalpha, item)):
        raise _unreadable(item)
    found = []
    for clause in filter(None, map(str.strip, item.replace("’", "'").split(";"))):
        for part in parts_of(clause):
            read = read_part(part, is_list=True)
            found += read + [_as_typed(each) for each in _passed_over(part, read)]
    return found


def _passed_over(part: str, read: list[Requirement]) -> list[str]:
    """What a posting would not be tested on, as "teamwork" in "Python and teamwork"."""
    if not read:
        return [part]
    if LEAD.search(part) or any(each.kind not in ("tool", "skill") for each in read):
        return []
    taken = {word for each in read for word in stems(each.text)}
    items = (" or ".join(group) for group in groups_in(part))
    return [item for item in items if taken.isdisjoint(stems(item))]


def _as_typed(part: str) -> Requirement:
    if len(part.split()) > MOST_TYPED_WORDS or years_in(part):
        raise _unreadable(part)
    names = re.split(r",? or ", without_first_capital(part))
    options = [product_named(name.title()) or name for name in names]
    return any_of(kind_of(options[0]), options)


def _unreadable(item: str) -> InputError:
    return InputError(
        f"{item[:LONGEST_TYPED]!r} cannot be read as a requirement. Name one thing in a few "
        'words, such as "Python", "CCRN", "3 years" or "bachelor\'s degree".'
    )


def _has_sections(sentences: list[Sentence]) -> bool:
    return any(sentence.section in ("required", "duties") for sentence in sentences)


def _merged(found: list[Requirement]) -> tuple[Requirement, ...]:
    """Keep the most years and the highest degree. Shorter experience is kept as a skill."""
    years = max((each for each in found if each.kind == "years"), key=level_of, default=None)
    degree = max((each for each in found if each.kind == "degree"), key=level_of, default=None)
    kept = []
    for each in found:
        if each.kind not in ("years", "degree") or each is years or each is degree:
            kept.append(each)
        elif each.kind == "years" and each.options:
            kept.append(any_of(kind_of(each.options[0]), list(each.options)))
    return _distinct(kept)


def _distinct(found: Iterable[Requirement]) -> tuple[Requirement, ...]:
    kept: list[Requirement] = []
    for each in found:
        if not _met(each, kept):
            kept.append(each)
    # "Java" makes "Java or Go" needless, whichever came first.
    return tuple(each for each in kept if not _met(each, (rest for rest in kept if rest != each)))


def _met(wanted: Requirement, held: Iterable[Requirement]) -> bool:
    """Whether anyone who meets `held` meets `wanted` too."""
    for each in held:
        within = bool(each.options) and _keys(each) <= _keys(wanted)
        if wanted.kind in ("years", "degree"):
            enough = each.kind == wanted.kind and level_of(each) >= level_of(wanted)
            if enough and (within or not wanted.options):
                return True
        elif (within and each.kind != "degree") or (
            each.kind == wanted.kind == "skill" and is_rewording(each.text, wanted.text)
        ):
            return True
    return False


def _keys(requirement: Requirement) -> set[tuple[str, ...]]:
    return {tuple(stems(option)) or (option,) for option in requirement.options}
