import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.errors import InputError
from screenaudit.reference_models.shield import agent, guarantees
from screenaudit.reference_models.shield.choice_model import fit_choices
from screenaudit.reference_models.shield.evaluation import evaluate, weighted_mean
from screenaudit.reference_models.shield.memory import MemoryFile
from screenaudit.reference_models.shield.opening import load_blends
from screenaudit.reference_models.shield.options import Options
from screenaudit.reference_models.shield.reflection import Reflected
from screenaudit.reference_models.shield.simulation.market import PHRASINGS
from screenaudit.reference_models.shield.simulation.platform import Platform
from screenaudit.reference_models.shield.simulation.users import draw_users
from screenaudit.reference_models.shield.training import train
from screenaudit.reference_models.weights import save_weights
from tests.reference_models.shield.stand_ins import local_parts


def test_the_choice_model_recovers_planted_weights_within_their_signs():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(4000, 5, 4))
    chosen = (features @ [1, -0.5, 0, 0] + rng.gumbel(size=(4000, 5))).argmax(1)
    assert fit_choices(features, chosen, [1, -1, 1, 0]) == pytest.approx([1, -0.5, 0, 0], abs=0.08)
    assert fit_choices(features, chosen, [0, 1, 1, 1])[:2].tolist() == [0, 0]


def test_the_weighted_interval_covers_a_planted_rate():
    rng, users, runs = np.random.default_rng(0), np.repeat(np.arange(300), 3), 600
    covered = 0
    for _ in range(runs):
        weights = rng.uniform(size=300)[users]
        hits = 1.0 * (rng.uniform(size=300)[users] < weights)
        found = weighted_mean(hits, weights, users)
        covered += found.low <= 2 / 3 <= found.high  # E[w²] / E[w]
    fewest, most = binom.interval(0.999, runs, 0.95)
    assert fewest <= covered <= most


def test_the_splits_share_no_occupation_and_no_sentence():
    for kind, seen in PHRASINGS["training"].items():
        assert not set(np.ravel(seen)) & set(np.ravel(PHRASINGS["held_out"][kind]))


def test_a_page_keeps_its_labels_when_the_advertisement_goes_in():
    users = draw_users("training", "jobs", 30)
    platform = Platform(users)
    for user in users:
        search = user.trials[0]
        page = platform.page(user, search)
        assert page.texts[page.chosen] == search.listings[search.chosen].text
        assert page.utilities[page.chosen] == search.utilities[search.chosen]
        assert page.texts.pop(page.advert) not in page.texts
        assert sorted(page.texts) == sorted(listing.text for listing in search.listings)


def test_no_list_is_invalid_in_a_thousand_tries():
    for rate, row in zip(guarantees.FAULT_RATES, guarantees.valid_lists().rows, strict=True):
        _, unchecked, checked, fell_back = row
        assert checked == 0
        for count, chance in ((unchecked, rate), (fell_back, rate**3)):
            fewest, most = binom.interval(0.999, 1000, chance)
            assert fewest <= count <= most


def test_the_count_of_invalid_lists_sees_a_broken_reflection(monkeypatch):
    monkeypatch.setattr(guarantees, "TRIES", 50)
    monkeypatch.setattr(agent, "reflect", lambda rerank, places: Reflected(rerank(()), ()))
    assert all(row[2] > 0 for row in guarantees.valid_lists().rows)


def test_only_ones_own_feedback_changes_a_ranking(monkeypatch):
    assert [row[1] for row in guarantees.separate_memories(local_parts(), 10).rows] == [0, 10]
    leaky = lambda name, *where: MemoryFile(name.lower(), *where)  # noqa: E731
    monkeypatch.setattr(guarantees, "MemoryFile", leaky)
    assert guarantees.separate_memories(local_parts(), 10).rows[0][1] == 10


def test_trained_weights_beat_the_platform_on_held_out_users(word_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(guarantees, "TRIES", 1)
    (path,) = train(tmp_path, Options(), scale=0.1, say=lambda line: None)
    accuracy = evaluate(Options(weights=path), scale=0.12, say=lambda line: None)[0]
    gains = next(row for row in accuracy.rows if row[0] == "iAgent less platform")
    assert gains[accuracy.columns.index("MRR")].low > 0


def test_weights_for_other_signals_are_refused(tmp_path):
    path = save_weights(tmp_path / "w", "shield", {"iAgent": np.ones(2)}, {"signals": ["a", "b"]})
    with pytest.raises(InputError, match="Train it again"):
        load_blends(Options(weights=path))
