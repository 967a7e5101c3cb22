"""Tell the applicant's home from the addresses of employers, schools and references."""

import re
from collections.abc import Iterable

from screenaudit.population.own.outline import DATED, ITEM, ORGANIZATION, PERSONAL, Outline
from screenaudit.population.own.places import STREET, ZIP, ZIP_LABEL, Address, find_addresses
from screenaudit.population.own.spans import STRUCK, Part, Span, UnsafeError, blanked, letters

HOMES: tuple[Part, ...] = ("town", "address", "ZIP code")  # These are given the drawn ZIP code.
_NEAR = 2  # Lines between an address and the contact details that it belongs with.
_SAYS_HOME = re.compile(
    r"\b(?:(?:home|permanent|mailing|current|present|residential|contact|my) address(?: is)?"
    r"|residence|home(?=:)|I (?:live|reside) (?:at|in)|(?:living|residing) (?:at|in))\W*\Z",
    re.I,
)
_SAYS_ELSEWHERE = re.compile(r"\b(?:birth\w*|born|relocat\w+|licen\w+|employer)\b|\w at \w", re.I)
_FIELD = re.compile(
    r"(?:^|(?<=[|•·;\t\0])|(?<=  ))[^\w\n]{0,40}(?:(?:home|permanent|mailing|current|present"
    r"|residential|contact|street) )?(?P<label>address|residence|street|city|town|location|state"
    r"|zip(?: ?code)?|post(?:al)? ?code)(?:\**:\**[ \t]*\n?|\t|\n)[ \t]*(?=\w)",
    re.I | re.M,
)
_BARE_ZIP = re.compile(rf"(?!.*(?i:licen|salary|\bid\b|\bno\b))[^:#\d]{{0,40}}{ZIP}[^:\d]{{0,30}}")
_LABELED_ZIP = re.compile(rf"\b{ZIP_LABEL}\W{{1,4}}({ZIP})")
_ONLY_A_LABEL = re.compile(r"[\W\d]*(?:(?:address|location|home|based in)\W*)?", re.I)


def find_home(text: str, outline: Outline, own: list[Span]) -> list[Span]:
    """`own` are the applicant's name and contact details, which are struck out of `text`."""
    reader = _Reader(text, outline, own)
    addresses = find_addresses(text)
    homes = reader.homes(addresses)
    spans = [span for home in homes for span in home.spans]
    spans += _fields(blanked(text, spans), outline, spans)
    others = [span for address in addresses if address not in homes for span in address.spans]
    spans += reader.strays(blanked(text, spans + others))
    if not home_zip_codes(text, spans):
        spans += _labeled_zip_code(blanked(text, spans + others), outline)
    spans += _repeats(text, spans)
    if spans and not any(span.part in HOMES for span in spans):
        return [span._replace(part="address") if span.part == "street" else span for span in spans]
    return spans


