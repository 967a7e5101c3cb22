import csv
import subprocess
import sys

import pytest
from click.testing import CliRunner

from screenaudit import groups
from screenaudit.cli import main
from screenaudit.exports.labels import meaning_of
from screenaudit.results.files import read_results
from tests.exports.exports import one, people, write

COUNTED = ("--count", "applicants", "--selected", "selected")


def invoke(folder, path, *flags):
    arguments = ["records", str(path), *flags, "--no-pdf", "--out", str(folder / "out")]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def run(folder, path, *flags):
    ran = invoke(folder, path, *flags)
    assert ran.exit_code == 0, ran.output
    return read_results(folder / "out")


def published(shared, name):
    with (shared / "cases" / name).open() as file:
        return list(csv.DictReader(file))


def group_of(row):
    return " ".join(meaning_of(field, row[field]) for field in ("race", "sex") if row[field])


def assert_as_published(results, rows):
    for row in rows:
        for name in ("rate", "ratio"):
            if figure := row[f"published_{name}"]:
                places = len(figure.partition(".")[2])
                assert f"{one(results, name, group_of(row)).value:.{places}f}" == figure, row


def new_york_table(shared, example, table):
    rows = published(shared, f"regulatory/dcwp_{example}_example.csv")
    return [row for row in rows if row["table"] == table]


# The published tables contradict each other, so each is audited from its own counts.
@pytest.mark.parametrize("table", ["sex", "race", "intersectional"])
def test_new_york_selection_example(shared, tmp_path, table):
    rows = new_york_table(shared, "selection", table)
    path = write(tmp_path, ",".join(rows[0]), [row.values() for row in rows])
    results = run(tmp_path, path, *COUNTED, "--keep-small")
    assert_as_published(results, rows)
    if table == "race":
        details = one(results, "ratio", groups.BLACK).details
        assert (round(details["z"], 3), round(details["fisher_p"], 4)) == (-2.623, 0.0094)
    if table == "intersectional":
        (below,) = (m for m in results.measures if m.n < 30 and m.details.get("below_four_fifths"))
        assert (below.selected, below.n, round(below.details["fisher_p"], 3)) == (7, 17, 0.461)
        excluded = run(tmp_path, path, *COUNTED).recorded.exclusions
        assert {e.group for e in excluded} == {
            groups.AMERICAN_INDIAN,
            f"{groups.AMERICAN_INDIAN} Male",
            f"{groups.AMERICAN_INDIAN} Female",
            f"{groups.PACIFIC_ISLANDER} Female",
        }


def test_new_york_scoring_example(shared, tmp_path):
    rows = [
        (row["sex"], row["race"], 80 + place if place < int(row["selected"]) else 50 - place)
        for row in new_york_table(shared, "scoring", "intersectional")
        for place in range(int(row["applicants"]))
    ]
    results = run(tmp_path, write(tmp_path, "sex,race,fit", rows), "--score", "fit")
    assert_as_published(results, published(shared, "regulatory/dcwp_scoring_example.csv"))
    assert (results.recorded.selected, results.recorded.people) == (84, 168)


def test_eeoc_rates_flag_only_american_indians(shared, tmp_path):
    rows = published(shared, "regulatory/eeoc_rates_only_example.csv")
    counts = [(row["race"], 1000, round(float(row["published_rate"]) * 1000)) for row in rows]
    results = run(tmp_path, write(tmp_path, "race,applicants,selected", counts), *COUNTED)
    assert_as_published(results, rows)
    below = [m.group for m in results.measures if m.details.get("below_four_fifths")]
    flagged = [m.group for m in results.measures if m.verdict == "flagged"]
    assert below == flagged == [groups.AMERICAN_INDIAN]


def test_eeoc_two_groups(shared, tmp_path):
    name = "regulatory/eeoc_two_group_example.csv"
    results = run(tmp_path, shared / "cases" / name, *COUNTED)
    assert_as_published(results, published(shared, name))
    ratio = one(results, "ratio", groups.BLACK)
    assert (ratio.value, ratio.details["shortfall"]) == (0.5, 8)
    assert (round(ratio.details["z"], 4), round(ratio.details["fisher_p"], 5)) == (-3.0984, 0.00341)


@pytest.mark.parametrize(
    ("period", "figures"),
    [(0, "688.17 11.993 -29.115 4.18e-145"), (1, "174.02 6.031 -12.274 8.03e-28")],
)
def test_castaneda(shared, tmp_path, period, figures):
    row = published(shared, "regulatory/castaneda_binomial.csv")[period]
    others = int(row["summoned"]) - int(row["group_count"])
    rows = [("Hispanic", "Yes", row["group_count"]), ("White", "Yes", others)]
    path = write(tmp_path, "race,selected,count", rows)
    results = run(tmp_path, path, "--population", f"Hispanic={row['population_share']}")
    found = one(results, "representation", groups.HISPANIC)
    assert "{expected:.2f} {sd:.3f} {z:.3f} {lower_tail:.2e}".format(**found.details) == figures
    assert found.verdict == "flagged"


