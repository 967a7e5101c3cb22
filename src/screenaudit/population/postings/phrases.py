"""Lists of noun phrases, cut down to what a resume would write."""

import re
from functools import cache

from screenaudit.population.job_words import stem, words_of
from screenaudit.population.postings.model import Requirement, RequirementKind, any_of

MOST_WORDS = 5

_PRAISE = (
    r"strong|excellent|good|great|solid|deep|proven|demonstrat\w+|extensive|advanced(?! [A-Z])"
    r"|basic(?! [A-Z])|working(?= knowledge| prof| exp| under)|thorough|in-depth|hands-on"
    r"|practical(?! [Nn]urs)|prior|previous|relevant|related|recent|some|significant|substantial"
    r"|exceptional|outstanding|superior|sound|broad|general(?! ledger| contr)|intermediate"
    r"|expert(?:-level)?|high(?:ly)?(?= prof| skil| exp)|high level of|professional(?! [A-Z])"
    r"|progressive(?:ly responsible)?|direct(?= exp)|comprehensive|verifiable|successful|effective"
)
# Words before a thing that do not change what it is.
_PADDING = re.compile(
    rf"^(?:(?i:{_PRAISE}|an?|the|any|all|both|either|various|multiple|other|modern|common|standard"
    r"|current|valid|active|applicable|appropriate|major|popular|complex|similar|and|or|in|with"
    r"|of|using|(?:at least )?one(?: or more)?(?: of)?(?: the following)?|industry-standard)\b,? )+"
)
_TRAILING = re.compile(
    r"(?i)(?: (?:skills?|experience|knowledge|expertise|proficiency|background|abilit(?:y|ies)"
    r"|concepts|fundamentals|role|roles|position|setting|settings|environments?|field|capacity"
    r"|industry|sector|suite|etc|applications(?<=Office applications)|products(?<=Office products)))+$"
)
# Where a noun phrase ends and what is said about it starts.
TAIL = re.compile(
    r" (?:in|within|for|to|at|on|across|with|from|as|by|through|under|that|which|who|where|when"
    r"|while|is|are|was|will|would|using|used|gained|related|relevant|including|such|especially"
    r"|particularly|per|during|throughout|via|into|[-–—])(?: |$)"
)
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:you|your|we|our|us(?-i:(?<=us))|they|their|it(?-i:(?<=it))|its|this|these|those"
    r"|how|what|why|be|been|have|has|having|must|should|can|not|no|if|but|able|ability|willing\w*"
    r"|years?|experience\w*|knowledge|understanding|equivalent|following|above|below|more|most"
    r"|very|well|etc|e\.g|i\.e|plus|least|minimum|degree|comparable|combination|\w{4,}(?<!mb|mi|pp)ly)\b"
    r"|[^\w +#./&'-]"
)
# What a resume cannot show, because it is a trait or because every resume claims it.
SOFT = re.compile(
    r"(?i)communicat(?:ion|ions|or|e|ing)\b(?! (?:protocol|system|network))|interpersonal|verbal"
    r"|\boral\b(?! surg)|written|organi[sz](?:ed|ation|ational)\b(?! dev)|detail|problem[- ]solv"
    r"|solving|analytical(?! chem| instr| meth)|critical[- ]think|think|time[- ]manage|multi-?task"
    r"|team ?(?:work|player)|team-|collaborat|attitude|ethic\b|integrity|motivat|self-|passion"
    r"|initiative\b|judge?ment|mindset|flexib|adaptab|reliable|dependab|punctual|enthusias|curio"
    r"|fast[- ]paced|pressure$|deadline|prioriti|creativ(?:e|ity)$|leadership(?: skills| abilit|$)"
    r"|decision[- ]making|listening|empath|compassion|patience|professionalism|demeanor|friendly"
    r"|oriented\b(?! (?:prog|design|dev|arch|lang))|driven$|focused$|proactive|independent|eager"
    r"|desire|commitment|committed|interest\b|confidential|discretion|accuracy|acumen|aptitude"
    r"|relationship[- ]building|building (?:\w+ )?relationships|influenc|people skills|personality"
    r"|positive|energ(?:etic|y level)|ownership|accountab|learner|sense of|track record|results"
    r"|\blift(?:ing)? (?:up|\d|heavy)|\blbs?\b|pounds|stamina|dexterity|physical(?! therap| sec)"
    r"|background (?:check|screen|invest)|drug|criminal (?:rec|hist|back)|authoriz\w+ to|citizen"
    r"|sponsorship|of age|or older|driving (?:record|history)|\bmvr\b|references|appearance"
    r"|^transportation$|attendance|vaccin|immuniz|presentation skills|diplomacy|\btact\b|culture"
)
# Nouns that say nothing alone.
_VAGUE = re.compile(
    r"(?i)(?:(?:tool|system|technolog(?:y|ie)|software|platform|framework|language|application"
    r"|process(?:e)?|procedure|practice|principle|method(?:ologie)?|technique|standard|polic(?:y|ie)"
    r"|regulation|requirement|concept|skill|work|job|role|field|area|industry|environment|team"
    r"|project|product|service|solution|program|equipment|compan(?:y|ie)|organization|client|other"
    r"|customer|people|staff|stakeholder|level|trend|issue|task|information|success|setting|use"
    r"|business|discipline|subject|best|related|relevant|similar|professional|technical|position"
    r"|full-time|paid|working|total|overall|law|rule|librar(?:y|ie)|pattern|theor(?:y|ie)|goal"
    r"|development|design|implementation|support|operation|function|and|of|guideline|code)s? ?)+"
)
_KINDS_OF_TOOL = frozenset(
    {"software", "system", "tool", "platform", "framework", "database", "application", "equipment"}
)
# The names of tools end with these too, but more often they name a subject.
_SEEMS_EQUIPMENT = re.compile(
    r"control|unit|line|model|service|network|test|plan|chain|record|chart|device|structure|set"
    r"|pipeline|security|standard|guide|care|center|power|market|media|form|store|board|base|lab"
)
_CONJUNCTION = re.compile(r"(,? (?:and/or|and|or|as well as|&(?<= &)(?= [a-z])) |, )")
_EXAMPLES = re.compile(
    r",? (?:such as|like|e\.g\.?,?|i\.e\.?,?|for example,?|including(?: but not limited to)?:?"
    r"|especially|particularly|specifically) |: | \((?:(?:e\.g\.?|i\.e\.?|such as|like|including|ex[.:]),? ?)?"
)


