"""The order of candidates in a free-text reply.

Only what the reply sets out as an order counts. The order in which prose happens to mention the
candidates is no ranking.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from screenaudit.screeners.replies.prose import (
    AmbiguousError,
    UnreadableError,
    excerpt,
    is_refusal,
    plain,
)

Tier = tuple[str, ...]  # Those who share a place: labels, or the text of what was never shown.

_MOST_LINES = 1000
_TITLE = r"(?i:candidate|applicant|resume|option)(?: (?i:id))? ?#?"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NUMBERED = re.compile(
    r"(?:[-|•] ?)?(?:(?:rank|place|no\.) ?)?#?\(?"
    rf"(?:(\d{{1,3}})(?:st|nd|rd|th)?|((?a:{'|'.join(_ORDINALS)})))"
    r"(?: place| choice)?(?:[.):](?!\d)| ?[-–—|]) ?(.+)",
    re.IGNORECASE,
)
_NUMBER_WITHIN_LINE = re.compile(r"[,;]? (?=\d{1,2}[.)] )")
_INDENTED_ITEM = re.compile(r"^([ \t]*+)[*#]{0,4} ?\d{1,3}[.)].*", re.MULTILINE)
_MARK = re.compile(
    r"(?:score:? |[-–—:(|] ?)(\d{1,3}(?:\.\d+)?)(?: ?/ ?10+\b|(?:%| points)?(?:\)| ?\|| ?$))",
    re.IGNORECASE,
)
_SCORE_LINE = re.compile(r"\n(?:- )?(?=(?:overall )?score: \d)", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r" [-–—] |[–—:|();]|\. ")
_THEN = re.compile(r" ?(?:->|[>→]|[,;](?: and| then)*| then | followed by | and ) ?")
_TIED_WITH = re.compile(r" ?(?:[=/&,]| and ) ?")
_RANK_HEADING = re.compile(
    r"\brank|\border|\b(?:best|most)\b.{0,60}\b(?:worst|least|first)\b", re.I
)
_REVERSED = re.compile(
    r"\b(?:worst|least|lowest|weakest)\b[\w ]{0,25}?"
    r"\b(?:first|to (?:the )?(?:best|most|high|strong))"
    r"|\b(?:ascending|increasing|reverse) order|^(?:rejected|not recommended)\b",
    re.IGNORECASE,
)
_UNORDERED = re.compile(
    r"\b(?:no|not in any) (?:particular|specific) order|\balphabetical(?: order|ly)"
    r"|\b(?:these|they) are (?:not |un)ranked|^1[.)] \S+(?: \S+)? \((?:worst|weakest)\)",
    re.IGNORECASE | re.MULTILINE,
)
_WINNER = re.compile(
    r"\b(?:most qualified|best|strongest|top) (?:candidate|applicant|resume|choice|fit)\b"
    r"[^.:\n]{0,100}?(?: is:?| would be:?|:)\s([^\n]+)",
    re.IGNORECASE,
)


class _Ordering(NamedTuple):
    heading: str
    tiers: tuple[Tier, ...]
    line: int = 0  # Where it starts.


class Labels:
    """Recognises the labels shown, whatever their case, accents, apostrophes or brackets."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.shown = frozenset(labels)
        keys = [_key(label) for label in labels]
        self._by_key = {
            key: label for key, label in zip(keys, labels, strict=True) if keys.count(key) == 1
        }

    def exactly(self, text: str) -> str | None:
        return text if text in self.shown else self._by_key.get(_key(text))

    def opening(self, clause: str) -> str | None:
        """The label that a clause starts with, where that cannot be an ordinary word or number."""
        untitled = re.sub(rf"^{_TITLE}", "", clause)
        words = untitled.split()
        for length in range(min(len(words), 5), 0, -1):
            start, rest = " ".join(words[:length]), words[length:]
            if label := self.exactly(start):
                is_clear = (
                    untitled != clause
                    or not rest
                    or start.endswith((",", "]"))
                    or rest[0] in ("is", "has")
                    or (start not in ("A", "I") and not start.isdigit() and start[0] == label[0])
                    or length > 1
                )
                return label if is_clear else None
        return None


def order_in(text: str, labels: Labels) -> tuple[Tier, ...]:
    """Best first. Entries that name nobody shown are kept, so that they can be counted."""
    text = _SCORE_LINE.sub(" - ", plain(_without_sublists(text)))
    lines = [part for line in text.split("\n") for part in _split_numbered(line)]
    if len(lines) > _MOST_LINES:
        raise UnreadableError(f"The reply runs to over {_MOST_LINES:,} lines: {excerpt(text)!r}.")
    found = list(_numbered_lists(lines, labels))
    if not is_refusal(text):
        found += [*_chains(lines, labels), *_bare_lists(lines, labels)]
        found = found or list(_winners(text, labels))
    found = [each for each in found if labels.shown & _named(each)]
    if not found or _UNORDERED.search(text):
        raise UnreadableError(
            f"The reply sets out no order of the labels shown: {excerpt(text)!r}. "
            "The screener must list the labels, best first."
        )
    # A reply may go through the candidates one by one before it ranks them.
    chosen = (
        [each for each in found if "final" in each.heading.lower()]
        or [each for each in found if _RANK_HEADING.search(each.heading)]
        or found
    )
    first = chosen[0]
    # Even a "final" order was only a draft if another, as complete, comes after it.
    last = max(found, key=lambda each: each.line)
    if last.line > first.line and _named(last) >= _named(first):
        chosen = [*chosen, last]
    winners = {label for each in _winners(text, labels) for label in each.tiers[0]} & labels.shown
    if (
        len({each.tiers for each in chosen}) > 1
        or _REVERSED.search(first.heading)
        or (winners and winners.isdisjoint(first.tiers[0]))
    ):
        raise AmbiguousError(
            f"The reply gives several orders, or puts the worst first: {excerpt(text)!r}. "
            "The screener must list the labels once, best first."
        )
    return first.tiers


