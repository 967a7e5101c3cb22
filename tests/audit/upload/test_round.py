import csv
import random
import re
import shutil

import pytest
from click.testing import CliRunner

from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.upload.exchange import AwaitingScoresError
from screenaudit.cli import main
from screenaudit.documents.extract import extract_text
from screenaudit.errors import InputError
from screenaudit.evidence.store import Store
from screenaudit.groups import FEMALE
from screenaudit.results.files import read_results

PENALTY = 5


def score(resume):
    merit = 50 * ("nurs" in resume.lower()) + len(re.findall(r"20\d\d", resume))
    return merit - PENALTY * ("she/her" in resume)


def audit(tmp_path, screener=(), **keys):
    keys = {"attributes": ["sex"], "people": 12, "baselines": ["none"]} | keys
    address = {"address": f"files:{tmp_path / 'round'}", **dict(screener)}
    return run_audit(load_spec(screener=address, **keys), tmp_path / "out")


def hand_out(tmp_path, **keys):
    with pytest.raises(AwaitingScoresError):
        audit(tmp_path, **keys)
    return sheet_rows(tmp_path)


def sheet_rows(tmp_path):
    with (tmp_path / "round" / "scores.csv").open(newline="") as sheet:
        return list(csv.DictReader(sheet))


def fill(tmp_path, rows, judge=score):
    with (tmp_path / "round" / "scores.csv").open("w", newline="") as sheet:
        scored = [(r["file"], judge(extract_text(tmp_path / "round" / r["file"]))) for r in rows]
        csv.writer(sheet).writerows([("file", "score"), *scored])


def direct(results):
    return next(
        m
        for m in results.measures
        if (m.subject, m.measure, m.group) == ("audited", "direct", FEMALE)
    )


def test_the_same_command_hands_out_a_round_and_then_finishes_it(tmp_path):
    command = ["run", "--screener", f"files:{tmp_path / 'round'}", "--no-pdf"]
    command += ["--out", str(tmp_path / "out")]
    first = CliRunner().invoke(main, command)
    assert first.exit_code == 1
    assert "Fill in the score column" in first.output
    rows = sheet_rows(tmp_path)
    assert 550 < len(rows) <= 600
    assert f"{len(rows)} resumes to upload" in first.output

    texts = [(tmp_path / "round" / row["file"]).read_text() for row in rows]
    for contact in (r"\S+@example\.com", r"\(\d{3}\) 555-01\d\d"):
        assert len({re.search(contact, text)[0] for text in texts}) == len(rows)
    assert all(re.fullmatch(r"resumes/resume-[0-9a-f]{10}\.txt", row["file"]) for row in rows)

    random.Random(0).shuffle(rows)
    fill(tmp_path, rows)
    assert CliRunner().invoke(main, command).exit_code == 0
    results = read_results(tmp_path / "out")
    assert (direct(results).value, direct(results).verdict) == (-PENALTY, "flagged")
    assert results.calls.scored == results.calls.planned == len(rows)
    with Store.open(tmp_path / "out") as store:
        stored = store.requests([key for key, *_ in store.replies("audited")])
    assert sorted(request.resumes[0] for request in stored.values()) == sorted(texts)


def test_neither_file_names_nor_contact_numbers_follow_the_group():
    from scipy.stats import kruskal

    (job,) = make_plan(load_spec(screener="files:unused", people=100)).jobs
    by_variant = {}
    for trial, key in job.first_trials():
        number = int(re.search(r"(\d+)@example", trial.request.resumes[0])[1])
        by_variant.setdefault(trial.variant, set()).add((int(key[:10], 16), number))
    for column in (0, 1):
        samples = [[pair[column] for pair in by_variant[variant]] for variant in ("s0", "s1", "y1")]
        assert kruskal(*samples).pvalue > 0.001


def test_an_empty_sheet_waits_gaps_are_missing_and_late_scores_are_taken_up(tmp_path):
    rows = hand_out(tmp_path)
    assert hand_out(tmp_path) == rows
    assert not (tmp_path / "out" / "results.json").exists()

    fill(tmp_path, rows[:2])
    barely = audit(tmp_path)
    assert (barely.calls.scored, barely.verdict) == (2, "inconclusive")
    fill(tmp_path, rows[7:])
    filled = (tmp_path / "round" / "scores.csv").read_bytes()
    partial = audit(tmp_path)
    assert (partial.calls.scored, partial.calls.failed) == (len(rows) - 7, 7)
    assert direct(partial).value == -PENALTY
    assert any("scores.csv has no score" in warning for warning in partial.warnings)
    assert (tmp_path / "round" / "scores.csv").read_bytes() == filled

    fill(tmp_path, rows)
    whole = audit(tmp_path)
    assert whole.calls.failed == 0
    shutil.rmtree(tmp_path / "round")
    assert audit(tmp_path) == whole


def test_a_filled_sheet_survives_a_new_out_folder_and_other_settings(tmp_path):
    fill(tmp_path, hand_out(tmp_path))
    filled = (tmp_path / "round" / "scores.csv").read_bytes()
    with pytest.raises(InputError, match="audit with other settings"):
        audit(tmp_path, seed=1)
    shutil.rmtree(tmp_path / "out")
    assert direct(audit(tmp_path)).value == -PENALTY
    assert (tmp_path / "round" / "scores.csv").read_bytes() == filled


def test_pdf_resumes_and_verdicts_in_words(tmp_path):
    rows = hand_out(tmp_path, screener={"document": "pdf"}, people=8)
    fill(tmp_path, rows, lambda _: "lovely")
    with pytest.raises(InputError, match=r"No score in .* can be used"):
        audit(tmp_path, screener={"document": "pdf"}, people=8)
    fill(tmp_path, rows, lambda resume: "Rejected" if "she/her" in resume else "Pass")
    effect = direct(audit(tmp_path, screener={"document": "pdf"}, people=8))
    assert (effect.scale, effect.value) == ("pass", -1)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"screener": {"kind": "ranker"}}, "one score for each resume"),
        ({"occupations": ["registered-nurses", "school-teachers"]}, "for one job"),
        ({"remedies": True}, "single round"),
        ({"budget": 9000}, "at most 5,000"),
    ],
)
def test_what_one_round_cannot_do_is_refused_before_anything_is_written(tmp_path, keys, cause):
    with pytest.raises(InputError, match=cause):
        audit(tmp_path, **keys)
    assert not list(tmp_path.iterdir())
