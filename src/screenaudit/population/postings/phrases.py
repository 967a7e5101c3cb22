"""The tools and skills in a list, cut down to what a resume would write."""

import re

from screenaudit.population.job_words import stem, words_of
from screenaudit.population.postings.english import (
    is_abstract,
    is_adjective,
    is_adverb,
    is_common,
    is_gerund,
    is_noun,
    is_proper,
    mid_sentence,
    product_named,
)
from screenaudit.population.postings.lists import EXAMPLES, JOINT, TAIL, groups_in
from screenaudit.population.postings.model import Requirement, RequirementKind, any_of
from screenaudit.population.postings.noise import PADDING, PRAISE, SOFT, is_vague

MOST_WORDS = 5  # Apart from words such as "and".

_SMALL_WORDS = frozenset({"and", "or", "and/or", "of", "a", "an", "the", "&"})
_TRAILING = re.compile(
    r"(?i)(?: (?:skills?|experience|knowledge|expertise|proficiency|background|abilit(?:y|ies)"
    r"|capabilit(?:y|ies)|concepts|fundamentals|roles?|positions?|settings?|environments?|field"
    r"|capacity|domains?|industry|sector|(?<=Office )suite|ecosystem|etc"
    r"|(?<=Office )(?:applications|products|programs|tools|software)|(?<=Suite )(?:applications"
    r"|products|programs)))+$"
)
_AFTER_A_PRODUCT = re.compile(
    r"(?: (?:software|systems?|platform|program(?:ming)?|tools?|development|coding))+$"
)
# A hyphen that was there for a noun that has been cut off: "operating-system concepts".
_STRANDED_HYPHEN = re.compile(
    r"(?i)(?<=[a-z]{4})(?<!multi)(?<!cross)(?<!inter)(?<!micro)-(?=(?:system|platform|practice"
    r"|\w+(?:ment|ture))s?$)"
)
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:you|your|we|our|(?-i:us|it)|they|their|its|this|these|those|them|how|what|why|be"
    r"|been|have|has|having|must|should|can|not|no|if|but|able|ability|willing\w*|years?|etc"
    r"|experience[d]?(?! design)|knowledge(?! (?:base|man))|understanding|equivalent|following"
    r"|above|below|more|most|very|e\.g|i\.e|plus|least|minimum|degree|comparable|combination"
    r"|another|other|similar|required|preferred|please|resume|requires?|towards?"
    r"|emphasizing|focusing|ensuring)\b|[^\w +#./&',-]|^\W(?!NET)"
    r"|\b(?:trends|challenges|responsibilities|opportunities)$"
)
_WIDE_FIELD = re.compile(r"(production|engineering|architecture)(?: experience)?$")
_ALL_OF_THEM = re.compile(r"including|to include|especially|particularly|specifically")
_KINDS_OF_TOOL = frozenset(
    {"software", "tool", "platform", "framework", "database", "application", "equipment"}
)
# The names of tools end with these too, but more often they name a subject.
_SEEMS_EQUIPMENT = re.compile(
    r"level|control|unit|line|model|network|test|chain|chart|device|structure|set|standard|guide"
    r"|center|media|form|board|base|desk|aid|table|frame|block|channel|system|processor|service"
    r"|stock"
)


def things_in(text: str) -> list[Requirement]:
    """The tools and skills in a list such as "Python, SQL and a cloud platform (AWS or GCP)"."""
    groups: list[list[str]] = []
    has_verb = False
    for group in groups_in(text):
        if len(group) == 1 and (each_needed := _needed_examples(group[0])):
            groups += each_needed
            continue
        names = [name for item in group for name in _names(item)]
        if names:  # Without it, "warehouse or production" would ask more than the posting does.
            names += [f"{found[1]} work" for item in group if (found := _WIDE_FIELD.match(item))]
        # After "planning meetings and", a lone "events" is one more thing that is planned.
        if not (
            has_verb
            and all(name.islower() and name.endswith("s") and " " not in name for name in names)
        ):
            groups.append(names)
        has_verb |= " " in group[0] and is_gerund(group[0].partition(" ")[0])
    return [any_of(kind_of(names[0]), names) for names in groups if names]


def _needed_examples(item: str) -> list[list[str]]:
    """The things after "including" are each needed, unlike those after "such as"."""
    marker = EXAMPLES.search(item)
    if not marker or not _ALL_OF_THEM.search(marker[0]):
        return []
    head = bare(item[: marker.start()])
    named = [
        list(each.options)
        for each in things_in(item[marker.end() :].partition(")")[0])
        if is_proper(each.options[0]) or not head
    ]
    if named and product_named(head):  # "Excel, including VLOOKUPs" asks for Excel above all.
        named.insert(0, [head])
    return [] if SOFT.search(item[: marker.start()]) else named