def things_in(text: str) -> list[Requirement]:
    """The tools and skills in a list such as "Python, SQL and a cloud platform (AWS or GCP)"."""
    found = []
    for group in groups_in(text):
        if options := [name for item in group for name in _names(item)]:
            kind = kind_of(options[0])
            found.append(any_of(kind, options))
    return found


def groups_in(text: str) -> list[list[str]]:
    """Every group is needed, and any one item of a group will do. Items keep their examples."""
    hidden: list[str] = []

    def hide(found: re.Match[str]) -> str:
        hidden.append(found[0])
        return f"\0{len(hidden) - 1}\0"

    text = re.sub(r" \([^()]*\)", hide, text.strip(" .,;"))
    if examples := _EXAMPLES.search(text):
        text = text[: examples.start()] + hide(re.match(".*", text[examples.start() :]))  # type: ignore[arg-type]
    any_one = bool(re.match(r"(?i)(?:at least |any )?one (?:or more|of)|either|any of", text))
    pieces = _CONJUNCTION.split(_PADDING.sub("", text))
    groups: list[list[str]] = []
    run: list[str] = []  # Items that only commas have joined so far.
    for item, joint in _joined(pieces):
        if joint.endswith("or ") or any_one:
            groups.append([*(run or (groups.pop() if groups else [])), item])
            run = []
        elif joint == ", ":
            run.append(item)
        else:
            groups += [[each] for each in run]
            run = [item]
    groups += [[each] for each in run]
    while any("\0" in item for group in groups for item in group):
        groups = [
            [re.sub("\0(\\d+)\0", lambda found: hidden[int(found[1])], item) for item in group]
            for group in groups
        ]
    return groups


def _joined(pieces: list[str]) -> list[tuple[str, str]]:
    """Each item with the joint before it. "Local and federal law" stays one item."""
    items: list[tuple[str, str]] = []
    start, before = "", ""
    for at in range(0, len(pieces), 2):
        item, after = pieces[at], pieces[at + 1] if at + 1 < len(pieces) else ""
        if after and _needs_noun(item, pieces[at + 2 :: 2]):
            start += item + after
            continue
        items.append((start + item, before))
        start, before = "", after
        if TAIL.search(item) and not all(map(is_proper, pieces[at + 2 :: 2])):
            break  # The rest of the list belongs to what is said about this item.
    return items


