"""A stated sex, honorifics and gendered job titles, each with its form for either sex."""

import re

from screenaudit.population.own.spans import STRUCK, Span, UnsafeError, blanked, by_sex

HONORIFIC = "mrs?|ms|miss|mx|sir|madam"

_TITLE = re.compile(
    rf"\b(?:(?P<before>(?:{HONORIFIC})\b\.?)(?= ?(?:Dr\.? )?\0)"
    rf"|(?:title|salutation|prefix)\W{{1,30}}(?P<field>(?:{HONORIFIC})\b\.?)(?= *(?:$|[|,;])))"
    r"|\0,? ?\((?P<after>(?:mrs?|(?-i:Ms)|miss|mx)\.?)\)",
    re.I | re.M,
)
_FIELD = re.compile(
    r"\b(?:gender(?: identity)?|sex)\**(?: *[:=]\W{0,40}(?P<any>[a-z]+(?:[ -](?:binary|wom[ae]n|man"
    r"|female|male))?)\b(?!:)|\W{1,40}(?P<known>female|male|woman|man|(?-i:[FM]))\b(?![\w-]))",
    re.I,
)
_ITEM = re.compile(
    r"(?:^|[|•·,;/(\t\0]|\d|years? old| {2}| [–-] ) ?(female|male)(?= *(?:$|[|•·,;/)\t]| [ –-]))",
    re.I | re.M,
)
_WORKERS = (
    "alder|anchor|assembly|business|camera|chair|clergy|committee|congress|council|counter|crafts"
    "|delivery|door|drafts|fire|fisher|fore|handy|lines|mail|news|patrol|police|post|repair|sales"
    "|service|spokes|sports|states|trades|watch"
)
_TITLES = [
    *((f"{stem}man", f"{stem}woman") for stem in _WORKERS.split("|")),
    ("waiter", "waitress"),
    ("headmaster", "headmistress"),
    ("barman", "barmaid"),
    ("busboy", "busgirl"),
    ("masseur", "masseuse"),
    ("landlord", "landlady"),
    ("househusband", "housewife"),
    ("alumnus", "alumna"),
    ("paternity leave", "maternity leave"),
]
# The first form of these says nothing about sex, and often means something else.
_FEMININE = [
    ("waiting tables", "waitressing"),
    ("actor", "actress"),
    ("host", "hostess"),
    ("steward", "stewardess"),
    ("tailor", "seamstress"),
    ("manager", "manageress"),
    ("tutor", "governess"),
    ("usher", "usherette"),
    ("cafeteria worker", "lunch lady"),
    ("proprietor", "proprietress"),
    ("ballet dancer", "ballerina"),
    ("cleaner", "cleaning lady"),
    ("housekeeper", "maid"),
    ("housekeeper", "housemaid"),
    ("salesman", "saleslady"),
    ("salesman", "salesgirl"),
]
_FORMS = {word: pair for pair in _TITLES for word in pair if word != "landlord"}
_FORMS |= {pair[1]: pair for pair in _FEMININE}
_JOB = re.compile(rf"\b(?:{'|'.join(_FORMS)}|\w+woman)\b", re.I)
_SOMEONE_ELSE = re.compile(r"\b(?:to|for|with|by|under) (?:the |a )?(?:vice[ -])?$", re.I)
_PEOPLE = [
    ("man", "woman"),
    ("male", "female"),
    ("father", "mother"),
    ("dad", "mom"),
    ("husband", "wife"),
    ("gentleman", "lady"),
    ("widower", "widow"),
]
_PERSON = {word: pair for pair in _PEOPLE for word in pair}
_SELF = re.compile(
    r"(?:(?:\b(?:as|am|I'm) an?|(?:^|[.•] )(?:an? )?(?:\d\d[ -]years?[ -]old|proud|married|single"
    r"|devoted)|\bfirst|\bonly|\bstay[ -]at[ -]home|\bfull[ -]time) (?:(?!(?:and|for|of|the|to"
    r"|with)\b)[\w-]+,? ){0,2}?|(?=(?:[fm][ao]ther|dad|mom) of (?:\d|one|two|three|four|five)))"
    rf"\b({'|'.join(_PERSON)})\b(?![-'/]| baby)(?: and ({'|'.join(_PERSON)})\b)?",
    re.I | re.M,
)
_DESCRIPTION = re.compile(
    r"(?:^|[.•] )(?:an? (?:[\w-]+,? ){0,3}?(?=(?:wo)?man\b|lady\b|(?:fe)?male\b)"
    r"|(?:[\w-]+,? )?(?=(?:fe)?male (?:\w+ )?(?:\w+(?:er|or|ist|tant|ian)|nurse|professional"
    r"|veteran|executive|student|graduate)\b))(\w+)\b(?![-'])",
    re.I | re.M,
)
_UNSWAPPABLE = re.compile(
    rf"\bmaiden name\b|{STRUCK}\W{{1,3}}nee\b|\b(?:husband|wife)(?:'s name)? ?:"
    r"|\bmy (?:husband|wife)\b",
    re.I,
)


def find_titles(text: str) -> list[Span]:
    """In a text with only the applicant's name struck out."""
    if found := _UNSWAPPABLE.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise UnsafeError(f"Line {line} shows the applicant's sex in a way that cannot be swapped.")
    return [
        by_sex(found, "title", ("mr.", "ms."), str(found.lastgroup))
        for found in _TITLE.finditer(text)
        if found[str(found.lastgroup)] != "MS" or found.start() == 0  # Elsewhere it is a degree.
    ]


def find_gendered_words(text: str) -> list[Span]:
    spans = []
    for found in _FIELD.finditer(text):
        value = str(found.lastgroup)
        forms = ("m", "f") if len(found[value]) == 1 else ("male", "female")
        spans.append(by_sex(found, "gendered word", forms, value))
    for pattern in (_ITEM, _SELF, _DESCRIPTION):
        spans += [
            by_sex(found, "gendered word", _PERSON[word.lower()], group)
            for found in pattern.finditer(blanked(text, spans))
            for group, word in enumerate(found.groups(), 1)
            if word
        ]
    for found in _JOB.finditer(blanked(text, spans)):
        word = found[0].lower()
        forms = _FORMS.get(word, (word.replace("woman", "man"), word))
        if "leave" in word or not _SOMEONE_ELSE.search(text[: found.start()][-20:]):
            spans.append(by_sex(found, "gendered word", forms))
    return spans