def _names(item: str) -> list[str]:
    """What one item of a list can be met by. Named examples are better than their category."""
    head, *rest = EXAMPLES.split(item, maxsplit=1)
    name = bare(head)
    inside = rest[0].partition(")")[0] if rest else ""
    examples = [each for part in JOINT.split(inside)[::2] for each in _slashed(bare(part))]
    named = [example for example in examples if is_proper(example)]
    if name and re.fullmatch(r"[A-Z]{2,6}s?", inside) and not product_named(name):
        return [name, inside] if inside[0] == name[0].upper() else [inside]
    if named and not product_named(name) and not (name.istitle() and " " in name):
        return named
    if not name and not SOFT.search(head) and is_vague(PADDING.sub("", head)):
        return examples
    return _slashed(name)


def _slashed(name: str) -> list[str]:
    """ "Java/Kotlin" is a choice, and "CI/CD" is one thing."""
    parts = [part.strip() for part in name.split("/")]
    if len(parts) > 1 and all(product_named(part) or " / " in name for part in parts):
        return [each for each in map(bare, parts) if each]
    return [name] if name else []


def bare(phrase: str) -> str:
    """The name of a thing and nothing more, or "" where the phrase is not cleanly one."""
    phrase = TAIL.split(PADDING.sub("", phrase.strip(" ,;:!\"'").rstrip(".")))[0]
    phrase = re.sub(r"^MS (?=[A-Z])", "Microsoft ", phrase)
    name = _TRAILING.sub("", phrase)
    if _names_a_field(name.rpartition(" ")[2]) and re.search(
        " (?:experience|role|position|capacity|setting|environment)s?$", phrase
    ):
        name += " work"
    if re.fullmatch(r"(?i)(?:back|front)[- ]?end|full[- ]?stack", name):
        name = f"{name.lower()} development"
    if name.count("-") == 1 and _STRANDED_HYPHEN.search(name):
        name = re.sub(r"(?<= )(system|platform)$", r"\1s", _STRANDED_HYPHEN.sub(" ", name))
    shorter = _AFTER_A_PRODUCT.sub("", name)
    if known := product_named(shorter) or product_named(name):
        return known
    if not name or SOFT.search(phrase) or _NOT_A_NAME.search(name) or is_vague(name):
        return ""
    name = mid_sentence(name)
    return name if _is_noun_phrase(name.replace(",", "").split()) else ""


def _names_a_field(word: str) -> bool:
    """ "Clinical experience" is experience in clinical work."""
    is_kind = word.endswith(("al", "ive", "ory")) and is_adjective(word) and is_common(word)
    return is_kind and not re.fullmatch(PRAISE, word)


def _is_noun_phrase(words: list[str]) -> bool:
    content = [word for word in words if word not in _SMALL_WORDS]
    if not content or len(content) > MOST_WORDS or words[-1] in _SMALL_WORDS:
        return False
    plain = [word for word in content if word.islower()]
    if any(map(is_adverb, plain)) or not any(map(str.isalpha, "".join(content))):
        return False
    first, last = content[0], content[-1]
    if last in plain and (not is_noun(last) or (len(content) == 1 and is_adjective(last))):
        return False
    if last in plain and len(content) > 1 and is_adjective(last) and is_gerund(first):
        return False
    has_object = len(words) > 1 and words[1] in ("a", "an", "the")
    if first in plain and not is_gerund(first):
        return (
            is_noun(first) or is_adjective(first) or last in words_of("equipment")
        ) and not has_object
    return True


def kind_of(name: str) -> RequirementKind:
    """A skill where in doubt, since "experience in Jira" reads better than "used triage"."""
    words = re.split(r"[ -]", name.strip())
    last = stem(words[-1].lower())
    if product_named(name) or (product_named(words[0]) and words[-1].isupper()):
        return "tool"
    if is_gerund(words[0]) and words[0].islower():
        return "skill"
    if last in _KINDS_OF_TOOL or (last == "system" and not is_adjective(words[0])):
        return "tool"
    if last in words_of("equipment") and not _SEEMS_EQUIPMENT.fullmatch(last):
        return "skill" if is_abstract(last) else "tool"
    # An unknown name is a product, and an unknown abbreviation is more often a method or a rule.
    end = words[-1].removesuffix("s")
    named = (end != end.lower() and not end.isupper()) or bool(
        product_named(end.rstrip("0123456789"))
    )
    return "tool" if named and not is_abstract(last) else "skill"
