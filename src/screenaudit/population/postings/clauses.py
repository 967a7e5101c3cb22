"""The requirements in one clause, whether they are must-haves or preferences."""

import re

from screenaudit.population.postings.abilities import LEAD, LEAD_WORDS, read_abilities
from screenaudit.population.postings.credentials import names_credential, read_credentials
from screenaudit.population.postings.english import is_adjective, without_first_capital
from screenaudit.population.postings.experience import AT_LEAST, YEARS, read_experience, years_in
from screenaudit.population.postings.hours import read_availability
from screenaudit.population.postings.languages import read_languages
from screenaudit.population.postings.lists import is_outside_brackets, pieces_of
from screenaudit.population.postings.model import Requirement, RequirementKind
from screenaudit.population.postings.noise import PRAISE
from screenaudit.population.postings.schooling import read_degree

_SUBJECT = re.compile(
    r"(?i)^(?:(?:.{0,90}?\b)??(?:(?:must|should|will|need to|needs to|required to) (?:also )?"
    r"(?:have|possess|hold|bring|be|know|demonstrate|maintain)|you've(?: got)?|you're"
    r"|you(?:'ll| will)? (?:also )?(?:have|bring|need|hold|know|are)(?: to (?:have|be))?|requires"
    r"|(?:someone|candidates?|person|individual|applicants?) (?:with|who has|has|have|needs?"
    r"|requires?))"
    r"|possess(?:es)?|have|has|holds?|bring|be|are|know|need|requires?|demonstrates?|must)\b:? ?"
)
# "Knowledge of and experience with" leads in to one list.
_TWO_LEADS = re.compile(
    rf"(?i)\b(?:{LEAD_WORDS})(?: of| in| with)?,? (?:and|or|and/or) (?:an? )?(?:(?:{PRAISE}) )*"
    rf"(?=(?:{LEAD_WORDS}) (?:with|in|of|using)\b)"
)
# Where a clause goes on to ask for something else.
_NEXT = re.compile(
    r"(?i)(?:,? (?:and|(?:along |coupled |combined )?with|plus|\+|including|as well as)|,) "
    rf"(?={AT_LEAST}{YEARS.pattern}|(?:an? |the )?(?:(?:{PRAISE}) )*(?:{LEAD_WORDS})"
    r" (?:with|in|of|using|as|\w+ing)\b|(?:the |an |be )?(?:(?:proven|demonstrated) )?(?:abilit"
    r"|able|willing|availab|capab|capacity)|(?:an? )?(?:valid|current|active|clean) (?!and)"
    rf"|(?:must|have|hold|possess)\b|(?:an? )?(?:{PRAISE}) (?:[\w/-]+ ){{1,3}}(?:{LEAD_WORDS})\b)"
    rf"|(?:(?<=experience)|(?<=skills)|(?<=knowledge)|(?<=expertise)|(?<=understanding))(?:,? and"
    rf"|,) "
    r"(?!(?:including|such|like|e\.g|particularly|especially|specifically|in|with|or|\w+ing)\b)"
)
_IS_A_TRAIT = re.compile(r"(?i)\b(?:are|be|you're) $")  # As in "you are coachable".
_ARTICLE = re.compile(r"(?i)an? ")
_LEVEL_ALONE = re.compile(r"(?i)(?:associate|bachelor|master)'?s?")
_STATUS_ALONE = re.compile(r"(?i)\b(?:valid|current|active|unrestricted|able|willing\w*|ability)$")


def parts_of(clause: str) -> list[str]:
    """A clause cut where it turns to another sort of thing: "a degree and 3 years of sales"."""
    clause = _TWO_LEADS.sub("", re.sub(r"(?i)\bexp\b\.?", "experience", clause))
    clause = re.sub(r" experience(?= or (?:[\w-]+ ){1,3}experience)", "", clause)
    parts, start = [], 0
    for joint in _NEXT.finditer(clause):
        before = clause[start : joint.start()]
        if is_outside_brackets(before) and not _STATUS_ALONE.search(before):
            parts.append(before)
            start = joint.end()
    return [each for part in [*parts, clause[start:]] for each in _by_sort(part) if each]


def read_part(part: str, *, is_list: bool, papers_expected: bool = False) -> list[Requirement]:
    """`is_list` lets a bare phrase count, and `papers_expected` makes a bare name a credential."""
    if degree := read_degree(part):
        return [degree, *(read_experience(part) or [])[:1]]
    text = _SUBJECT.sub("", part, count=1).strip()
    if languages := read_languages(text):
        return languages
    plain = without_first_capital(text)
    if (experience := read_experience(plain)) is not None:
        return experience
    lead = LEAD.search(text)
    if not lead and (hours := read_availability(text)):
        return hours
    if not lead and (papers_expected or names_credential(text)):
        return read_credentials(text, expected=papers_expected)
    if not lead and plain.islower() and _IS_A_TRAIT.search(part.removesuffix(text)):
        is_list = False
    # "Must have a laptop" and "must know SQL" name a thing, and "must be tidy" does not.
    has_thing = bool(re.search(r"(?i)\b(?:have|know|need|requires) $", part.removesuffix(text)))
    return read_abilities(plain, is_list=is_list or (has_thing and plain != plain.lower()))


def _by_sort(part: str) -> list[str]:
    """A list of mixed things, such as "Python, Spanish and a CPA", as lists of one sort each."""
    pieces = pieces_of(part)
    lists = [pieces[0]]
    sort = _sort_of(pieces[0])
    for at in range(2, len(pieces), 2):
        joint, item = pieces[at - 1], pieces[at]
        following = _sort_of(item)
        if (
            following == sort
            or _is_in_a_choice(pieces[at - 1 :])
            or _goes_on(lists[-1], sort, item)
        ):
            lists[-1] += joint + item
            sort = sort or following
        else:
            lists.append(item)
            sort = following
    return lists


def _is_in_a_choice(rest: list[str]) -> bool:
    """`rest` starts at a joint. In ", an associate or bachelor's degree", one item has the "or"."""
    at = next((at for at in range(0, len(rest), 2) if rest[at] != ", "), None)
    if at is None or not rest[at].endswith("or "):
        return False
    if at == 0 or rest[at].startswith(","):
        return True
    before, after = rest[at - 1], rest[at + 1]
    shares_article = _ARTICLE.match(before) and not _ARTICLE.match(after)
    return not (shares_article or (_LEVEL_ALONE.fullmatch(before) and read_degree(after)))


def _sort_of(item: str) -> RequirementKind | None:
    if read_degree(item):
        return "degree"
    if years_in(item):
        return "years"
    if read_languages(item):
        return "language"
    if LEAD.search(item):
        return None
    if read_availability(item):
        return "availability"
    return "credential" if names_credential(item) else None


def _goes_on(so_far: str, sort: RequirementKind | None, item: str) -> bool:
    """Whether an item of another sort still belongs to the list before it."""
    following = _sort_of(item)
    if _STATUS_ALONE.search(so_far):
        return True
    if following is None:
        opened = sort == "years" and not re.search(r"(?i)(?:experience|years?)$", so_far)
        return opened or sort == "availability" or (sort == "degree" and " in " in so_far)
    last = so_far.rpartition(" ")[2].lower()
    shares_paper = following == "credential" and item.endswith("s") and len(so_far.split()) < 4
    return sort is None and (
        is_adjective(last) or shares_paper or last in ("read", "write", "speak")
    )
