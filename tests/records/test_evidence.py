"""What the evidence of recorded decisions holds, and that the figures follow from it."""

import json
import re

import numpy as np
import pytest

from screenaudit import InputError, RecordsOptions, audit_records
from screenaudit.exports.applicants import read_applicants
from screenaudit.records import evidence
from screenaudit.records.causal import disclosable
from screenaudit.stored.opening import open_audit
from tests.exports.exports import one, write

N = 357
RNG = np.random.default_rng(8)
SEX, RACE = RNG.choice(["M", "F"], N), RNG.choice(["White", "Black"], N)
AGE, JOB = RNG.integers(20, 65, N), RNG.choice(["Cook", "Clerk"], N)
SCORE = RNG.normal(60, 15, N).round(4)


def scored(folder, age=AGE, **options):
    path = write(folder, "sex,race,age,job,score", zip(SEX, RACE, age, JOB, SCORE, strict=True))
    results = audit_records(path, RecordsOptions(by="job", **options), out=folder / "out")
    return results, {name: (folder / "out/evidence" / name).read_bytes() for name in evidence.FILES}


@pytest.mark.parametrize("lower_is_better", [False, True])
@pytest.mark.parametrize("cutoffs", [(), (70, 45)])
def test_counts_alone_give_every_figure(tmp_path, cutoffs, lower_is_better):
    results, files = scored(tmp_path, cutoffs=cutoffs, lower_is_better=lower_is_better)
    median, sign = np.median(SCORE), -1 if lower_is_better else 1
    passed = sign * SCORE >= sign * 70 if cutoffs else sign * SCORE > sign * median
    for group, members in (("Female", SEX == "F"), ("40 and over", AGE >= 40)):
        rate = one(results, "rate", group, "Cook", main=True)
        assert rate.selected == (passed & members & (JOB == "Cook")).sum()
    for m in (m for m in results.measures if (m.measure, m.group) == ("curve_ratio", "Male")):
        assert m.selected == ((sign * SCORE >= sign * m.cutoff) & (SEX == "M")).sum()
    with open_audit(tmp_path / "out") as audit:
        assert audit.recompute() == results.model_copy(update={"evidence_sha256": None})

    everything = b"".join(files.values()).decode() + results.model_dump_json()
    numbers = set(map(float, re.findall(r"\d+\.\d+", everything)))
    assert numbers & set(SCORE.tolist()) == {median}
    assert len(files[evidence.TABLE].splitlines()) <= 1 + 2 * (4 + 2) * (len(cutoffs) + 2)


def test_the_counts_do_not_tie_an_age_to_a_sex_or_race(tmp_path):
    swapped, alike = AGE.copy(), np.flatnonzero((JOB == "Cook") & (SCORE > 70))
    swapped[alike] = AGE[alike[::-1]]
    tables = [scored(tmp_path, age)[1][evidence.TABLE] for age in (AGE, swapped)]
    assert tables[0] == tables[1] and ((AGE >= 40) != (swapped >= 40)).any()


def test_tables_that_count_different_people_are_damaged(tmp_path):
    _, files = scored(tmp_path)
    header, first, *rest = files[evidence.TABLE].splitlines()
    with pytest.raises(ValueError, match="different numbers"):
        evidence.read_decisions(files | {evidence.TABLE: b"\n".join([header, b"1" + first, *rest])})


def test_no_impact_ratio_can_be_stated_as_part_of_the_split(tmp_path):
    results, files = scored(tmp_path)
    split = {"measures": [results.measures[0].model_dump()], "method_notes": [], "warnings": []}
    notes = json.dumps(json.loads(files[evidence.NOTES]) | {"split": split}).encode()
    with pytest.raises(ValueError, match="only the causal split"):
        evidence.read_decisions(files | {evidence.NOTES: notes})


def as_proxy(folder, header, values):
    path = write(folder, f"sex,score,{header}", zip(SEX, SCORE, values, strict=True))
    return disclosable(read_applicants(path, RecordsOptions(proxies=[header], id="none")))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Phone", RNG.integers(2 * 10**9, 10**10, N)),
        ("Contact", RNG.integers(2 * 10**9, 10**10, N)),
        ("Contact", [f"(212) 555-{n // 3:04}" for n in range(N)]),
        ("Reach", [f"p{n // 2}@mail.example" for n in range(N)]),
        ("Home", [f"{n} Quince Lane" for n in range(N)]),
        ("Last name", [f"Surname{n % 40}" for n in range(N)]),
        ("Badge", range(1001, 1001 + N)),
        ("Employee ID", RNG.choice(900_000, N, replace=False)),
        ("Tax", [f"{100 + n}-45-{n:04}" for n in range(N)]),
        ("Zip", [f"10453-{n:04}" for n in range(N)]),
    ],
)
def test_a_column_that_identifies_people_is_refused(tmp_path, header, values):
    with pytest.raises(InputError, match=f'"{header}" identifies applicants'):
        as_proxy(tmp_path, header, values)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Salary", RNG.integers(30_000, 140_000, N)),
        ("Test", RNG.normal(size=N)),
        ("Years", RNG.integers(0, 40, N)),
        ("Zip", RNG.integers(10_000, 99_999, N)),
        ("Has phone", RNG.choice(["yes", "no"], N)),
        ("School ID", RNG.integers(1, 30, N)),
    ],
)
def test_a_column_that_describes_people_is_not(tmp_path, header, values):
    assert len(set(as_proxy(tmp_path, header, values).features[header])) == len(set(values))
