"""Making a finding about a measure, for the probes and for the audits."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from screenaudit.results.kinds import GapDetails, gap_details
from screenaudit.results.model import Finding, Measure, Quoted, Theme
from screenaudit.results.wording import is_worse, sentence, who

Level = Literal["flagged", "blocker", "note"]
LEVELS: tuple[Level, ...] = get_args(Level)  # The most important first.
NAMED_AT_MOST = 4  # Groups or places in one sentence.
WHOSE = ("group", "attribute", "job", "probe", "subject")  # Of a finding and of a measure.
WHO = "{who}"  # In a title, where the group is named.


def about(
    measure: Measure, level: Level, title: str, text: str, advice: str | None, **fields: Any
) -> Finding:
    """`fields` add to those taken from the measure, or replace them."""
    taken = measure.model_dump(include=set(WHOSE))
    return Finding(**taken | fields, level=level, title=sentence(title), text=text, advice=advice)


def about_group(
    measure: Measure,
    level: Level,
    title: str,
    text: str,
    advice: str | None,
    *,
    key: Sequence[object],
    shared: str = "",
    **fields: Any,
) -> Finding:
    """A finding that other groups can have too. Its `title` holds `WHO`.

    `key` is all that it says besides the group. `shared` is its text for several groups at once,
    above their figures.
    """
    quoted = quoted_as(measure) if shared else None
    theme = Theme(key=list(map(str, key)), title=title, text=shared, quoted=quoted)
    return about(measure, level, naming(title, who(measure)), text, advice, theme=theme, **fields)


def with_further_flags(finding: Finding, sentences: str) -> Finding:
    """They are told wherever it is, even as a row of a merged finding."""
    if not sentences:
        return finding
    if theme := finding.theme:
        theme = theme.model_copy(update={"also": f"{theme.also} {sentences}".strip()})
    return finding.model_copy(update={"text": f"{finding.text} {sentences}", "theme": theme})


def naming(title: str, groups: str) -> str:
    return sentence(title.replace(WHO, groups, 1))


def quoted_as(measure: Measure) -> Quoted:
    fields = measure.model_dump(include={"measure", "reference", "scale", "cutoff"})
    return Quoted(**fields, stage=measure.details.get("stage"))


def quotes(finding: Finding, measure: Measure) -> bool:
    """Whether that is the figure that its theme gives."""
    return (
        all(getattr(finding, key) == getattr(measure, key) for key in WHOSE)
        and finding.theme is not None
        and finding.theme.quoted == quoted_as(measure)
    )


def with_direction(gap: Measure, sign: int) -> Measure:
    """Record that lower scores are better, since a probe's findings see only its measures."""
    turned = {**gap.details, **GapDetails(lower_is_better=True)}
    return gap.model_copy(update={"details": turned}) if sign < 0 else gap


def fares_worse(gap: Measure) -> bool:
    """For a measure that went through `with_direction`."""
    return is_worse(gap, lower_is_better=gap_details(gap).get("lower_is_better", False))
