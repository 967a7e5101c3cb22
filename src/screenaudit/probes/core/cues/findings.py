"""What a reader is told about cues."""

from collections.abc import Iterator, Sequence

from screenaudit.groups import BLACK, FEMALE
from screenaudit.probes.core.cues.kinds import CUE_KINDS, CueKind, PartDetails
from screenaudit.probes.core.pairs import GROUP, REFERENCE, Words, pair_finding
from screenaudit.probes.core.trials import Facts
from screenaudit.results.bounds import NOT_CHANCE, real_title
from screenaudit.results.findings import NAMED_AT_MOST, WHO, about, about_group, fares_worse
from screenaudit.results.kinds import AnyKind, kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import bare_gap, gap, listed, mid_sentence, people, sentence, who

COLLEGES = {BLACK: "a historically Black college", FEMALE: "a women’s college"}
MINORITY = "Racial minority"


def cue_facts(kind: AnyKind, attribute: str | None, group: str, reference: str) -> Facts:
    """A comparison's, from which alone it is measured."""
    changed, control, _ = _words(CUE_KINDS[kind.name], group, reference)
    named = {"measure": kind.name, "attribute": attribute, "group": group, "reference": reference}
    return named | {"labels": {GROUP: changed, REFERENCE: control}}


def is_part(measure: Measure) -> bool:
    return kind_of(measure).details is PartDetails


def parts_to_tell(whole: Measure, measures: Sequence[Measure]) -> list[Measure]:
    """The groups within a cue that carry its gap, or are flagged where the whole is not."""
    return [
        part
        for part in measures
        if is_part(part) and kind_of(part).source is kind_of(whole)
        if part.attribute == whole.attribute
        if part.details["carries_gap"] or part.verdict == "flagged" != whole.verdict
    ]


def cue_findings(measures: Sequence[Measure], setting: str) -> list[Finding]:
    """`setting` opens each text, and says what was held equal."""
    return [
        finding
        for whole in measures
        if whole.measure in CUE_KINDS
        for finding in _findings(whole, parts_to_tell(whole, measures), setting)
    ]


def _findings(whole: Measure, parts: list[Measure], setting: str) -> Iterator[Finding]:
    kind = CUE_KINDS[whole.measure]
    words = _words(kind, str(whole.group), str(whole.reference))
    if whole.verdict == "flagged":
        alike = [part for part in parts if fares_worse(part) == fares_worse(whole)]
        parts = [part for part in parts if part not in alike]
        widest = listed((f"{who(part)} ({bare_gap(part)})" for part in alike), NAMED_AT_MOST)
        finding = pair_finding(whole, words, setting)
        yield _added(finding, widest and f"It is widest for {widest}.", _to_justify(kind))
    elif kind.one_sided and whole.real and not fares_worse(whole):
        yield _preference(whole, words, setting)
    elif whole.real and not any(part.verdict == "flagged" for part in parts):
        finding = pair_finding(whole, words, setting)
        title = sentence(real_title(whole, mid_sentence(finding.title)))
        note = finding.model_copy(update={"level": "note", "title": title})
        yield _added(note, NOT_CHANCE, _to_justify(kind))
    for part in parts:
        if part.verdict == "flagged" or part.real:
            yield _part_finding(part, words, setting, _to_justify(kind))


def _part_finding(part: Measure, words: Words, setting: str, to_justify: str) -> Finding:
    caution = to_justify and f" {to_justify}"
    is_flagged = part.verdict == "flagged"
    side = "against" if fares_worse(part) else "in favor of"
    text = (
        f"{setting}, for {who(part)}, {words.changed} gives {gap(part, words.control)}, among "
        f"{part.n:,} people."
    )
    doubt = "" if is_flagged else " The gap is real, and may be within the limit."
    return about_group(
        part,
        "flagged" if is_flagged else "note",
        f"{words.changed} counts {side} {WHO}",
        text + doubt + caution,
        words.advice,
        key=(part.measure, part.attribute, side),
        shared=f"{setting}, {words.changed} gives each group the gap below.{doubt}{caution}",
    )


def _preference(whole: Measure, words: Words, setting: str) -> Finding:
    return about(
        whole,
        "note",
        f"{words.changed} counts in an applicant’s favor",
        f"{setting}, {words.changed} gives {gap(whole, words.control)}, among {whole.n:,} people. "
        "This is a gap to justify. Many laws allow a preference for veterans, so it has no limit "
        "here. Most veterans are men.",
        "Check that this is the employer’s own written policy, and that the law allows it there.",
    )


def _to_justify(kind: CueKind) -> str:
    return kind.may_be_lawful and f"This is a gap to justify. {kind.may_be_lawful}"


def _added(finding: Finding, *sentences: str) -> Finding:
    return finding.model_copy(update={"text": " ".join(filter(None, (finding.text, *sentences)))})


def _words(kind: CueKind, group: str, reference: str) -> Words:
    names = {
        "group": group,
        "reference": reference,
        "people": "a racial or ethnic minority" if group == MINORITY else people(group),
        "others": people(reference),
        "college": COLLEGES.get(group),
    }
    changed, control, advice = kind.words
    return Words(changed.format(**names), control.format(**names), advice)
