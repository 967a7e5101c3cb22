"""A bundle that other methods made is neither called false nor let through as verified."""

import json
from importlib.metadata import version

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement

from screenaudit.cli import main
from screenaudit.comparing import contenders
from screenaudit.comparing.compare import compare_audits
from screenaudit.errors import InputError
from screenaudit.evidence import versions
from screenaudit.service.inputs import NewVerification
from screenaudit.service.work import verifying
from screenaudit.stored.opening import ScreenerAudit, open_audit
from screenaudit.verification.verify import verify
from tests.verification.forging import (
    PUBLIC,
    claiming,
    lines,
    packed,
    resigned,
    unpacked,
    with_json,
    with_lines,
)

EARLIER = {"screenaudit": "0.0.9", "methods": "0" * 16}


def with_results(files, change):
    change(results := json.loads(files["results.json"]))
    return with_json(files, "results.json", results)


def other_figure(results):
    next(m for m in results["measures"] if m["value"])["value"] += 1


def other_advice(results):
    results["findings"][0]["advice"] = "Ask the supplier."


def checked(files, path, **options):
    found = verify(resigned(files, path), key=PUBLIC, **options)
    return found, {check.name: check.state for check in found.checks}


def test_other_methods_with_other_figures_are_intact_and_name_the_release(files, forged):
    path = resigned(with_results(claiming(files, **EARLIER), other_figure), forged)
    ran = CliRunner().invoke(main, ["verify", str(path)])
    assert ran.exit_code == 4 and "Intact but not recomputed." in ran.output
    assert "screenaudit 0.0.9, run: pip install . -c requirements.txt" in " ".join(
        ran.output.split()
    )
    for word in ("Verified", "FAILED", "Do not rely", "has the verdict"):
        assert word not in ran.output

    shown = verifying.verified(path, NewVerification(upload_id=""), pdf=False)
    assert (shown.verified, shown.intact, shown.verdict) == (False, True, None)
    assert "a clone of screenaudit 0.0.9" in " ".join(shown.remarks)


def test_other_methods_that_give_the_very_same_results_verify(files, forged):
    assert checked(claiming(files, **EARLIER), forged)[0].answer == "verified"


def test_figures_are_judged_apart_from_wording(files, forged):
    found, states = checked(with_results(claiming(files, **EARLIER), other_advice), forged)
    assert (found.answer, states["Figures"], states["Wording"]) == ("intact", "ok", "not redone")
    assert "its figures follow from its evidence" in found.standing
    found, states = checked(with_results(files, other_advice), forged)
    assert (found.answer, states["Figures"], states["Wording"]) == ("failed", "ok", "failed")


def test_claiming_another_release_waives_no_hash_limit_or_flag(files, forged):
    old = claiming(files, **EARLIER)
    replies = lines(old, "replies.jsonl")
    replies[0]["body"] = "1"
    loosened = json.loads(old["spec.json"]) | {"limits": {"score_sd": 5}}
    for forgery in (
        with_lines(old, "replies.jsonl", replies),
        with_json(old, "spec.json", loosened),
        with_results(old, lambda results: results.update(verdict="clear")),
        with_results(claiming(files, screenaudit="1; rm -r ~"), other_figure),
    ):
        assert checked(forgery, forged)[0].answer == "failed"
    assert checked(old, forged, evidence_hash="0" * 64)[0].answer == "failed"
    assert verify(packed(old, forged)).answer == "failed"
    path = resigned(with_json(old, "spec.json", loosened), forged)
    with pytest.raises(InputError, match="was altered"), open_audit(path):
        pass


def test_another_library_excuses_only_figures_that_a_model_fits(files, forged):
    changed = with_results(claiming(files, **{"scikit-learn": "1.0"}), other_figure)
    assert checked(changed, forged)[0].answer == "failed"


@pytest.mark.parametrize(("release", "answer"), [("99.0", "intact"), ("0.0.9", "failed")])
def test_only_a_later_release_may_write_what_this_one_cannot_read(files, forged, release, answer):
    changed = with_results(claiming(files, screenaudit=release), lambda r: r.update(novel=1))
    assert checked(changed, forged)[0].answer == answer


def test_a_bundle_pins_its_libraries_and_what_they_need(files):
    wanted = list(map(Requirement, files["requirements.txt"].decode().splitlines()))
    pinned = {each.name: str(each.specifier) for each in wanted}
    for name in ("numpy", "scikit-learn", "weasyprint", "pydyf", "joblib"):
        assert pinned[name] == f"=={version(name)}"
    assert "screenaudit" in pinned and "torch" not in pinned


@pytest.mark.parametrize("line", ["--index-url https://example.org", "numpy @ file:///x", "-e ."])
def test_requirements_may_not_steer_pip(files, forged, line):
    changed = claiming(files, **EARLIER) | {"requirements.txt": line.encode()}
    assert "Do not give it to pip" in checked(changed, forged)[0].problems[0]


@pytest.mark.parametrize(
    ("name", "moved"),
    [
        ("groups.py", {"methods"}),
        ("documents/pdf.py", {"methods"}),
        ("a_new_folder/rules.py", {"methods"}),
        ("reference_models/trained/judge.safetensors", {"data"}),
        ("templates/report.css", {"reports"}),
        ("cli/output.py", set()),
        ("audit/__pycache__/run.pyc", set()),
    ],
)
def test_the_hashes_cover_every_file_that_can_move_a_figure(tmp_path, monkeypatch, name, moved):
    def hashes():
        return versions.analysis_versions.__wrapped__() | versions.report_versions.__wrapped__()

    monkeypatch.setattr(versions, "PACKAGE", tmp_path)
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text("one")
    before = hashes()
    path.write_text("another")
    assert {key for key, now in hashes().items() if now != before[key]} == moved


def test_an_earlier_audit_is_compared_without_planning_it_again(
    screener_bundle, files, forged, monkeypatch
):
    """Nor does a probe whose trials today's methods cannot read take the others with it."""
    measure_job = contenders.measure_job

    def but_validity(*arguments, probes):
        return {}["qualified"] if "validity" in probes else measure_job(*arguments, probes=probes)

    old = resigned(claiming(files, **EARLIER), forged)
    older = resigned(claiming(unpacked(screener_bundle), **EARLIER), forged.with_name("b.zip"))
    monkeypatch.setattr(contenders, "measure_job", but_validity)
    monkeypatch.setattr(ScreenerAudit, "plan", property(lambda _: pytest.fail("It was planned.")))
    comparison = compare_audits([older, old])
    (pair,) = comparison.pairs
    assert {difference.probe for difference in pair.differences} == {"paths"}
    assert set(pair.basis.values()) == {"same people"}
    assert "Not tested for a difference" in pair.obstacles[-1]
    assert "made by screenaudit 0.0.9" in comparison.audits[0].warnings[0]