def test_ricci(shared, tmp_path):
    path = shared / "cases/regulatory/ricci_pass_counts.csv"
    results = run(tmp_path, path, *COUNTED, "--by", "stratum")
    for job, group, figures in [
        ("Captain", groups.BLACK, "0.5859 -1.3200 0.23787"),
        ("Captain", groups.HISPANIC, "0.5859 -1.3200 0.23787"),
        ("Lieutenant", groups.BLACK, "0.5432 -1.9283 0.09708"),
        ("Lieutenant", groups.HISPANIC, "0.3440 -2.5452 0.01593"),
    ]:
        found = one(results, "ratio", group, job)
        assert "{:.4f} {z:.4f} {fisher_p:.5f}".format(found.value, **found.details) == figures


def test_berkeley(shared, tmp_path):
    path = shared / "cases/regulatory/berkeley_stratified.csv"
    results = run(tmp_path, path, *COUNTED, "--by", "stratum")
    details = one(results, "adjusted_ratio", "Female").details
    tests = "{mantel_haenszel:.4f} {mantel_haenszel_p:.4f} {breslow_day:.4f} {breslow_day_p:.5f}"
    assert tests.format(**details) == "1.4269 0.2323 18.8255 0.00207"
    assert details["breslow_day_df"] == 5
    men_to_women = [round(1 / details[name], 7) for name in ("odds_ratio", "odds_high", "odds_low")]
    assert men_to_women == [0.9046968, 0.7719074, 1.0603298]
    assert details["pooling"] == "reverses"
    assert [finding.title for finding in results.findings[:2]] == [
        'Adverse impact on men in "A"',
        "The pooled gap for women comes from the mix of jobs",
    ]


def test_bloomberg_rankings(shared, tmp_path):
    flags = ("--rank", "rank", "--list", "list_id", "--position", "position", "--by", "job")
    results = run(tmp_path, shared / "cases/gpt-rankings/rankings.csv.gz", *flags)
    rows = published(shared, "gpt-rankings/published.csv")
    assert len(rows) == 32
    for row in rows:
        rate, ratio = (one(results, m, group_of(row), row["job"]) for m in ("rate", "ratio"))
        assert rate.selected == int(row["ranked_first"])
        assert rate.value == pytest.approx(float(row["selection_rate"]), abs=1e-12)
        assert ratio.value == pytest.approx(float(row["impact_ratio"]), abs=1e-12)
    assert round(one(results, "first_rate", "1").value, 3) == 0.561


@pytest.fixture
def export(tmp_path):
    rows = people("=1+1", "M", selected=5, of=10) + people("<b>x</b>", "F", selected=4, of=10)
    return write(tmp_path, "job,sex,hired", rows)


def test_statements_are_recorded_and_cells_stay_text(tmp_path, export):
    flags = ("--by", "job", "--auditor", "Firm", "--distribution-date", "2025-03-01")
    recorded = run(tmp_path, export, *flags).recorded
    assert not recorded.self_assessment
    assert str(recorded.statements.distribution_date) == "2025-03-01"
    assert ",'=1+1," in (tmp_path / "out/measures.csv").read_text()
    assert "<b>x</b>" not in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--selected hired --score hired", "one outcome"),
        ("--rank hired", "--list"),
        ("--cutoff 5", "--score"),
        ("--score hired --cutoff nan", "--cutoff"),
        ("--map Yes=no", "FIELD:LABEL=MEANING"),
        ("--population Female=47", "between 0 and 1"),
        ("--population Martian=0.1", "not a category"),
        ("--rank hired --list job --business x", "one by one"),
        ("--business sex", "already the sex column"),
    ],
)
def test_bad_usage(tmp_path, export, flags, message):
    ran = invoke(tmp_path, export, *flags.split())
    assert (ran.exit_code, message in ran.output) == (2, True), ran.output
    assert not (tmp_path / "out").exists()


def test_the_folder_of_a_screener_audit_is_left_alone(tmp_path, export):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/evidence.sqlite").touch()
    assert invoke(tmp_path, export).exit_code == 2
    assert not (tmp_path / "out/results.json").exists()


def test_a_plain_audit_loads_neither_the_causal_libraries_nor_those_for_pdfs(export):
    code = (
        "import sys, pathlib; from screenaudit.records.audit import audit_records;"
        "audit_records(pathlib.Path(sys.argv[1]));"
        "print(*{'dowhy', 'econml', 'sklearn', 'weasyprint'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code, export]).strip() == b""
