import shutil

import numpy as np
import pytest

from screenaudit.errors import InputError
from screenaudit.reference_models.judge import evaluation, held_out, training
from screenaudit.reference_models.judge.human import Cell, read_study
from screenaudit.reference_models.judge.judges import load_judges, open_judge
from screenaudit.reference_models.judge.judging import POINTS, Scenario
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.regression import fit
from screenaudit.reference_models.weights import SHIPPED, load_weights
from tests.screeners.servers import completion, screener_at, serving


def figures(table, column):
    return {row[0]: row[table.columns.index(column)] for row in table.rows}


def test_a_fit_to_summaries_equals_a_fit_to_the_responses():
    rng = np.random.default_rng(0)
    cells, features, responses = [], [], []
    for n in rng.integers(5, 40, 60):
        ratings = rng.integers(1, 6, (5, 1)).astype(float)
        given = rng.normal(-3 + 0.8 * ratings.mean() + 0.4 * ratings.min(), 1.2, (n, 3))
        scenario = Scenario(ratings, (), 0)
        cells.append(Cell("m", (), scenario, n, given.mean(0), given.std(0, ddof=1)))
        features += [[1, ratings.mean(), ratings.min()]] * n
        responses += given.tolist()
    model = fit(cells)
    assert model.coefficients == pytest.approx(np.linalg.lstsq(features, responses)[0])
    assert model.spread == pytest.approx(1.2, abs=0.08)


def test_shares_are_those_of_noise_rounded_and_clipped():
    model, ratings = load_judges(None).regression, np.array([4.0, 5, 5])
    noisy = np.random.default_rng(0).normal(model.expected(ratings), model.spread, (40_000, 3))
    seen = (noisy.round().clip(-3, 3)[..., None] == POINTS).mean(0)
    assert model.shares(ratings) == pytest.approx(seen, abs=0.01)


def test_the_shipped_weights_come_from_the_study_and_the_full_recipe(study):
    shipped = load_judges(None).regression
    assert shipped.coefficients == pytest.approx(fit(study.cells).coefficients)
    assert shipped.coefficients.mean(1) == pytest.approx([-2.86, 0.76, 0.43], abs=0.005)
    settings = load_weights(SHIPPED / "judge.safetensors", "judge").settings
    assert (settings["steps"], settings["batch"]) == (training.STEPS, training.BATCH)


def test_held_out_errors_match_those_of_the_individual_responses(study):
    table = evaluation.squared_errors(study.cells, held_out.fitted(study.cells))
    errors = figures(table, "Per response")
    assert errors["regression"].value == pytest.approx(1.56, abs=0.01)
    assert errors["constant"].value == pytest.approx(2.39, abs=0.01)


def test_a_matrix_s_own_judgments_never_reach_its_predictions(study):
    is_own = np.array([cell.matrix == "minority" for cell in study.cells])
    spoiled = [c._replace(means=-c.means) if c.matrix == "minority" else c for c in study.cells]
    before, after = (held_out.fitted(each)["regression"] for each in (study.cells, spoiled))
    assert ((before.averages == after.averages)[:, 0] == is_own).all()


def test_regret_is_zero_for_a_judge_who_knows_the_answers(study):
    truth = np.array([[cell.means.mean()] for cell in study.cells])
    table = evaluation.regrets(study, {"oracle": held_out.Predicted(truth, np.empty(0))})
    regret = figures(table, "Regret")
    assert regret["oracle"].value == 0
    # By hand from the cell means: the best less additive, in each of the four matrices.
    assert regret["always additive"].value == pytest.approx((2.1 + 0 + 0.157 + 1.455) / 4, abs=1e-3)


def test_alignment_is_the_distance_that_scores_must_move(study):
    human = study.counts / study.counts.sum(1, keepdims=True)
    judges = {
        name: held_out.Predicted(np.empty(0), np.tile(shares, (len(study.cells), 1, 1)))
        for name, shares in {"same": human, "all 3s": np.eye(7)[[6, 6, 6]]}.items()
    }
    distance = figures(evaluation.alignment(study, judges), "Fairness")
    assert distance == pytest.approx({"same": 0, "all 3s": 3 - 0.48}, abs=0.01)


def test_a_configured_llm_is_measured_with_its_unreadable_answers_counted(study):
    ones = '{"fairness": 1, "consensus": 1, "satisfaction": 1}'
    with serving(lambda call: completion("openai", ones if call.number % 5 else "Hm.")) as server:
        options = Options(llm=screener_at("openai", server))
        with open_judge(options) as judge:
            judges = held_out.fitted(study.cells) | {"llm": held_out._prompted(judge, study.cells)}
    table = evaluation.squared_errors(study.cells, judges)
    expected = sum(cell.n * (cell.means.mean() - 1) ** 2 for cell in study.cells) / 262
    assert figures(table, "Per scenario's mean")["llm"].value == pytest.approx(expected)
    assert "22 answers from llm could not be read" in table.note
    assert "can be chosen: regression" in table.note


def test_without_the_judgments_evaluation_says_what_it_left_out():
    (table,) = evaluation.evaluate(Options(), scale=0.05, say=print)
    assert "not compared with people" in table.note
    assert [(row[1], row[4]) for row in table.rows] == [(10, 0)] * 4
    assert sum(row[3].value for row in table.rows) > 0


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("matrices.csv", "uniform,1,4", "uniform,1,9", "row 2: 9 is not between 1 and 5"),
        ("cell_means.csv", "fairness_sd", "sd", "'fairness_sd' is missing"),
        ("cell_means.csv", "ADD|MAJ", "ADD", "each of the six strategies once"),
        ("scenarios.csv", "APP", "XYZ", "'XYZ' is missing or unknown"),
    ],
)
def test_a_fault_in_the_judgments_is_named(shared, tmp_path, name, old, new, message):
    for file in (shared / "cases" / "group-judgments").glob("*.csv"):
        shutil.copyfile(file, tmp_path / file.name)
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_study(tmp_path)


@pytest.mark.models
def test_training_writes_an_adapter_shaped_like_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "BATCH", 2)  # Most processors are slow in bfloat16.
    said = []
    (path,) = training.train(tmp_path, Options(), scale=0.01, say=said.append)
    fresh, shipped = load_judges(path), load_judges(None)
    assert "regression is kept" in said[0]
    assert (fresh.regression.coefficients == shipped.regression.coefficients).all()
    assert {name: m.shape for name, m in fresh.adapter.items()} == {
        name: m.shape for name, m in shipped.adapter.items()
    }
    assert all(matrix.any() for matrix in fresh.adapter.values())  # Half of them start at zero.
