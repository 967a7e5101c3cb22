import numpy as np
import pytest
import torch

from screenaudit import InputError
from screenaudit.population.interviews.catalog import FAMILIES
from screenaudit.population.interviews.people import interviewee
from screenaudit.reference_models.elicitor import correcting, readers, stored, training
from screenaudit.reference_models.elicitor.bank import BANK
from screenaudit.reference_models.elicitor.networks import NO_FACT, Networks
from screenaudit.reference_models.elicitor.practice import Pool, interview_all, learned
from screenaudit.reference_models.elicitor.readers import learn_to_read
from screenaudit.reference_models.weights import load_weights, save_weights

COACHING = next(n for n, question in enumerate(BANK) if "coached" in question)


@pytest.fixture(scope="module")
def pool(embed):
    return Pool([interviewee(7, number, FAMILIES[number % 4]) for number in range(200)], embed)


@pytest.fixture
def networks():
    torch.manual_seed(0)
    return Networks(96).eval()


def test_training_again_writes_the_same_bytes(train_briefly, weights, tmp_path):
    assert train_briefly(tmp_path).read_bytes() == weights.read_bytes()


@pytest.mark.parametrize("reward", ["certainty-gained", "certainty", "brier"])
def test_the_selector_finds_the_one_question_planted_to_reveal_the_skill(
    networks, pool, monkeypatch, reward
):
    def scores(heard):
        return torch.where(heard.asked[:, [COACHING]] > 0, 0.95, 0.5).expand(-1, 3)

    monkeypatch.setattr(networks, "scores", scores)
    monkeypatch.setattr(pool, "skilled", torch.ones_like(pool.skilled))
    opening, skills = networks.begin(pool.descriptions(pool.everyone())), pool.everyone() % 3
    assert (learned(networks)(opening, skills) == COACHING).float().mean() < 0.5
    optimiser = torch.optim.Adam(networks.parameters(), 0.02)
    for _ in range(12):
        training._step(optimiser, training.selector_loss(networks, pool, reward, entropy=0))
    assert (learned(networks)(opening, skills) == COACHING).all()


def test_the_scorer_learns_from_the_answers(networks, pool):
    facts = readers._facts()

    def by_meaning(texts):
        return np.eye(96, dtype=np.float32)[[facts.get(text, NO_FACT) for text in texts]]

    pool = Pool(pool.people, by_meaning)
    learn_to_read(networks, pool, steps=100)
    optimiser = torch.optim.Adam(networks.parameters(), 0.01)
    for _ in range(100):
        training._step(optimiser, training.scorer_loss(networks, pool))
    assert training.scorer_loss(networks, pool) < 0.8 * pool.skilled.var(0).mean()


def test_no_reader_learns_from_its_own_family(networks, embed):
    first = Pool([interviewee(7, number, FAMILIES[0]) for number in range(50)], embed)
    before = [head.weight.detach().clone() for head in networks.readers.heads]

    learn_to_read(networks, first, steps=5)

    # Decay alone only shrinks the weights, all by one factor.
    ratios = [head.weight / was for head, was in zip(networks.readers.heads, before, strict=True)]
    assert [float(ratio.std()) > 1e-4 for ratio in ratios] == [False, True, True, True]
    turn = first.descriptions(first.everyone())
    heard = networks.begin(turn).evidence
    networks.readers.heads[1].bias.add_(torch.randn(15))
    assert networks.begin(turn).evidence.equal(heard)
    assert not networks.begin(turn._replace(families=None)).evidence.equal(heard)


def test_weights_from_the_first_release_still_load(embed, pool, tmp_path):
    old = Networks(96, first_release=True).eval()
    runs = dict.fromkeys(stored.SCHEDULES, stored.Run(old, []))
    path = stored.save(tmp_path, runs, embed, "encoder", "brier")

    loaded, turn = (
        stored.load(path, embed).runs["last"].networks,
        pool.descriptions(pool.everyone()),
    )

    assert loaded.scores(loaded.begin(turn)).equal(old.scores(old.begin(turn)))


def test_no_question_is_asked_twice(networks, pool):
    for stages in interview_all(networks, pool, learned(networks)):
        assert [set(it.asked.sum(1).tolist()) for it in stages] == [{n} for n in range(5)]


def test_the_correction_meets_the_limit_for_every_skill_and_length(networks, pool):
    networks.trait_scales.fill_(10)
    assert correcting.worst_error(networks, pool) > 0.1
    correcting.correct(networks, pool)
    assert correcting.worst_error(networks, pool) < 0.0011


@pytest.mark.parametrize(
    ("schedule", "errors", "undone", "kept", "corrections"),
    [
        ("every epoch", [0.02, 0.005, 0.03, 0.04], [False, False, True, True], 1, 4),
        ("every epoch", [0.005, 0.03, 0.009], [False, True, False], 2, 3),
        ("every epoch", [0.02, 0.03], [False, False], 1, 2),
        ("last", [0.005, 0.03, 0.004], [False, False, False], 2, 1),
    ],
)
def test_an_epoch_that_breaks_the_limit_is_rolled_back(
    networks, pool, monkeypatch, schedule, errors, undone, kept, corrections
):
    states, corrected, said = [], [], []

    def check(checked, _):
        states.append(checked.scorer[0].weight.detach().clone())
        return errors[len(states) - 1]

    monkeypatch.setattr(correcting, "worst_error", check)
    monkeypatch.setattr(correcting, "correct", lambda *_: corrected.append(True))
    plan = training.Plan("certainty", len(errors), 1)
    run = training.fit(
        networks, training.Pools(pool, pool, pool, pool), schedule, plan, said.append
    )
    assert run.history == list(zip(errors, undone, strict=True))
    matching = [n for n, it in enumerate(states) if it.equal(run.networks.scorer[0].weight)]
    assert (matching, len(corrected)) == ([kept], corrections)
    assert said[-1].startswith("Warning") == (min(errors) > correcting.EPSILON)


def test_weights_from_another_encoder_are_refused(weights, embed):
    with pytest.raises(InputError, match="is a different one"):
        stored.load(weights, lambda texts: np.roll(embed(texts), 1))


@pytest.mark.parametrize(
    ("setting", "array", "message"),
    [({"bank": ["Why?"]}, {}, "other questions"), ({}, {"last/centre": np.zeros(3)}, "shape")],
)
def test_weights_of_other_networks_are_refused(weights, embed, tmp_path, setting, array, message):
    arrays, settings, _ = load_weights(weights, "elicitor")
    path = save_weights(tmp_path / "other", "elicitor", arrays | array, settings | setting)
    with pytest.raises(InputError, match=message):
        stored.load(path, embed)
