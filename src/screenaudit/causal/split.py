"""The causal split of recorded outcomes.

Probe "paths", for each group against its reference and each scale ("score" and "pass", or only
"pass" for a 0/1 outcome): `total`, `direct` (unexplained by the supplied columns), `indirect`,
`business`, `redlining` and `unjustified`, with qualifications counted first. A measure that cannot
be estimated has no value and a `reason`.

Probe "checks", never judged, on the first scale: a second estimate of every total, and attempts to
overturn the comparisons with the largest unjustified effects.

Probe "affected", never judged: each significant total within a subgroup that was chosen on one
half of the people and measured on the other.

kinds.py declares them all, with their details.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from screenaudit.causal.checks import checked
from screenaudit.causal.measures import gappy_columns, measure_paths, quoted, thin_columns
from screenaudit.causal.table import MOST_IN_GROUP, SplitTable, table_of
from screenaudit.estimators.observational.nuisances import FOLDS
from screenaudit.estimators.observational.paths import CLIP
from screenaudit.estimators.observational.sample import SEED
from screenaudit.groups import BY_KEY
from screenaudit.results.model import Limits, Measure

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, slots=True)
class Split:
    measures: list[Measure]  # Not yet judged.
    method_notes: list[str]
    warnings: list[str]


def split_effects(
    frame: "pd.DataFrame",
    *,
    outcome: str,
    attributes: Mapping[str, str],
    business: Sequence[str],
    proxies: Sequence[str],
    context: Sequence[str],
    limits: Limits,
    cutoff: float | None = None,
    lower_is_better: bool = False,
    job: str | None = None,
) -> Split:
    """Split each group's gap in `outcome` into its paths.

    `attributes` maps each attribute's key to its column of group labels. Numeric columns are
    read as quantities and all others as categories, so give ZIP codes as text. `job` is the context
    column, if any, within which the spread of scores is measured.
    """
    table = table_of(
        frame,
        outcome=outcome,
        attributes=attributes,
        business=business,
        proxies=proxies,
        context=context,
        cutoff=cutoff,
        lower_is_better=lower_is_better,
        job=job,
    )
    measures = checked(table.sample, measure_paths(table, limits))
    notes = _method_notes(table, len(frame))
    if len(table.outcomes) > 1 and cutoff is None:
        notes.append(
            "No cutoff was given, so in the split passing means being in about the best quarter "
            "of scores, where a gap among the strongest applicants shows. The scoring-rate tables "
            "use the median instead."
        )
    if len(table.outcomes) > 1 and job is not None:
        notes.append("In the split, a standard deviation is that of scores within the same job.")
    return Split(measures, notes, _warnings(table))


def _method_notes(table: SplitTable, rows: int) -> list[str]:
    notes = [
        f"The causal split uses doubly robust scores, cross-fitted over {FOLDS} folds (DML-UCA), "
        f"with propensities clipped at {CLIP} after balancing the two groups' sizes. The context "
        "columns and the other protected attributes are held fixed, so its total can differ from "
        "the raw gap. Each row is taken to be a different person.",
        "In recorded data the direct effect is whatever is unexplained by the supplied columns. "
        "A qualification that the screener saw and the file lacks is counted there.",
    ]
    if table.sample.business and table.sample.proxies:
        notes.append(
            "Where qualifications and proxies go together, the part they share is credited to "
            "qualifications. The other order is shown too, and a measure is clear only if both are."
        )
    if rows > table.rows_with_outcome:
        notes.append(
            f"The split leaves out {rows - table.rows_with_outcome:,} rows with no outcome."
        )
    if table.subsampled:
        notes.append(
            f"For the split, a random {MOST_IN_GROUP:,} rows (seed {SEED}) stand for each of these "
            f"groups: {', '.join(table.subsampled)}. Smaller groups are used whole."
        )
    usual = [known.reference for known in BY_KEY.values()]
    for attribute, reference in dict.fromkeys(
        (c.attribute, c.reference) for c in table.comparisons
    ):
        if reference not in usual:
            notes.append(
                f"The split compares {attribute} groups with the largest, {reference}, as the "
                "usual reference group has too few people."
            )
    return notes


def _warnings(table: SplitTable) -> list[str]:
    if not table.comparisons:
        return ["The causal split found no two groups with known outcomes to compare."]
    warnings = []
    if gappy := gappy_columns(table.sample.features):
        warnings.append(
            f"Too many rows are blank under {quoted(gappy)} for the causal split to rely on. "
            "Where the screener saw nothing there, write 0 or “none”. Leave out any column that "
            "was filled in after the decision."
        )
    if thin := thin_columns(table.sample.features):
        warnings.append(
            f"Many values of {quoted(thin)} are too rare for the causal split to learn from. "
            "Group them more coarsely, such as by the first three digits of a ZIP code, or give "
            "a number that describes each."
        )
    return warnings