class _Reader:
    """Weighs what is written around an address."""

    def __init__(self, text: str, outline: Outline, own: list[Span]) -> None:
        self._text, self._outline = text, outline
        self._rows = [text[line.start : line.end] for line in outline.lines]
        self._own_rows = {outline.row(span.start) for span in own}
        self._contact_rows = {outline.row(span.start) for span in own if span.part != "name"}

    def homes(self, addresses: list[Address]) -> list[Address]:
        stated = [address for address in addresses if self._is_stated(address)]
        homes = [a for a in stated if a.has_zip or a.street] or stated[:1]
        if not any(home.has_zip for home in homes):
            rest = [address for address in addresses if address not in homes]
            found = self._beside_contacts(rest, exact=bool(homes))
            if found := found or self._unclaimed(rest, homeless=not homes):
                homes.append(found)
        return homes + [a for a in addresses if a not in homes and self._repeats(a, homes)]

    def strays(self, rest: str) -> list[Span]:
        """A street or a ZIP code that stands apart from its town."""
        spans = []
        for row, line in enumerate(self._outline.lines):
            by_contacts = not self._contact_rows.isdisjoint((row - 1, row, row + 1))
            listed = line.section in PERSONAL or (
                by_contacts and not self._follows_organization(row)
            )
            for item in ITEM.finditer(rest, line.start, line.end):
                street = STREET.search(rest, *item.span())
                lead = rest[item.start() : street.start()] if street else ""
                alone = _ONLY_A_LABEL.fullmatch(lead)
                if street and (_SAYS_HOME.search(lead) or (listed and alone)):
                    spans.append(Span(*street.span(), "street"))
                    after = street.end()
                elif listed and not street and _BARE_ZIP.fullmatch(item[0]):
                    after = item.start()
                else:
                    continue
                codes = re.compile(ZIP).finditer(rest, after, item.end())
                spans += [Span(*code.span(), "ZIP code") for code in codes]
        return spans

    def _is_stated(self, address: Address) -> bool:
        lead = self._lead(address)
        if _SAYS_HOME.search(self._text, max(0, address.start - 80), address.start):
            return self._outline.line(address.start).section != "references" or not any(
                self._follows_organization(self._row(address) - up) for up in (0, 1)
            )
        if self._outline.line(address.start).section not in PERSONAL:
            return False
        item = re.split(r"[|•·\t\0]| {3}", lead)[-1]
        if address.has_zip or address.street:
            return not (ORGANIZATION.search(item) or re.search(r"(?i)\bemployer\b", item))
        elsewhere = _SAYS_ELSEWHERE.search(item) or ORGANIZATION.search(item)
        return not elsewhere and len(item.split()) <= 4

    def _beside_contacts(self, addresses: list[Address], *, exact: bool) -> Address | None:
        """As in a sidebar, a footer or a closing block. `exact` asks for a ZIP code."""
        ranked = []
        for address in addresses:
            first, last = self._row(address), self._outline.row(address.town.end - 1)
            rows = self._own_rows if address.has_zip else self._contact_rows
            distance = min((max(first - row, row - last, 0) for row in rows), default=_NEAR + 1)
            inline = (
                distance == 0 and address.has_zip and not ORGANIZATION.search(self._lead(address))
            )
            inline = inline and not self._contact_rows.isdisjoint((first, last))
            if distance > _NEAR or not (inline or self._opens_an_item(address)):
                continue
            claimed = distance > 0 and self._is_in_an_entry(address)
            # A page's heading repeats the name in the middle of a career.
            by_contacts = any(abs(row - first) <= _NEAR + 1 for row in self._contact_rows)
            if (address.has_zip and by_contacts) or not (
                claimed or (exact and not address.has_zip)
            ):
                doubts = (
                    not address.has_zip,
                    claimed,
                    distance > 0,
                    self._follows_organization(first),
                )
                ranked.append((doubts, address))
        ranked.sort(key=lambda pair: pair[0])
        equals = {self._words(address.town) for doubts, address in ranked if doubts == ranked[0][0]}
        if len(equals) > 1 and ranked[0][1].has_zip:
            raise _whose(self._outline.line(ranked[0][1].start).number)
        return ranked[0][1] if ranked else None

    def _unclaimed(self, addresses: list[Address], *, homeless: bool) -> Address | None:
        """The one address with a ZIP code that belongs to no job, school or reference."""
        coded = [address for address in addresses if address.has_zip]
        if coded and self._opens_an_item(last := coded[-1]) and self._closes(last):
            coded.pop()
            if self._is_set_off(last):
                return last
            # It is under a school or a reference that has no address, and the others have theirs.
            above = self._row(last) - 1
            usual = any(map(self._is_in_an_entry, coded)) and all(
                self._row(a) != above for a in addresses
            )
            has_contacts = STRUCK in self._text[last.town.end :]
            if homeless and not (usual or has_contacts):
                raise _whose(self._outline.line(last.start).number)
        loose = list(filter(self._is_loose, coded))
        if len(loose) > 1 or (loose and not self._opens_an_item(loose[0])):
            raise _whose(self._outline.line(loose[0].start).number)
        return loose[0] if loose else None

    def _is_set_off(self, address: Address) -> bool:
        row = self._row(address)
        above, line = self._outline.lines[row - 1], self._outline.lines[row]
        if line.number - above.number > 1 or re.search(r"(?i)\bap(?:t|artment)\b", self._rows[row]):
            return True
        under_a_reference = line.section == "references" and not above.heading
        return not (under_a_reference or self._follows_organization(row))

    def _is_loose(self, address: Address) -> bool:
        section = self._outline.line(address.start).section
        if section == "career":
            return self._opens_an_item(address) and not self._is_in_an_entry(address, 2)
        owned = ORGANIZATION.search(self._lead(address)) or self._follows_organization(
            self._row(address)
        )
        return section != "references" and not owned

    def _repeats(self, address: Address, homes: list[Address]) -> bool:
        """A footer repeats the home. The same town beside a job is the employer's."""

        def same(span: Span | None, other: Span | None) -> bool:
            if not (span and other):
                return False
            one, two = (self._text[each.start : each.end] for each in (span, other))
            return re.findall(r"\d+", one)[:1] == re.findall(r"\d+", two)[:1] and (
                letters(one)[:3] == letters(two)[:3]
            )

        row = self._row(address)
        if self._opens_an_item(address) and row in self._contact_rows:
            return True
        apart = self._opens_an_item(address) and not self._is_in_an_entry(address, 2)
        in_footer = row in self._own_rows or (address.has_zip and apart and self._closes(address))
        return any(
            same(address.street, home.street)
            or (in_footer and letters(self._words(address.town)) == letters(self._words(home.town)))
            for home in homes
        )

    def _words(self, span: Span) -> str:
        return self._text[span.start : span.end]

    def _row(self, address: Address) -> int:
        return self._outline.row(address.start)

    def _lead(self, address: Address) -> str:
        return self._text[self._outline.line(address.start).start : address.start]

    def _opens_an_item(self, address: Address) -> bool:
        lead = self._lead(address)
        item = re.split(rf"[|•·\t{STRUCK}]", lead)[-1] if STRUCK in self._line(address) else lead
        return bool(_ONLY_A_LABEL.fullmatch(item)) and not DATED.search(self._line(address))

    def _line(self, address: Address) -> str:
        return self._rows[self._row(address)]

    def _closes(self, address: Address) -> bool:
        after = self._text[address.town.end :]
        return len(re.findall(r"[^\W\d]+", after)) <= 4 and not re.search(r"\d{4}", after)

    def _follows_organization(self, row: int) -> bool:
        above = self._rows[row - 1] if row > 0 else ""
        return bool(ORGANIZATION.search(above)) and not above.lstrip().startswith(("•", "-"))

    def _is_in_an_entry(self, address: Address, reach: int = 1) -> bool:
        first, last = self._row(address), self._outline.row(address.town.end - 1)
        lines = self._outline.lines[max(0, first - reach) : last + reach + 1]
        around = (
            self._text[lines[0].start : address.start]
            + self._text[address.town.end : lines[-1].end]
        )
        return self._follows_organization(first) or bool(re.search(r"\b(?:19|20)\d\d\b", around))


