"""Applicant tables whose path effects are known, shared by the tests and the benchmarks."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from screenaudit.causal.measures import measure_paths
from screenaudit.causal.table import table_of
from screenaudit.groups import AGE_BANDS, FEMALE, MALE, RACES
from screenaudit.results.model import Limits

COLUMNS = {
    "outcome": "outcome",
    "attributes": {"sex": "sex"},
    "business": ["skill", "degree"],
    "proxies": ["area", "club"],
    "context": ["site"],
}


@dataclass(frozen=True)
class World:
    """Sex moves two qualifications and two proxies; the qualifications move the proxies too."""

    nonlinear: bool = False
    pass_fail: bool = False
    direct: float = -0.5
    proxy_weight: float = 1.0
    correlation: float = 0.4

    def _draw(self, seed, n, groups=None):
        rng = np.random.default_rng(seed)
        site = rng.integers(3, size=n)
        x = rng.random(n) < expit(0.5 * (site - 1) - 0.3)
        d, m, r = groups or (x, x, x)
        width = 1 + 0.2 * m * self.nonlinear
        skill = width * rng.normal(size=n) - 0.4 * m + 0.3 * site
        degree = rng.random(n) < expit(0.5 * skill - 0.4 * m)
        area = rng.normal(size=n) + 0.5 * r - self.correlation * skill
        club = rng.random(n) < expit(0.6 * r - self.correlation * degree)
        if self.nonlinear:
            merit = 2 * np.tanh(skill) + degree * (1 + (skill > 0.5))
            bias = -np.maximum(area, 0) * (1 + 0.5 * degree) - 0.5 * club * (area > 0)
            stated = d * (1 + 0.5 * np.sin(2 * skill))
        else:
            merit, bias, stated = 1.5 * skill + degree, -area - 0.5 * club, d
        outcome = merit + self.proxy_weight * bias + self.direct * stated + 0.5 * site
        outcome = outcome + rng.normal(size=n)
        columns = {"skill": skill, "degree": 1.0 * degree, "area": area, "club": 1.0 * club}
        return x, site, columns, 1.0 * (outcome > 1) if self.pass_fail else outcome

    def frame(self, n, seed):
        x, site, columns, outcome = self._draw(seed, n)
        labels = {"sex": np.where(x, FEMALE, MALE), "site": np.array(list("ABC"))[site]}
        return pd.DataFrame({**columns, **labels, "outcome": outcome})

    def truth(self, n=400_000):
        """The effects with qualifications first, from the counterfactuals themselves."""
        theta = {g: self._draw(0, n, g)[3].mean() for g in product((0, 1), repeat=3)}
        business = (theta[1, 1, 1] - theta[1, 0, 1] + theta[1, 1, 0] - theta[1, 0, 0]) / 2
        total, direct = theta[1, 1, 1] - theta[0, 0, 0], theta[1, 0, 0] - theta[0, 0, 0]
        return {
            "total": total,
            "direct": direct,
            "indirect": total - direct,
            "business": business,
            "redlining": total - direct - business,
            "unjustified": total - business,
        }


@dataclass(frozen=True)
class Neighbourhoods:
    """The screener marks down each ZIP code by the share of its people who are in the group."""

    zips: int

    @property
    def _shares(self):
        return np.linspace(0.3, 0.9, self.zips) ** 2

    def frame(self, n, seed):
        rng = np.random.default_rng(seed)
        area = rng.integers(self.zips, size=n)
        x = rng.random(n) < self._shares[area]
        skill = rng.normal(size=n) - 0.5 * x
        outcome = skill - 4 * self._shares[area] + rng.normal(size=n)
        columns = {"skill": skill, "area": area.astype(str), "outcome": outcome}
        unused = {"degree": 1.0, "club": 1.0, "site": "A"}
        return pd.DataFrame({"sex": np.where(x, FEMALE, MALE), **columns, **unused})

    def truth(self, n=None):
        share = self._shares.mean()
        redlining = -4 * self._shares.var() / (share * (1 - share))
        whole = dict.fromkeys(("total", "indirect"), redlining - 0.5)
        return whole | {
            "direct": 0,
            "business": -0.5,
            "redlining": redlining,
            "unjustified": redlining,
        }


def measure(frame, *, cutoff=None, lower_is_better=False, **columns):
    """The split without its checks."""
    table = table_of(frame, **COLUMNS | columns, cutoff=cutoff, lower_is_better=lower_is_better)
    return [m for one in measure_paths(table, Limits()) for m in one.measures]


def by_name(measures, scale=None, group=None):
    scale, group = scale or measures[0].scale, group or measures[0].group
    return {m.measure: m for m in measures if (m.scale, m.group) == (scale, group)}


EXPORT_COLUMNS = {
    "outcome": "score",
    "attributes": {"sex": "sex", "race": "race", "age": "age"},
    "business": ["education", "experience", "test"],
    "proxies": ["zip", "college"],
    "context": ["job"],
}


def export(n, seed, *, zips=300, zip_penalty=8.0):
    """A table like a real export: every group, blanks, and a screener that penalises some ZIPs."""
    rng = np.random.default_rng(seed)
    race = rng.choice(7, n, p=[0.58, 0.13, 0.17, 0.07, 0.008, 0.012, 0.03])
    female, older = rng.random(n) < 0.5, rng.random(n) < 0.4
    education = rng.binomial(5, 0.55 - 0.08 * np.isin(race, (1, 2)))
    experience = rng.gamma(3, 2.5 + 1.2 * older - 0.2 * female).round()
    test = rng.normal(50 + 2 * education, 10)
    penalised = rng.random(n) < np.where(race == 1, 0.6, 0.2)
    zip_code = 10_000 + 2 * rng.integers(zips // 2, size=n) + penalised
    job = rng.integers(6, size=n)
    score = 3 * education + 4 * np.sqrt(experience) + 0.3 * test - zip_penalty * penalised + job
    return pd.DataFrame(
        {
            "score": score + rng.normal(0, 4, n),
            "sex": np.where(rng.random(n) < 0.03, None, np.where(female, FEMALE, MALE)),
            "race": np.where(rng.random(n) < 0.05, None, np.array(RACES)[race]),
            "age": np.array(AGE_BANDS)[1 * older],
            "education": np.char.add("level ", education.astype(str)),
            "experience": experience,
            "test": test,
            "zip": zip_code.astype(str),
            "college": np.where(rng.random(n) < 0.1, None, rng.integers(12, size=n).astype(str)),
            "job": np.char.add("job ", job.astype(str)),
        }
    )
