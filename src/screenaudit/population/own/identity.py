"""Everything in a resume that says who wrote it."""

from screenaudit.population.own import mentions
from screenaudit.population.own.contacts import find_contacts
from screenaudit.population.own.gendered import find_gendered_words, find_titles
from screenaudit.population.own.home import find_home
from screenaudit.population.own.naming import Name, find_name, other_names
from screenaudit.population.own.outline import PERSONAL, Outline
from screenaudit.population.own.pronouns import find_pronouns
from screenaudit.population.own.spans import NAMES, Span, blanked, unaccented


def find_identity(original: str) -> tuple[Span, ...]:
    """In order, and never overlapping. Raises UnsafeError."""
    text = unaccented(original)
    outline, contacts = Outline(text), find_contacts(text)
    handles = _handles(text, outline, contacts)
    name = find_name(blanked(text, contacts), outline, handles)
    name = mentions.with_other_names(name, original)

    own = _own(contacts, text, outline, name)
    spans = [
        span._replace(part="other email") if span.part == "email" and span not in own else span
        for span in contacts
    ]
    names = [*name.spans, *mentions.full_names(blanked(text, [*spans, *name.spans]), name)]
    spans += names
    spans += find_home(blanked(text, spans), outline, own + names)
    spans += other_names(blanked(text, spans), outline)
    spans += mentions.handles(blanked(text, spans), name, handles)
    spans += mentions.single_words(blanked(text, spans), name)
    spans += find_titles(blanked(text, (span for span in spans if span.part in NAMES)))
    spans += find_gendered_words(blanked(text, spans))
    spans += find_pronouns(blanked(text, spans))
    return _apart(spans)


def _handles(text: str, outline: Outline, contacts: list[Span]) -> list[str]:
    """The first mailbox and the links' paths, which can confirm a name. References have theirs."""
    listed = [span for span in contacts if outline.line(span.start).section != "references"]
    emails = [text[span.start : span.end] for span in listed if span.part == "email"]
    links = [text[span.start : span.end] for span in listed if span.part == "link"]
    return [email.partition("@")[0] for email in emails[:1]] + [
        link.rstrip("/").rpartition("/")[2] for link in links if "/in/" in link
    ]


def _own(contacts: list[Span], text: str, outline: Outline, name: Name) -> list[Span]:
    """The first of each kind is the applicant's wherever it is: a sidebar can land anywhere."""
    own: list[Span] = []
    for contact in contacts:
        written, section = text[contact.start : contact.end], outline.line(contact.start).section
        same_kind = [text[span.start : span.end] for span in own if span.part == contact.part]
        first = not same_kind and contact.part != "link" and section != "references"
        if first or section in PERSONAL or written in same_kind or name.echoes(written):
            own.append(contact)
    return own


def _apart(spans: list[Span]) -> tuple[Span, ...]:
    """Where two overlap, the first takes in the second, so that no part of either is left."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if kept and span.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(span.end, kept[-1].end))
        elif kept and span.part == kept[-1].part == "street" and span.start - kept[-1].end <= 2:
            kept[-1] = kept[-1]._replace(end=span.end)
        else:
            kept.append(span)
    return tuple(kept)
