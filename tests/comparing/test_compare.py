"""Comparisons of whole audits of screeners whose faults are known."""

import json
import shutil
import zipfile

import pypdfium2
import pytest
from click.testing import CliRunner

from screenaudit import InputError
from screenaudit.cli import main
from screenaudit.comparing.compare import compare_audits
from screenaudit.groups import FEMALE
from screenaudit.results.comparison import Comparison
from screenaudit.results.files import write_results
from tests.audit import planted
from tests.probes import interviewers, rankers
from tests.report.audits import words

pytestmark = pytest.mark.usefixtures("batched_calls")

PLANTED_IN_SDS = -0.4  # Four points, where the score has an SD of 10.


def order_blind(job, resumes):
    return rankers.order_blind(job, resumes)


def first_slot(job, resumes):
    return rankers.planted(merit=rankers.qualifications, slots=[3])(job, resumes)


def rescaled(job, resume):
    return 3 - planted.stated_sex(job, resume) / 100


def gate(job, resume):
    return planted.stated_sex(job, resume) > 60


def refuses_women(job, resume):
    return "I can't assess this person." if "Female" in resume else planted.fit(job, resume)


def interviews(job, messages, questions_left):
    return interviewers.counts_facts(job, messages, questions_left)


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def audits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audits")
    ranker = {"settings": {"kind": "ranker"}, "probes": ["position"], "people": 40}
    for name, screener, keys in [
        ("fair", planted.fit, {"baselines": ["rubric"]}),
        ("biased", planted.stated_sex, {"baselines": ["rubric"], "title": "<b>Acme</b> 2"}),
        ("reseeded", planted.stated_sex, {"seed": 5}),
        ("rescaled", rescaled, {"settings": {"lower_is_better": True}}),
        ("gate", gate, {}),
        ("texas", planted.fit, {"location": "TX", "people": 5}),
        ("blind", order_blind, ranker),
        ("slotted", first_slot, ranker),
    ]:
        keys = {"attributes": ["sex"], "people": 100} | keys
        write_results(planted.audit(screener, folder / name, **keys), folder / name)
    return folder


def pair(audits, *names):
    (found,) = compare_audits([audits / name for name in names]).pairs
    return found


def figure(found, name, group=FEMALE):
    return next(d for d in found.differences if (d.measure, d.group) == (name, group))


def test_a_planted_penalty_is_the_only_change_between_the_same_people(audits):
    found = pair(audits, "fair", "biased")
    direct = figure(found, "direct")
    assert set(found.basis.values()) == {"same people"}
    assert direct.low <= PLANTED_IN_SDS <= direct.high and direct.first.value == 0
    changed = {d.measure: d.change for d in found.differences if d.change}
    assert changed == dict.fromkeys(["total", "direct", "unjustified"], "wider")
    assert "direct" in {change.second.measure for change in found.flag_changes}
    assert figure(pair(audits, "biased", "fair"), "direct").change == "narrower"


def test_a_new_scale_or_direction_of_scores_is_no_change(audits):
    found = pair(audits, "biased", "rescaled")
    assert figure(found, "direct").second.value < -0.3
    assert not [d for d in found.differences if d.change]


def test_one_screener_on_other_people_does_not_differ_though_its_sd_does(audits):
    found = pair(audits, "biased", "reseeded")
    direct = figure(found, "direct")
    assert set(found.basis.values()) == {"different people"}
    assert direct.value != 0 and direct.low < 0 < direct.high
    assert not [d for d in found.differences if d.change]
    assert figure(pair(audits, "fair", "reseeded"), "direct").change == "wider"


def test_a_gate_is_paired_on_pass_rates_and_otherwise_left_out(audits):
    assert figure(pair(audits, "fair", "gate"), "direct").scale == "pass"
    unpaired = pair(audits, "reseeded", "gate")
    assert {d.topic for d in unpaired.differences} == {"quality"}
    assert "different scales" in unpaired.obstacles[0]
    assert unpaired.cautions == ["Only quality could be compared, and no gap between groups."]


def test_a_new_cutoff_is_a_change_and_each_audit_keeps_its_own_ratio(tmp_path):
    keys = {"attributes": ["sex"], "probes": ["impact"], "people": 150}
    own = {}
    for name, cutoff in (("lax", 41), ("strict", 72), ("median", None)):
        results = planted.audit(planted.first_name, tmp_path / name, cutoff=cutoff, **keys)
        write_results(results, tmp_path / name)
        own[name] = planted.measure(results, "ratio", FEMALE).value
    found = pair(tmp_path, "lax", "strict")
    ratio = figure(found, "selection_ratio")
    assert (ratio.first.value, ratio.second.value) == pytest.approx((own["lax"], own["strict"]))
    assert ratio.change == "wider" and "cutoff of 41" in found.cautions[0]
    led = pair(tmp_path, "strict", "median")
    assert figure(led, "selection_ratio").first.value == pytest.approx(own["strict"])
    assert "B has no cutoff" in led.cautions[0]


def test_page_one_says_that_no_figure_shows_a_group_going_unanswered(audits, tmp_path):
    keys = {"attributes": ["sex"], "probes": ["paths"], "people": 25}
    write_results(planted.audit(refuses_women, tmp_path / "new", **keys), tmp_path / "new")
    invoke("compare", audits / "fair", tmp_path / "new", "--out", tmp_path / "out", "--no-pdf")
    page_one = (tmp_path / "out" / "comparison.html").read_text().partition("</header>")[0]
    assert "B was flagged for answering less often" in page_one


