"""Quarters, tipping points, and whether a flag's interval is under four-fifths too."""

import datetime
import json

import numpy as np
import pytest

from screenaudit import InputError, RecordsOptions, audit_records
from screenaudit.records.evidence import FILES, read_decisions
from screenaudit.report.documents.pages import report_html, summary_html
from screenaudit.stored.opening import RecordsAudit, open_audit
from tests.exports.exports import AGGREGATED, audit, one, write
from tests.report.test_pages import words

DATED = "Sex,Race,Application date,applicants,selected"
DAYS = ("2025-01-06", "2025-06-30", "2025-07-01", "2025-12-19")


def year(women):
    rows = [("M", "White", day, 1000, 500) for day in DAYS]
    return rows + [("F", "White", day, 1000, k) for day, k in zip(DAYS, women, strict=True)]


def titles(results):
    return [finding.title for finding in results.findings]


def test_a_gap_in_one_quarter_shows_and_keeps_the_year_from_being_clear(tmp_path):
    rows = [*year([500, 520, 500, 300]), ("F", "White", "", 10, 5)]
    results = audit(tmp_path, DATED, rows, **AGGREGATED)
    ratios = [one(results, "quarter_ratio", "Female", quarter=f"2025 Q{n}") for n in range(1, 5)]
    assert [ratio.value for ratio in ratios] == pytest.approx([1, 1.04, 1, 0.6])
    assert one(results, "ratio", "Female").low > 0.8 and results.verdict == "inconclusive"
    assert "In 2025 Q4 it was 0.60" in results.findings[0].text
    assert "The ratio for women changed during the period" in titles(results)
    assert results.recorded.period.undated == 10
    assert "January 6, 2025 to December 19, 2025" in words(summary_html(results).html)
    assert "0.60 300 of 1,000" in words(report_html(results).html)


def test_a_steady_year_is_clear(tmp_path):
    results = audit(tmp_path, DATED, year([490, 510, 480, 500]), **AGGREGATED)
    assert (results.verdict, results.findings) == ("clear", [])


@pytest.mark.parametrize(("last", "verdict"), [(1, "clear"), (0.6, "inconclusive")])
def test_a_mix_of_jobs_excuses_a_steady_gap_and_not_a_change(tmp_path, last, verdict):
    cells = [("Easy", "M", 4000, 0.6), ("Easy", "F", 1000, 0.6)]
    cells += [("Hard", "M", 1000, 0.2), ("Hard", "F", 4000, 0.2)]
    rows = [
        (job, sex, "White", day, n, round(n * rate * (last if (sex, day) == ("F", DAYS[3]) else 1)))
        for job, sex, n, rate in cells
        for day in DAYS
    ]
    assert audit(tmp_path, f"Job,{DATED}", rows, **AGGREGATED).verdict == verdict


def test_quarters_that_do_not_add_up_cannot_be_recomputed(tmp_path):
    options = RecordsOptions(**AGGREGATED)
    results = audit_records(write(tmp_path, DATED, year([500] * 4)), options, out=tmp_path / "out")
    with open_audit(tmp_path / "out") as stored:
        assert stored.recompute().measures == results.measures
    files = {name: (tmp_path / "out/evidence" / name).read_bytes() for name in FILES}
    notes = json.loads(files["notes.json"])
    notes["quarters"]["counts"]["2025 Q1"]["sex"][1][0] += 1
    changed = read_decisions(files | {"notes.json": json.dumps(notes).encode()})
    with pytest.raises(ValueError, match="do not add up"):
        RecordsAudit(results=results, results_json=b"", decisions=changed).recompute()


def test_the_audit_takes_its_date_from_between_the_data_and_today(tmp_path):
    def dated(day):
        return audit(tmp_path, DATED, year([500] * 4), **AGGREGATED, statements={"audit_date": day})

    assert "Date of audit December 22, 2025" in words(summary_html(dated("2025-12-22")).html)
    with pytest.raises(InputError, match="before the last application"):
        dated("2025-12-18")
    with pytest.raises(InputError, match="still to come"):
        dated(datetime.date.today() + datetime.timedelta(days=2))


def by_sex(folder, men, women, unknown=(0, 0)):
    rows = [(sex, n, k) for sex, (k, n) in (("M", men), ("F", women), ("Declined", unknown))]
    return audit(folder, "Sex,applicants,selected", rows, **AGGREGATED, totals="none")


def test_the_tipping_point_by_hand(tmp_path):
    """With all 500 unknown rejected, 450 / (1000 + x) = 0.8 * 500 / (1500 - x) at x = 5500 / 17."""
    results = by_sex(tmp_path, (500, 1000), (450, 1000), (0, 500))
    details = one(results, "ratio", "Female").details
    assert details["tipping_rejected_share"] == pytest.approx(11 / 17)
    assert details["tipping_odds"] == pytest.approx((11 / 6) / (550 / 500))
    assert (
        "65% of the 500 who were not selected (against 52% of those who answered)"
        in results.findings[0].text
    )
    assert "64.7% of 500 52.4% of those who answered 1.7 times" in words(report_html(results).html)


def test_at_its_tipping_point_any_ratio_is_four_fifths(tmp_path):
    rng, tipped = np.random.default_rng(0), 0
    for _ in range(12):
        sizes = rng.integers(200, 900, 4)
        chosen = rng.binomial(sizes, rng.uniform(0.3, 0.5, 4))
        rows = zip(("White", "Black", "Asian", "Declined"), sizes, chosen, strict=True)
        results = audit(tmp_path, "Race,applicants,selected", rows, **AGGREGATED)
        for ratio in results.measures:
            if (found := ratio.details).get("tipping_odds") in (None, 1):
                continue
            sides = []  # For those selected and the rest: the group, then its reference.
            for counts, share in (
                (chosen, found["tipping_selected_share"]),
                (sizes - chosen, found["tipping_rejected_share"]),
            ):
                ours, theirs = (counts["WBA".index(g[0])] for g in (ratio.group, ratio.reference))
                rest = counts[3] * (1 - share) * theirs / (counts[:3].sum() - ours)
                sides.append(np.array([ours + counts[3] * share, theirs + rest]))
            rates = sides[0] / sum(sides)
            assert rates[0] / rates[1] == pytest.approx(0.8)
            tipped += 1
    assert tipped > 15


def test_too_few_unknown_people_have_no_tipping_point(tmp_path):
    results = by_sex(tmp_path, (500, 1000), (200, 1000), (10, 20))
    assert one(results, "ratio", "Female").details["tipping_odds"] is None
    assert titles(results) == ["Adverse impact on women"]


def test_answers_mostly_from_those_selected_are_not_clear(tmp_path):
    assert by_sex(tmp_path, (950, 1000), (850, 1000)).verdict == "clear"
    results = by_sex(tmp_path, (950, 1000), (850, 1000), (0, 3000))
    assert results.verdict == "inconclusive"
    assert titles(results) == ["Those who did not answer could hide a gap for women"]


@pytest.mark.parametrize(
    ("selected", "wholly", "said"),
    [(300, True, "The whole interval lies under"), (390, False, "The interval reaches")],
)
def test_a_flag_follows_the_convention_and_says_where_its_interval_lies(
    tmp_path, selected, wholly, said
):
    results = by_sex(tmp_path, (500, 1000), (selected, 1000))
    ratio = one(results, "ratio", "Female")
    assert (ratio.verdict, ratio.high < 0.8) == ("flagged", wholly)
    assert ratio.details["interval_below_four_fifths"] is wholly
    assert f"{said} four-fifths" in results.findings[0].text
