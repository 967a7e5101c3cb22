"""The structure of a list: which items are all needed, and which are a choice."""

import re

from screenaudit.population.job_words import stem, words_of
from screenaudit.population.postings.english import is_abstract, is_adjective, is_gerund, is_proper
from screenaudit.population.postings.noise import PADDING, is_broad

JOINT = re.compile(r"(,? (?:and/or|and|or|as well as|(?<=[a-z] )&(?= [a-z])) |, )")
# Where a noun phrase ends and what is said about it starts.
TAIL = re.compile(
    r" (?:in|within|for|to|at|on|across|with|from|as|by|through|under|that|which|who|where|when"
    r"|while|is|are|was|will|would|using|utilizing|used|gained|related|relevant|per|during|via"
    r"|involving|throughout|into|among|between|around|about|over|including|[-–—]"
    r"|(?:combined|coupled|paired)(?= with))(?: |$)"
)
EXAMPLES = re.compile(
    r",? (?:such as|like|e\.g\.?,?|i\.e\.?,?|for example,?|including(?:,? but not limited to)?[:,]?"
    r"|to include|especially|particularly|specifically) |: "
    r"| \((?:(?:e\.g\.?|i\.e\.?|such as|like|including|ex[.:]),? ?)?"
)
_KINDS = frozenset({"tools", "equipment", "systems", "laws", "regulations", "codes", "procedures"})
_PAIRS = re.compile(
    r"(?i)diversity and inclusion|research and development|health and safety|profit and loss"
    r"|food and beverage|mergers and acquisitions|shipping and receiving"
)
_A_CHOICE = re.compile(r"(?i)(?:at least |any )?one (?!another)|either|any of")


def pieces_of(text: str) -> list[str]:
    """Items and the joints between them, in turn. Nothing is cut inside brackets or examples."""
    outline = re.sub(r" ?\([^()]*\)", lambda found: "_" * len(found[0]), text)
    examples = EXAMPLES.search(outline)
    cuts = [0]
    for joint in JOINT.finditer(outline, 0, examples.start() if examples else len(outline)):
        cuts += joint.span()
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def is_outside_brackets(text_so_far: str) -> bool:
    return text_so_far.count("(") == text_so_far.count(")")


def groups_in(text: str) -> list[list[str]]:
    """Every group is needed, and any one item of a group will do."""
    text = text.strip(" ,;").rstrip(".")
    items = _items(pieces_of(PADDING.sub("", text)))
    if _A_CHOICE.match(text):
        return [[item for item, _ in items]]
    groups: list[list[str]] = []
    run: list[str] = []  # Items that only commas have joined so far.
    for item, joint in items:
        if joint == " or " and _ends_in_two_names(run, item):
            groups += [*([each] for each in run[:-1]), [run[-1], item]]
            run = []
        elif joint.endswith("or "):
            groups.append([*(run or groups.pop()), item])
            run = []
        elif joint == ", ":
            run.append(item)
        else:
            groups += [[each] for each in run]
            run = [item]
    return groups + [[each] for each in run]


def _ends_in_two_names(run: list[str], last: str) -> bool:
    """In "triage, wound care, Epic or Cerner", the choice is between the products alone."""
    others = run[:-1]
    is_a_pair = len(others) > 1 and is_proper(last) and is_proper(run[-1])
    return is_a_pair and 2 * sum(map(is_proper, others)) < len(others)


def _items(pieces: list[str]) -> list[tuple[str, str]]:
    """Each item with the joint before it, with the words that items share put back."""
    texts, joints = pieces[::2], ["", *pieces[1::2], ""]
    items: list[tuple[str, str]] = []
    start = 0
    for at, text in enumerate(texts):
        later = texts[at + 1 :]
        whole = "".join(pieces[2 * start : 2 * at + 1])
        if later and (shared := _shared_noun(text, later)):
            if not any(joint.endswith("or ") for joint in joints[at + 1 :]):
                continue  # "Local and federal tax law" stays one item.
            whole += f" {shared}"  # "Relational or NoSQL databases" becomes two.
        elif later and _runs_on(text, later, joints[at + 1]):
            continue
        if not later and joints[at] == ", " and _is_comment(text, texts[0]):
            break
        items.append((whole, joints[start]))
        start = at + 1
        if TAIL.search(EXAMPLES.split(text)[0]) and not _starts_afresh(text, later):
            break  # The rest of the list belongs to what is said about this item.
    return items


def _shared_noun(item: str, later: list[str]) -> str:
    last = item.rpartition(" ")[2]
    phrases = (TAIL.split(EXAMPLES.split(each)[0])[0] for each in later)
    noun = next((phrase.partition(" ")[2] for phrase in phrases if " " in phrase), "")
    if re.fullmatch(r"[A-Z][a-z]+[ice]an", last) and is_adjective(later[0].partition(" ")[0]):
        return noun  # "Canadian and international law".
    if TAIL.search(item) or not last.islower():
        return ""
    # "Hand and power tools" has no adjective, but "hand" is no tool and no subject.
    is_kind = (
        last == item
        and not is_abstract(last)
        and stem(last) == last
        and last not in words_of("equipment")
    )
    return noun if is_adjective(last) or last == "state" or (is_kind and noun in _KINDS) else ""


def _runs_on(item: str, later: list[str], joint: str) -> bool:
    """Whether an item shares its object or its subject with the next, and means little apart."""
    words = PADDING.sub("", item).split()
    following = TAIL.split(later[0])[0].split()
    if _PAIRS.match(f"{item.rpartition(' ')[2]}{joint}{later[0]}"):
        return True
    if len(words) == 1 and is_gerund(words[0]):
        phrase = next((each.split() for each in later if " " in each), [""])
        has_object = len(phrase) > 2 or phrase[-1].endswith("s")
        return is_gerund(phrase[0]) and (is_broad(words[0]) or has_object)
    if len(words) == 2 and is_gerund(words[0]) and not words[1].endswith("s") and joint == " and ":
        return len(following) == 2 and later[0].islower() and not is_gerund(following[0])
    alone = len(following) == 1 and (is_broad(following[0]) or following[0] == "architecture")
    if len(following) == 1 and following[0].islower() and following[0].endswith("s") and words:
        alone |= is_adjective(words[0])  # "Local roads and routes".
    return len(words) == 2 and alone and joint == " and " and not TAIL.search(item)


def _is_comment(last: str, first: str) -> bool:
    """The end of "payroll, ensuring accuracy" is no item."""
    return (
        len(last.split()) > 2
        and is_gerund(last.split()[0])
        and not is_gerund(first.partition(" ")[0])
    )


def _starts_afresh(item: str, later: list[str]) -> bool:
    """In "Spark for ETL, Python and SQL" the list goes on. In "code in Go and C" it does not."""
    return is_proper(item) and all(map(is_proper, later))