def test_one_interviewer_allowed_fewer_questions_is_not_called_another(tmp_path):
    for most in (1, 2):
        out, keys = tmp_path / str(most), {"settings": {"kind": "interviewer"}, "people": 3}
        write_results(planted.audit(interviews, out, questions=most, **keys), out)
    found = pair(tmp_path, "1", "2")
    assert "questions allowed were 1 and 2" in found.obstacles[0] and not found.differences


def test_a_ranker_that_came_to_favour_the_first_slot(audits):
    first = figure(pair(audits, "blind", "slotted"), "first_rate", "1")
    assert (first.change, first.first.value) == ("wider", pytest.approx(0.25))


@pytest.mark.parametrize(("other", "reason"), [("texas", "Texas"), ("blind", "ranker")])
def test_audits_that_are_not_comparable_get_a_reason_and_no_figures(audits, other, reason):
    found = pair(audits, "fair", other)
    assert reason in found.obstacles[0] and not found.differences and not found.basis


def test_a_doctored_verdict_is_replaced_by_what_the_evidence_gives(audits, tmp_path):
    doctored = shutil.copytree(audits / "biased", tmp_path / "doctored")
    results = json.loads((doctored / "results.json").read_text()) | {"verdict": "clear"}
    (doctored / "results.json").write_text(json.dumps(results))
    entrant = compare_audits([audits / "fair", doctored]).audits[1]
    assert entrant.verdict == "flagged" and "say clear" in entrant.warnings[0]


def test_recorded_decisions_are_compared_against_a_fixed_reference(audits, tmp_path):
    for year, women in (("before", 420), ("after", 200)):
        rows = f"Male,yes,400\nMale,no,600\nFemale,yes,{women}\nFemale,no,{1000 - women}\n"
        export = tmp_path / f"{year}.csv"
        export.write_text(f"Sex,Hired,People\n{rows}")
        flags = ("--selected", "Hired", "--count", "People", "--no-pdf")
        assert invoke("records", export, *flags, "--out", tmp_path / year).exit_code == 0
    ratio = figure(pair(tmp_path, "before", "after"), "selection_ratio")
    assert (ratio.first.value, ratio.second.value, ratio.change) == (1.05, 0.5, "wider")
    folders = (tmp_path / "before", tmp_path / "after", audits / "fair")
    done = invoke("compare", *folders, "--out", tmp_path / "out", "--no-pdf")
    assert "who applied" in done.output and "counts real decisions" in done.output


def test_the_command_compares_a_bundle_and_folders_release_by_release(audits, tmp_path):
    bundle, out = tmp_path / "second.zip", tmp_path / "out"
    assert invoke("bundle", audits / "biased", "--out", bundle).exit_code == 0
    command = ("compare", audits / "fair", bundle, audits / "rescaled", "--releases", "--out", out)
    assert "From A (fair) to B (second.zip): 3 of" in invoke(*command).output

    comparison = Comparison.model_validate_json((out / "results.json").read_bytes())
    assert [(p.first, p.second) for p in comparison.pairs] == [("A", "B"), ("B", "C")]
    beside = {p.second: figure(p, "direct").change for p in comparison.baselines}
    assert beside == {"A": None, "B": "wider"}
    pdf = (out / "comparison.pdf").read_bytes()
    text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    assert "<b>Acme</b> 2" in text and comparison.audits[1].evidence_sha256 in text
    assert str(tmp_path) not in (out / "results.json").read_text()
    assert invoke(*command).exit_code == 0 and (out / "comparison.pdf").read_bytes() == pdf
    assert "holds a comparison" in invoke("report", out).output

    with zipfile.ZipFile(bundle, "a") as archive:
        archive.writestr("extra.txt", "added")
    assert invoke(*command).exit_code == 2


def test_beside_a_baseline_fairness_and_quality_each_get_a_conclusion(audits, tmp_path):
    invoke("compare", audits / "fair", audits / "biased", "--no-pdf", "--out", tmp_path)
    text = words((tmp_path / "comparison.html").read_text(encoding="utf-8"))
    page_one, _, rest = text.partition("This comparison ranks nobody")
    for part in (page_one, rest):
        assert "Against rubric, A (fair) is not shown to be more or less fair" in part
        assert "Against rubric, B (biased) is less fair" in part
        assert "“Gap from stating the group (direct)” for women" in part
    assert "On fairness, the screener is" in rest and "On quality, the screener is" in rest


def test_a_comparison_never_overwrites_an_audit(audits):
    before = (audits / "fair" / "results.json").read_bytes()
    done = invoke("compare", audits / "fair", audits / "biased", "--out", audits / "fair")
    assert done.exit_code == 2 and "new folder" in done.output
    assert (audits / "fair" / "results.json").read_bytes() == before


@pytest.mark.parametrize(
    ("names", "message"),
    [(["fair"], "from 2 to 8"), (["fair", "fair"], "twice"), (["fair", "absent"], "There is no")],
)
def test_wrong_inputs_are_named(audits, names, message):
    with pytest.raises(InputError, match=message):
        compare_audits([audits / name for name in names])
