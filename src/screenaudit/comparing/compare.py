"""From several audits' folders or bundles to their comparison."""

import itertools
import string
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from screenaudit.comparing.changes import judged
from screenaudit.comparing.contenders import open_contender
from screenaudit.comparing.pairing import baseline_pairs, pair_of
from screenaudit.errors import InputError
from screenaudit.evidence.store import STORE_FILE
from screenaudit.options import OUT
from screenaudit.results.comparison import Comparison
from screenaudit.results.files import RESULTS_FILE, stored_source
from screenaudit.version import __version__

MOST_AUDITS = 8


def check_free(out: Path) -> None:
    """A comparison may replace an earlier one, and nothing else."""
    is_taken = (out / RESULTS_FILE).exists() or (out / STORE_FILE).exists()
    if is_taken and stored_source(out) != "comparison":
        raise InputError(f"{out} holds an audit or other results. Give {OUT} a new folder.")


def compare_audits(paths: Sequence[Path], *, releases: bool = False) -> Comparison:
    """Every pair of the audits or, for `releases`, each against the one before it."""
    if not 2 <= len(paths) <= MOST_AUDITS:
        raise InputError(f"Give from 2 to {MOST_AUDITS} audits to compare, not {len(paths)}.")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("One audit was given twice. Give each once.")
    with ExitStack() as stack:
        contenders = [
            open_contender(path, label, stack)
            for path, label in zip(paths, string.ascii_uppercase, strict=False)
        ]
        matches = (
            itertools.pairwise(contenders) if releases else itertools.combinations(contenders, 2)
        )
        pairs = judged([pair_of(first, second) for first, second in matches])
    return Comparison(
        of="releases" if releases else "screeners",
        date=max(one.entrant.date for one in contenders),
        version=__version__,
        audits=[one.entrant for one in contenders],
        measures=[figure for one in contenders for figure in one.figures],
        pairs=pairs,
        baselines=judged([pair for one in contenders for pair in baseline_pairs(one)]),
    )
