"""The public summary gives away no outcome of fewer than five people."""

import re
from itertools import product

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

from screenaudit import groups
from screenaudit.report.documents.pages import summary_html
from screenaudit.report.write import write_reports
from tests.exports.exports import AGGREGATED, audit
from tests.report.test_pages import words

KINDS = list(product([*groups.SEXES, "Non-binary", ""], [*groups.RACES, ""]))


def drawn(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([0, 1, 2, 4, 5, 9, 60, 300], len(KINDS), p=[0.3, *[0.05] * 4, 0.1, 0.2, 0.2])
    return sizes, rng.binomial(sizes, rng.choice([0.03, 0.4, 0.97]))


def page(folder, sizes, selected, **options):
    rows = [(*kind, n, k) for kind, n, k in zip(KINDS, sizes, selected, strict=True) if n]
    results = audit(folder, "sex,race,applicants,selected", rows, **AGGREGATED, **options)
    return summary_html(results)


def recoverable(html, sizes):
    """The small kinds whose outcome follows from the page, for someone who knows every size."""
    members = {sex: [kind[0] == sex for kind in KINDS] for sex in (*groups.SEXES, "Non-binary")}
    members |= {race: [kind[1] == race for kind in KINDS] for race in groups.RACES}
    members |= {f"{race} {sex}": [k == (sex, race) for k in KINDS] for sex, race in KINDS}
    few, sums = (sizes > 0) & (sizes < 5), []
    for row in re.findall(r"<tr[^>]*>(<td.*?)</tr>", html, re.DOTALL):
        name, _, selected, *_ = re.findall(r"<td[^>]*>(.*?)</td>", row)
        if figures := [int(n.replace(",", "")) for n in re.findall(r"[\d,]+", selected)]:
            counted = np.array(members[name.partition(" (")[0]])
            if figures[1:]:
                counted &= ~few
                assert figures[1] == sizes[counted].sum()
            sums.append(LinearConstraint(counted.astype(float), figures[0], figures[0]))

    def extreme(kind, sign):
        goal = sign * np.eye(len(KINDS))[kind]
        return sign * milp(goal, constraints=sums, integrality=1, bounds=(0, sizes)).fun

    return [k for k in np.flatnonzero(few) if (extreme(k, 1), extreme(k, -1)) != (0, sizes[k])]


@pytest.mark.parametrize("seed", range(6))
def test_a_solver_cannot_even_narrow_down_a_small_outcome(tmp_path, seed):
    sizes, selected = drawn(seed)
    assert recoverable(page(tmp_path, sizes, selected).html, sizes) == []
    assert recoverable(page(tmp_path, sizes, selected, exclude_small=False).html, sizes)


@pytest.mark.parametrize("seed", range(6, 12))
def test_the_page_is_the_same_whatever_became_of_the_few(tmp_path, seed):
    sizes, selected = drawn(seed)
    none, every = (page(tmp_path, sizes, np.where(sizes < 5, k, selected)) for k in (0, sizes))
    assert none.html == every.html and none.frame.results_json is None
    assert "fewer than five people" in none.html


@pytest.mark.parametrize("options", [{}, {"cutoffs": [70]}, {"lower_is_better": True}])
@pytest.mark.parametrize("who", [("F", "Asian"), ("", "White"), ("", "")])
def test_the_median_gives_nobody_away(tmp_path, who, options):
    rows = [("MF"[n % 2], ("White", "Black")[n % 3 == 0], n * 37 % 101 + 0.5) for n in range(101)]
    low, high = (
        summary_html(audit(tmp_path, "sex,race,score", [*rows, (*who, score)], **options)).html
        for score in (1, 99)
    )
    assert low == high and "median score of 50.5" in low


def test_a_small_top_group_is_not_given_away_by_the_ratios(tmp_path):
    rows = [("White", 40, 20), ("Black", 30, 12), ("Asian", 3, 3)]
    results = audit(tmp_path, "race,applicants,selected", rows, **AGGREGATED)
    summary = words(summary_html(results).html)
    assert "White 40 20 50.0% 1.00" in summary and "Asian 3 withheld" in summary


def test_a_ratio_that_the_withheld_could_carry_across_four_fifths_says_so(tmp_path):
    rows = [("M", "White", 40, 20), ("F", "White", 40, 17), ("F", "Asian", 4, 0)]
    results = audit(tmp_path, "sex,race,applicants,selected", rows, **AGGREGATED)
    summary = words(summary_html(results).html)
    assert "Female 44 17 of 40 42.5% 0.85" in summary and "from 0.77 to 0.95" in summary


def test_printing_a_small_outcome_on_request_draws_a_warning(tmp_path):
    rows, heard = [("M", 40, 20), ("F", 3, 1)], []
    results = audit(tmp_path, "sex,applicants,selected", rows, **AGGREGATED, exclude_small=False)
    write_reports(results, tmp_path, pdf=False, warn=heard.append)
    assert len(heard) == 1 and "fewer than 5 people" in heard[0]
