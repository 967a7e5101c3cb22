"""What a search works from, and what it hands on to be confirmed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from screenaudit.audit.explain.allowance import Allowance
from screenaudit.audit.explain.causes.pairs import Field, Pair
from screenaudit.audit.explain.measures import Form
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.trials import Trial

# The search picks its people by their stored replies. Asking anew keeps the noise that got them
# picked out of what it measures.
ANEW = 1


@dataclass(frozen=True, kw_only=True)
class Suspect:
    form: Form
    field: Field
    name: str
    control: str  # What it is compared with.
    way: int  # Which way it should move the score. It is confirmed in that direction only.
    # For a fresh person and their number, the resume without it and the one with it.
    edit: Callable[[Pair, int], tuple[Trial, Trial]]
    undo: Callable[[str], str]  # A value of the field, less the suspect.
    inside: str = ""


@dataclass(frozen=True, kw_only=True)
class Search:
    """One field of one gap."""

    field: Field
    pairs: Sequence[Pair]  # The audit's own people.
    gaps: Values  # Theirs, from the stored replies.
    way: int
    allowance: Allowance
    calls: float

    @cached_property
    def hosts(self) -> list[Pair]:
        """Those whose scores moved most come first, since no gate can be hiding their scores."""
        order = np.argsort(-self.way * self.gaps, kind="stable")
        return [self.pairs[i] for i in order if self.pairs[i].values(self.field, 0)]


def means(rows: Values) -> Values:
    """Of each column. One with no reply at all is NaN."""
    counts = (~np.isnan(rows)).sum(axis=0)
    return np.where(counts, np.nansum(rows, axis=0) / np.maximum(counts, 1), np.nan)


def sureness(gaps: Values) -> float:
    """The mean over its standard error, or 0 where that cannot be told."""
    gaps = gaps[~np.isnan(gaps)]
    if gaps.size < 2 or not gaps.any():
        return 0.0
    error = max(gaps.std(ddof=1) / np.sqrt(gaps.size), 1e-9 * np.abs(gaps).max())
    return float(gaps.mean() / error)
