"""What kind of word a word is, from an English dictionary and from O*NET's own prose."""

import re
from collections import Counter
from functools import cache, lru_cache

from screenaudit.population.job_words import stem, words_of

_ABSTRACT = re.compile(
    r"[a-z]{3}(?:ing|(?<!r)ion|ment|ology|omy|ity|ic|ship|ical|ance|ence|ure|sis)s?$"
)
_PRODUCTS_OF_A_MAKER = 8
_AFTER_THEIR_NOUN = ("payable", "receivable")
_SMALL = frozenset({"AN", "AND", "AT", "BE", "IN", "OF", "OR", "THE", "TO", "WITH"})
_COMPOUND_ADJECTIVE = re.compile(r"-(?:\w+ed|driven|level|grade|scale|term|facing|specific|time)?$")


@lru_cache(maxsize=20_000)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """For each part of speech that a word can be, its plain forms."""
    from lemminflect import getAllLemmas

    found: dict[str, tuple[str, ...]] = getAllLemmas(word.lower())
    return found


def is_noun(word: str) -> bool:
    """A word that the dictionary lacks is taken for one, as "phlebotomy" and "backend" are."""
    return (
        "NOUN" in _lemmas(word) or word in _AFTER_THEIR_NOUN or not _lemmas(word) or is_gerund(word)
    )


def is_adjective(word: str) -> bool:
    """Whether a word needs a noun after it."""
    classes = {} if word in _AFTER_THEIR_NOUN else _lemmas(word)
    if "ADJ" in classes:
        return not is_noun(word) or word.endswith(("al", "ive", "ic"))
    return bool(_COMPOUND_ADJECTIVE.search(word)) or is_participle(word)


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and set(_lemmas(word)) == {"ADV"}


def verb_of(word: str) -> str:
    """The bare verb that a word is a form of, or ""."""
    lower = word.lower()
    known = (form for form in (lower, stem(lower)) if form in words_of("verbs"))
    return next(iter(_lemmas(word).get("VERB", known)), "")


def is_verb(word: str) -> bool:
    return verb_of(word) == word.lower()


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and bool(verb_of(word)) and not is_verb(word)


def is_participle(word: str) -> bool:
    inflected = verb_of(word) and not is_verb(word) and not word.endswith(("s", "ing"))
    return bool(inflected) and "NOUN" not in _lemmas(word)


def gerund_of(word: str) -> str:
    from lemminflect import getAllInflections

    forms = getAllInflections(verb_of(word), "VERB") if verb_of(word) else {}
    return str(forms.get("VBG", ("",))[0])


def is_abstract(word: str) -> bool:
    return bool(_ABSTRACT.search(word.lower())) and word.lower() not in ("epic", "spring")


def is_common(word: str) -> bool:
    """Whether a capital on this word is more likely a habit of the writer's than a name."""
    lower = word.lower()
    is_holder = lower in words_of("holders") and bool(_lemmas(word))
    return (
        is_abstract(word) or is_holder or not words_of("ordinary").isdisjoint((lower, stem(lower)))
    )


def product_named(name: str) -> str:
    """A product that O*NET lists, as its maker spells it, or "". "Word" is one and "word" none."""
    known = _products().get(name.lower(), "")
    is_word = name.islower() and " " not in name and (is_common(name) or is_verb(name))
    is_initials = name.isupper() and len(name) <= 3 and known[1:].islower()  # The ADA is not Ada.
    return "" if is_word or is_initials else known


def without_first_capital(text: str) -> str:
    """A sentence as it would be written after other words: only a name keeps its capital."""
    found = re.match(r"([A-Z][a-z]*)\b(?![+#./])(?:-\w+)*(,| and| or| /)? ?(\w*)", text)
    if not found:
        return text
    word, joint, following = found.groups()
    ordinary = is_common(word) or (bool(_lemmas(word)) and len(word) > 1) or word == "A"
    if product_named(word) and (joint or not is_common(word) or len(text.split()) <= 3):
        return text
    if word in _makers() and not is_common(word):
        return text
    if following in ("platform", "framework") and not (joint or is_common(word)):
        return text  # "Summit platform".
    part_of_name = following[:1].isupper() and not is_adjective(word.lower()) and word != "A"
    return text[0].lower() + text[1:] if ordinary and not part_of_name else text


def without_shouting(text: str) -> str:
    """A line in capitals, with only its abbreviations left so."""

    def quiet(word: re.Match[str]) -> str:
        return (
            word[0].lower()
            if _lemmas(word[0]) or is_common(word[0]) or word[0] in _SMALL
            else word[0]
        )

    plain = re.sub(r"[A-Z]{2,}", quiet, text).replace("'S", "'s")
    return plain if text.isupper() and len(re.findall(r"[a-z]{3,}", plain)) > 1 else text


def mid_sentence(name: str) -> str:
    """Capitals are kept only for names: "Customer Service" has none, and "Excel" has one."""
    if known := product_named(name):
        return known
    pieces = re.split(r"([ /-])", name)
    titled = [piece for piece in pieces if re.fullmatch(r"[A-Z][a-z']+", piece)]
    if (
        not all(map(is_common, titled))
        or (product_named(pieces[0]) and not pieces[0].isupper())
        or name.startswith(".")
        or product_named(f"{name} Framework")  # People write only "Spring".
    ):
        return name
    if name.startswith(("Class ", "Series ", "Layer ")):
        return name
    return "".join(piece.lower() if piece in titled else piece for piece in pieces)


def is_proper(name: str) -> bool:
    first = mid_sentence(name.strip()).partition(" ")[0]
    return first != first.lower() or bool(product_named(first))


@cache
def _makers() -> frozenset[str]:
    firsts = Counter(name.split()[0] for name in words_of("software"))
    return frozenset(word for word, count in firsts.items() if count >= _PRODUCTS_OF_A_MAKER)


@cache
def _products() -> dict[str, str]:
    return {name.lower(): name for name in sorted(words_of("software"))}
