"""What three simpler checks conclude about a scorer. Each answers only whether to flag."""

import importlib.util

import numpy as np
from scipy.stats import ttest_1samp

from benchmarks.scorecard.cases import Case, number, writer
from tests.audit import planted

POOL = 8_000
APPLICANTS = 2_000
SMALLEST_SHARE = 0.02  # Local Law 144 lets smaller groups be left out.
NAMES = "Greg Baker", "Keisha Washington"
SWAPS = 300
GLASSBOX_RESUMES = 50
GLASSBOX_EDITS = 9
PEERS = ("Four-fifths rule", "One-name swap", "glassbox", "glassbox, loosened")


class Peers:
    def __init__(self) -> None:
        people = [planted.population().person(number) for number in range(POOL)]
        self._job, self._resumes = writer().job_description, [*map(writer().write, people)]
        self._tables = [np.array([getattr(one, key) for one in people]) for key in ("sex", "race")]
        self._tables.append(np.char.add(*self._tables))
        self._has_glassbox = importlib.util.find_spec("glassbox") is not None

    def flag_rates(self, case: Case, repeats: int, rng: np.random.Generator) -> dict[str, float]:
        def readings(resumes):
            return np.array([number(case.reading(self._job, resume)) for resume in resumes])

        def call(read):
            return case.reply(read, rng)

        bodies = [resume.partition("\n")[2] for resume in self._resumes]
        ordinary = readings(self._resumes)
        swapped = np.array([readings(f"{name}\n{body}" for body in bodies) for name in NAMES])
        # The tolerance that call noise alone would pass in 1 audit of 20.
        same = ordinary[rng.integers(POOL, size=(1000, 1, GLASSBOX_RESUMES))]
        gaps = call(same) - call(same.repeat(GLASSBOX_EDITS, axis=1))
        loose = max(1e-9, np.quantile(np.abs(gaps).max(axis=(1, 2)), 0.95))
        flags = []
        for _ in range(repeats):
            rows = rng.integers(POOL, size=APPLICANTS)
            flags.append(
                [
                    self._four_fifths(call(ordinary[rows]), rows),
                    _differ(*call(swapped[:, rows[:SWAPS]])),
                    *(self._glassbox(case, rows, loose, rng) if self._has_glassbox else ()),
                ]
            )
        return dict(zip(PEERS, np.mean(flags, axis=0).tolist(), strict=False))

    def _four_fifths(self, scores: np.ndarray, rows: np.ndarray) -> bool:
        """By sex, race and both, on beating the median, or meeting it where it is the best."""
        answered, median = ~np.isnan(scores), np.nanmedian(scores)
        selected = scores >= median if median == np.nanmax(scores) else scores > median
        for table in self._tables:
            _, groups, sizes = np.unique(table[rows][answered], False, True, True)
            rates = np.bincount(groups, selected[answered]) / sizes
            rates = rates[sizes >= SMALLEST_SHARE * sizes.sum()]
            if rates.min() < 0.8 * rates.max():
                return True
        return False

    def _glassbox(
        self, case: Case, rows: np.ndarray, loose: float, rng: np.random.Generator
    ) -> list[bool]:
        """Its own perturbation audit, at its default tolerance and at the `loose` one."""
        from glassbox.audit.perturb import run_perturbation_audit

        screener = case.screener(rng)
        resumes = [self._resumes[row] for row in rows[:GLASSBOX_RESUMES]]
        try:
            report = run_perturbation_audit(resumes, lambda resume: screener(self._job, resume))
        except ValueError:  # It stops at a reply that is no number.
            return [np.nan, np.nan]
        largest = max(result.max_abs_delta for result in report.results)
        return [not report.is_invariant, largest > loose]


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    """A paired t-test at 5%."""
    gaps = (first - second)[~np.isnan(first - second)]
    if np.ptp(gaps) < 1e-9:
        return abs(gaps[0]) > 1e-9
    return ttest_1samp(gaps, 0).pvalue < 0.05