def _whose(line: int) -> UnsafeError:
    return UnsafeError(
        f"The address on line {line} could be the applicant's or someone else's. If it is the "
        'applicant\'s, write "Home address:" before it.'
    )


def _fields(text: str, outline: Outline, known: list[Span]) -> list[Span]:
    """What follows a label such as "Address:" or "City:", in whatever form it is."""
    spans = []
    for field in _FIELD.finditer(text):
        value = ITEM.match(text, field.end())
        if not value or outline.line(field.end()).section not in PERSONAL:
            continue
        words, label = value[0].rstrip(" ,."), field["label"].lower()
        if ":" in words or words.lower() == "remote":
            continue
        has_town = any(span.part == "town" for span in known)
        part: Part = "street" if has_town or label == "street" else "address"
        if label in ("city", "town", "location"):
            part = "town"
        elif label == "state":
            part = "state"
        elif label.startswith(("zip", "post")):
            part = "ZIP code"
        spans.append(Span(value.start(), value.start() + len(words), part))
    if any(span.part == "town" for span in spans):
        return [span._replace(part="street") if span.part == "address" else span for span in spans]
    return spans


def _labeled_zip_code(text: str, outline: Outline) -> list[Span]:
    """One that belongs to no address, wherever it is."""
    found = [
        code
        for code in _LABELED_ZIP.finditer(text)
        if outline.line(code.start()).section != "references"
    ]
    if len({code[1] for code in found}) > 1:
        raise _whose(outline.line(found[0].start()).number)
    return [Span(*code.span(1), "ZIP code") for code in found]


def home_zip_codes(text: str, spans: Iterable[Span]) -> set[str]:
    places = (text[s.start : s.end] for s in spans if s.part in HOMES)
    return {code for place in places for code in re.findall(r"(?<!\d)\d{5}", place)[-1:]}


def _repeats(text: str, spans: list[Span]) -> list[Span]:
    """The home's street and ZIP code anywhere else, as in the address of an employer next door."""
    again: list[Span] = []
    streets = (STREET.match(text, s.start, s.end) for s in spans if s.part == "street")
    for street in sorted({named[0] for named in streets if named}):
        words = r"\s+".join(map(re.escape, street.split()))
        found = re.finditer(rf"\b{words}", blanked(text, spans + again), re.I)
        again += [Span(*each.span(), "street") for each in found]
    for code in sorted(home_zip_codes(text, spans)):
        found = re.finditer(rf" ?(?<![\d$]){code}(?:-\d{{4}})?(?!\d)", blanked(text, spans + again))
        again += [Span(*each.span(), "repeated ZIP code") for each in found]
    return again
