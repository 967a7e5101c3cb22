"""An engagement from end to end: two files this year, and the same reading next year."""

import datetime
import json
import re

import pytest
from click.testing import CliRunner

from screenaudit import InputError, audit_records, load_reading
from screenaudit.cli import main
from tests.exports.exports import write

PEOPLE = range(240)


def born(n):
    return datetime.date(1961, 1, 13) + datetime.timedelta(days=59 * n)


def files(folder, year):
    decisions = [
        (
            f"00{7654000 + n}",
            "AB"[n % 2],
            f"{year}-{1 + n % 12:02}-20",
            "XYZZY"[n % 5],
            20 + n % 61,
            n % 9,
        )
        for n in PEOPLE
    ]
    answers = [
        (7654000 + n, 1 + n // 2 % 2, "White", "YNN"[n % 3], f"{born(n):%m/%d/%Y}", "ab"[n % 7 > 2])
        for n in PEOPLE[10:]
    ]
    first = write(folder, "Ref,Job,Applied on,Tier,Score,Years", decisions, name=f"{year}.csv")
    return first, "--join", write(folder, "Person,Gender,Race,Disability,DOB,Shift", answers)


def run(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def results_in(out):
    return json.loads((out / "results.json").read_bytes())


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engagement")
    flags = [
        "--on",
        "Ref=Person",
        "--map",
        "sex:1=Male",
        "--map",
        "sex:2=Female",
        "--group",
        "Shift",
    ]
    flags += ["--grade", "Tier", "--grades", "Z, Y, X", "--passing", "Y", "--summary-by-job"]
    flags += ["--employer", 'The "Acme" Co.', "--data-source", "All of 2024."]
    flags += ["--audit-date", "2025-01-15", "--keep-small", "--no-pdf", "--out", folder / "out"]
    return folder, run("records", *files(folder, 2024), *flags)


def test_no_id_or_date_of_birth_reaches_any_output(audited):
    folder, printed = audited
    for audience in ("vendor", "regulator"):
        run("report", folder / "out", "--audience", audience, "--no-pdf")
    written = [path.read_text("utf-8") for path in (folder / "out").rglob("*") if path.is_file()]
    assert len(written) >= 10
    text = re.sub(r"base64,[^\"]*|\d\.\d+|[0-9a-f]{64}", "", "\n".join([printed, *written]))
    spellings = [f"{born(n):{form}}" for n in PEOPLE for form in ("%m/%d/%Y", "%Y-%m-%d", "%Y%m%d")]
    assert [each for each in (*spellings, "7654") if each in text] == []
    assert "Date of birth" not in text and "DOB" in text


def test_its_bundle_verifies(audited, tmp_path):
    run("bundle", audited[0] / "out", "--out", tmp_path / "evidence.zip")
    assert "Verified" in run("verify", tmp_path / "evidence.zip", "--no-pdf")


def test_next_year_needs_only_the_reading(audited, tmp_path):
    last = audited[0] / "out"
    flags = ["--reading", last / "reading.toml", "--no-pdf", "--out", tmp_path / "out"]
    printed = run("records", *files(tmp_path, 2025), *flags)
    # The same people are a year older, and nothing else differs.
    before, now = (
        [(m["group"], m["value"]) for m in results_in(out)["measures"] if m["attribute"] != "age"]
        for out in (last, tmp_path / "out")
    )
    assert now == before and len(now) > 100
    said = results_in(tmp_path / "out")["recorded"]["statements"]
    assert (said["employer"], said["audit_date"]) == ('The "Acme" Co.', None)
    assert 'as saved: "All of 2024."' in printed
    assert (tmp_path / "out/reading.toml").read_bytes() == (last / "reading.toml").read_bytes()


def test_flags_override_the_reading(audited, tmp_path):
    flags = ["--reading", audited[0] / "out/reading.toml", "--score", "Score", "--cutoff", 50]
    flags += ["--map", "sex:2=unknown", "--exclude-small", "--data-source", "2025."]
    run("records", *files(tmp_path, 2025), *flags, "--no-pdf", "--out", tmp_path / "out")
    saved = load_reading(tmp_path / "out/reading.toml")
    assert (saved.grade, saved.cutoffs, saved.exclude_small) == (None, (50,), True)
    assert saved.labels == {"sex": {"1": "Male", "2": "unknown"}}


def test_a_column_that_has_gone_since_is_an_error(audited, tmp_path):
    first, _, second = files(tmp_path, 2025)
    second.write_text(second.read_text().replace("Disability", "Q5"))
    with pytest.raises(InputError, match='--disability: there is no column "Disability"'):
        audit_records(first, load_reading(audited[0] / "out/reading.toml"), join=second)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "Upgrade screenaudit"),
        ('gender = "Sex"', "gender: there is no such key"),
        ("sex = Sex", "not valid TOML"),
        ('grade = "Tier"', "needs its grades"),
        ('[report]\nlogo = "/etc/passwd"', "report.logo"),
    ],
)
def test_a_bad_reading_is_refused(tmp_path, text, message):
    (tmp_path / "reading.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_reading(tmp_path / "reading.toml")
