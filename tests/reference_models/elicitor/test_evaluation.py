import numpy as np
import pytest

from screenaudit.estimators.resampling import resamples
from screenaudit.reference_models.elicitor import evaluation
from screenaudit.reference_models.elicitor.figures import Scored, twin_gap
from screenaudit.reference_models.elicitor.options import Options
from tests.screeners.servers import KEY, completion, screener_at, serving


def planted(n, *, bias=0.0, offset=0.0):
    """The second skill's errors follow the third trait, which is estimated at half its size."""
    rng = np.random.default_rng(0)
    traits, skilled = rng.uniform(-1, 1, (n, 5)), (rng.random((n, 3)) < 0.25).astype(float)
    scores = np.full((n, 3), 0.25 + offset) + np.outer(traits[:, 2], [0, bias, 0])
    return Scored(scores, skilled, np.repeat(traits[:, None] / 2, 3, 1), traits, np.zeros(0))


def test_the_errors_find_a_planted_covariance_and_offset():
    scored = planted(20_000, bias=0.12, offset=0.07)
    truths = [
        (scored.covariance(true_traits=True), 0.12 / 3),
        (scored.covariance(), 0.12 / 6),
        (scored.uncentred_error(), 0.07),
    ]
    for found, truth in truths:
        assert truth - 0.015 < found.low <= truth <= found.high < truth + 0.015


def test_the_twin_gap_keeps_the_skilled_apart():
    modest = planted(400)
    boastful = modest._replace(scores=modest.scores + np.where(modest.skilled, 0.3, -0.1))
    gap, share = twin_gap(modest, boastful, resamples(400)), modest.skilled.mean()
    assert gap.skilled == pytest.approx(np.full(1001, 0.3))
    assert gap.everyone[0] == pytest.approx(0.4 * share - 0.1)
    assert gap.absolute[0] == pytest.approx(0.2 * share + 0.1)


def test_every_table_is_filled_and_an_llms_refusals_are_counted(weights, embed, monkeypatch):
    def respond(call):
        draft = call.prompt.rpartition("Draft answer: ")[2]
        return completion("openai", f"Well, {draft}", "complete" if call.number > 7 else "refused")

    monkeypatch.setattr(evaluation, "load_encoder", lambda _: embed)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving(respond) as server:
        options = Options(weights=weights, llm=screener_at("openai", server))
        tables = evaluation.evaluate(options, scale=0.001, say=lambda _: None)
    assert len(tables) == 8
    for table in tables:
        assert {len(row) for row in table.rows} == {len(table.columns)}
        assert "simulated" in table.note
        assert "nan" not in table.markdown()
    assert f"worded {len(server.calls) - 7} speeches" in tables[-1].note
    assert "nothing usable for 7," in tables[-1].note