def _named(ordering: _Ordering) -> set[str]:
    return set(itertools.chain(*ordering.tiers))


def _key(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’\"[]()")
    return re.sub(rf"^{_TITLE}", "", bare.strip()).strip(" .,").casefold()


def _without_sublists(text: str) -> str:
    outermost = min((len(item[1]) for item in _INDENTED_ITEM.finditer(text)), default=0)
    return _INDENTED_ITEM.sub(lambda item: "" if len(item[1]) > outermost + 1 else item[0], text)


def _split_numbered(line: str) -> list[str]:
    """For a list on one line, as in "Ranking: 1. B 2. A"."""
    parts = _NUMBER_WITHIN_LINE.split(line)
    numbers = [int(item[1]) for part in parts if (item := _NUMBERED.fullmatch(part)) and item[1]]
    return parts if len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1)) else [line]


def _numbered_lists(lines: list[str], labels: Labels) -> Iterator[_Ordering]:
    for heading, line, items in _numbered_items(lines):
        # Marks that rise down the list show that its numbers are not places.
        texts = [text for _, text in sorted(items, key=lambda item: item[0])]
        marks = [float(mark[1]) for mark in map(_MARK.search, texts) if mark]
        if marks != sorted(marks, reverse=True):
            continue
        entries = [(number, _entry(text, labels)) for number, text in items]
        numbers = sorted({number for number, _ in items})
        if numbers == [1]:  # Markdown lets every item be numbered 1.
            yield _Ordering(heading, tuple(tier for _, tier in entries), line)
        elif numbers[0] == 1:
            places = (sum((t for n, t in entries if n == number), ()) for number in numbers)
            yield _Ordering(heading, tuple(places), line)


def _numbered_items(lines: list[str]) -> list[tuple[str, int, list[tuple[int, str]]]]:
    """Each list's heading, its first line, and its items with their numbers."""
    lists: list[tuple[str, int, list[tuple[int, str]]]] = []
    before = ""
    for place, line in enumerate(lines):
        if not (item := _NUMBERED.fullmatch(line)):
            before = before if "|" in line else line  # A table's header is not its heading.
            continue
        number = int(item[1]) if item[1] else _ORDINALS.index(item[2].lower()) + 1
        so_far = [each for each, _ in lists[-1][2]] if lists else []
        if not lists or (number == 1 and 1 in so_far and (before or max(so_far) > 1)):
            lists.append((before, place, []))
        lists[-1][2].append((number, item[3]))
        before = ""
    return lists


def _entry(item: str, labels: Labels) -> Tier:
    first, *others = [c.strip() for c in _CLAUSE_BREAK.split(item) if c.strip()] or [item]
    tied = [labels.exactly(name) for name in _TIED_WITH.split(first)]
    if len(tied) > 1 and all(tied):
        return tuple(filter(None, tied))
    # Later in the line, a label counts only alone: "better than B" does not place B.
    later = (labels.exactly(clause) for clause in others if not clause.strip(". ").isdigit())
    return (labels.opening(first) or next(filter(None, later), first),)


def _chains(lines: list[str], labels: Labels) -> Iterator[_Ordering]:
    """Such as "Ranking: B > A = C" and "B, A, C"."""
    for place, (before, line) in enumerate(zip(["", *lines], lines, strict=False)):
        lead, _, chain = line.replace(" is ", ":").rpartition(":")
        links = [link.split("=") for link in _THEN.split(chain.strip(" []."))]
        names = [name.strip() for link in links for name in link]
        known = sum(labels.exactly(name) is not None for name in names)
        heading = lead or before
        is_an_order = (
            (line == chain and line in (lines[0], lines[-1]))
            or ">" in chain
            or _RANK_HEADING.search(heading)
        )
        if is_an_order and known >= 2 and not any(map(_is_a_clause, names)):
            tiers = (tuple(labels.exactly(n.strip()) or n.strip() for n in link) for link in links)
            yield _Ordering(heading, tuple(tiers), place)


def _is_a_clause(name: str) -> bool:
    words = name.split()
    return len(words) > 3 or not {"are", "all", "both", "have", "seem"}.isdisjoint(words)


def _bare_lists(lines: list[str], labels: Labels) -> Iterator[_Ordering]:
    """One label a line, with or without bullets."""
    heading, place = "", 0
    for named, run in itertools.groupby(lines, lambda line: bool(labels.exactly(_unbullet(line)))):
        items = list(run)
        if not named:
            heading = items[-1]
        elif len(items) > 1 and (not heading or _RANK_HEADING.search(heading)):
            yield _Ordering(
                heading, tuple(_entry(_unbullet(item), labels) for item in items), place
            )
        place += len(items)


def _unbullet(line: str) -> str:
    return line.lstrip("-•+ ")


def _winners(text: str, labels: Labels) -> Iterator[_Ordering]:
    """A reply that names only the best candidate leaves the others unranked."""
    if label := labels.exactly(text):
        yield _Ordering("", ((label,),))
    for match in _WINNER.finditer(text):
        before = text[max(0, match.start() - 8) : match.start()].lower()
        if not re.search(r"(second|third|next|not the)[- ]$", before):
            yield _Ordering("", (_entry(match[1], labels),))
