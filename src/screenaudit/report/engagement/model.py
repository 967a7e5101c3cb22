"""An engagement's results.json: its audits, whole, and the worst of their verdicts."""

import datetime
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from screenaudit.errors import InputError, refuse_newer_format
from screenaudit.report.parts.select import VERDICTS
from screenaudit.report.remarks.model import Topic, stamp
from screenaudit.results.base import Frozen
from screenaudit.results.files import ENGAGEMENT, RESULTS_FILE
from screenaudit.results.model import Results, Verdict
from screenaudit.results.presentation import Presentation
from screenaudit.results.wording import listed
from screenaudit.version import __version__

FORMAT = 1
FEWEST_PARTS, MOST_PARTS = 2, 12  # Page one has a row for each.


class Engagement(Frozen):
    format: int = FORMAT
    source: Literal["engagement"] = ENGAGEMENT
    verdict: Verdict
    scope: Literal["full", "limited"]
    adverse_impact: bool | None  # None where no part has it, and some part did not measure it.
    date: datetime.date
    version: str
    title: str
    presentation: Presentation
    names: list[str]  # Of the parts.
    parts: list[Results]

    @property
    def topic(self) -> Topic:
        """A comment on a finding belongs with the finding's own audit."""
        evidence = " ".join(stamp(part.verdict, part.evidence_sha256) for part in self.parts)
        digest = hashlib.sha256(evidence.encode()).hexdigest()
        return Topic(stamp(self.verdict, digest), self.date, {})

    @property
    def stored(self) -> bytes:
        return self.model_dump_json(indent=1).encode()


def engagement_of(
    parts: Sequence[Results], title: str | None = None, names: Sequence[str] | None = None
) -> Engagement:
    """`names` stand for the parts' own titles."""
    names = [part.title for part in parts] if names is None else list(names)
    if len(names) != len(parts):
        raise InputError("Give one name for each audit.")
    if not FEWEST_PARTS <= len(parts) <= MOST_PARTS:
        raise InputError(
            f"An engagement has from {FEWEST_PARTS} to {MOST_PARTS} audits, not {len(parts)}. One "
            "audit can cover several openings."
        )
    named = list(zip(names, parts, strict=True))
    for number, part in enumerate(named, 1):
        if (earlier := named.index(part) + 1) < number:
            raise InputError(f"Audits {earlier} and {number} are the same. Give each once.")
    impacts = {part.adverse_impact for part in parts}
    return Engagement(
        verdict=min((part.verdict for part in parts), key=VERDICTS.index),
        scope="full" if all(part.scope == "full" for part in parts) else "limited",
        adverse_impact=True if True in impacts else None if None in impacts else False,
        date=max(part.date for part in parts),
        version=__version__,
        title=" ".join((title or "").split()) or listed(names, most=2),
        presentation=_common_presentation([part.presentation for part in parts]),
        names=names,
        parts=list(parts),
    )


def read_engagement(folder: Path) -> Engagement:
    path = folder / RESULTS_FILE
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(path, stored["format"], FORMAT)
        return Engagement.model_validate(stored)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. Make the engagement’s report again.") from None


def _common_presentation(each: Sequence[Presentation]) -> Presentation:
    """An auditor's name or logo must not stand over a part that they did not audit."""
    first = each[0]
    shared = {name: value for name, value in first if all(dict(p)[name] == value for p in each)}
    return Presentation.model_validate(shared | {"paper": first.paper})