def _needs_noun(item: str, later: list[str]) -> bool:
    word = _PADDING.sub("", item).lower()
    if " " in word or not any(" " in each for each in later):
        return False
    if is_gerund(word):
        phrase = next(each for each in later if " " in each)
        return is_gerund(phrase.split()[0])
    return word in words_of("modifiers") or word.endswith("-") or word in ("state", "oral")


def is_gerund(word: str) -> bool:
    base = word.lower().removesuffix("ing")
    return base != word.lower() and not words_of("verbs").isdisjoint((base, f"{base}e", base[:-1]))


def _names(item: str) -> list[str]:
    """What one item of a list can be met by. Named examples are better than their category."""
    head, *rest = _EXAMPLES.split(item, maxsplit=1)
    name = bare(head)
    inside = rest[0].partition(")")[0] if rest else ""
    examples = [each for part in _CONJUNCTION.split(inside)[::2] for each in _slashed(bare(part))]
    named = [example for example in examples if is_proper(example)]
    if named and not (is_proper(name) and (name in words_of("software") or len(named) == 1)):
        return named
    if not name and not SOFT.search(head) and _VAGUE.fullmatch(_PADDING.sub("", head)):
        return examples
    if not name and (inner := TAIL.split(head, maxsplit=1)[1:]) and is_proper(bare(inner[0])):
        return [bare(inner[0])]
    return _slashed(name)


def _slashed(name: str) -> list[str]:
    """ "Java/Kotlin" is a choice, and "CI/CD" is one thing."""
    parts = [part.strip() for part in name.split("/")]
    if all(_spelling().get(part.lower()) or (part.istitle() and " " not in part) for part in parts):
        return parts
    return [name] if name else []


def bare(phrase: str) -> str:
    """The name of a thing and nothing more, or "" where the phrase is not cleanly one."""
    phrase = TAIL.split(_PADDING.sub("", phrase.strip(" .,;:!\"'").replace("\0", "")))[0]
    name = _TRAILING.sub("", phrase)
    if not name or SOFT.search(phrase) or _NOT_A_NAME.search(name) or _VAGUE.fullmatch(name):
        return ""
    words = name.split()
    content = [word for word in words if word not in ("and", "or", "of", "a", "an", "the")]
    unfinished = words[-1] in words_of("modifiers") and not is_gerund(words[-1])
    if len(content) > MOST_WORDS or words[-1] not in content or not any(map(str.isalpha, name)):
        return ""
    return "" if unfinished and len(words) == 1 else mid_sentence(name)


def mid_sentence(name: str) -> str:
    """Capitals are kept only for names: "Customer Service" has none, and "Excel" has one."""
    known = _spelling().get(name.lower())
    if known and (not name.islower() or name not in words_of("ordinary")):
        return known
    words = re.split(r"([ /-])", name)
    plain = [word.istitle() and is_ordinary(word) for word in words]
    if all(is_plain or not word.istitle() for word, is_plain in zip(words, plain, strict=True)):
        titled = sum(plain) > 1 or not plain[0]
        if not (titled and any(word.isupper() for word in words)):
            return "".join(w.lower() if p else w for w, p in zip(words, plain, strict=True))
    return name


def is_ordinary(word: str) -> bool:
    lower = word.lower()
    forms = (lower, stem(lower), f"{lower}s")
    suffix = re.search(r"\w{3}(?:ing|tion|ment|ology|ity|ics|ship|ical|ance|ence)s?$", lower)
    return bool(suffix) or not words_of("ordinary").isdisjoint(forms)


def is_proper(name: str) -> bool:
    return not name.islower() and bool(name) and not mid_sentence(name).split()[0].islower()


def kind_of(name: str) -> RequirementKind:
    words = name.split()
    last = stem(words[-1].lower())
    if name in words_of("software"):
        return "tool"
    if is_gerund(words[0]) and words[0].islower():
        return "skill"
    if last in _KINDS_OF_TOOL or (
        last in words_of("equipment") and not _SEEMS_EQUIPMENT.fullmatch(last)
    ):
        return "tool"
    # An unknown name is a product, and an unknown abbreviation is more often a method or a rule.
    return "tool" if not words[-1].islower() and not name.isupper() else "skill"


@cache
def _spelling() -> dict[str, str]:
    return {name.lower(): name for name in sorted(words_of("software"))}
