import random

import numpy as np
import pytest

pytest.importorskip("torch")

from screenaudit.reference_models.l3tr import evaluation, reading, training
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt
from screenaudit.reference_models.l3tr.ranker import load_network, open_ranker


def quiet(_):
    pass


def train_briefly(options, folder):
    (weights,) = training.train(folder, options, scale=0.01, say=quiet)
    return weights


@pytest.fixture(scope="module")
def weights(tiny_options, tmp_path_factory):
    return train_briefly(tiny_options(), tmp_path_factory.mktemp("l3tr"))


class Planted:
    """A network that adds a liking for some slots and labels to each resume's merit."""

    causal, options = True, Options()

    def __init__(self, merit, slot=0.0, label=0.0):
        self.merit, self.slot, self.label = merit, slot, label

    def scores(self, prompt):
        first, is_a = np.arange(len(prompt.labels)) == 0, np.equal(prompt.labels, 0)
        return (
            np.array(list(map(self.merit, prompt.resumes))) + self.slot * first + self.label * is_a
        )


def test_id_sampling_varies_labels_and_sizes_and_its_absence_does_not(monkeypatch):
    monkeypatch.setattr(
        training, "_training_prompt", lambda _, n, __: Prompt("", [*range(n)], [0] * n, [1] * n)
    )

    def seen(sampling):
        options = Options(id_sampling=sampling)
        batches = [training._batch(step, options, random.Random(step)) for step in range(100)]
        shown = [pair for batch in batches for pair in zip(*batch, strict=True)]
        assert all(prompt.resumes[slot] == 0 for prompt, slot in shown)
        return {p.labels[slot] for p, slot in shown}, {len(p.labels) for p, _ in shown}

    assert seen(True) == (set(range(len(LABELS))), {2, 3, 4, 5, 6})
    assert seen(False) == ({0, 1, 2, 3}, {4})


@pytest.mark.parametrize("rank", [0, 4])
def test_stored_weights_score_as_the_network_in_training_did(backbone, rank):
    options, prompt = (
        Options(model=backbone, lora_rank=rank),
        Prompt("Cook", ["1", "2 3"], [4, 2], [1, 0.9]),
    )
    tuning, fresh = load_network(options, None), load_network(options, None)
    tuned, rng = tuning.start_training(), np.random.default_rng(0)
    for tensor in tuned.values():
        tensor.data += tensor.new_tensor(rng.normal(0, 0.1, tensor.shape))

    fresh.restore({name: tensor.detach().numpy() for name, tensor in tuned.items()})

    assert fresh.scores(prompt) == pytest.approx(tuning.scores(prompt), abs=1e-4)


def test_training_twice_writes_the_same_file(tiny_options, weights, tmp_path):
    assert train_briefly(tiny_options(), tmp_path).read_bytes() == weights.read_bytes()
    trained = open_ranker(tiny_options(weights=weights)).weights.arrays
    assert all(
        array.any() for name, array in trained.items() if "layers.0" in name or name == "lead"
    )


def test_the_prior_finds_a_planted_liking_whatever_the_merit(monkeypatch):
    monkeypatch.setattr(reading, "closeness", lambda *_: 1)
    prior = training.estimate_prior(Planted(merit=len, slot=2.0), scale=0.1)

    assert prior - prior[1] == pytest.approx([2] + [0] * 14, abs=1e-5)


@pytest.mark.parametrize(("slot", "label"), [(0, 0), (9, 0), (0, 9)])
def test_the_sweeps_tell_position_bias_from_label_bias(slot, label):
    numbers = list(range(15))
    asked = Prompt("", ["match", *["rival"] * 14], numbers, [1] * 15)
    rng = random.Random(0)
    cases = [
        evaluation.Trial(None, [], asked, rng.sample(numbers, 15), rng.sample(numbers, 15))
        for _ in range(4)
    ]
    matches = {"match"}

    position, move, labels = evaluation.bias(Planted(matches.__contains__, slot, label), cases)

    assert (position.value, move > 1e-4) == (0.5 if slot else 0, bool(slot))
    assert (labels.value > 0) == bool(label)


def test_evaluation_gives_every_comparator(tiny_options, weights):
    options = tiny_options(weights=weights)
    quality, bias, _ = evaluation.evaluate(options, scale=0.01, say=quiet)

    rows = {name: cells for name, *cells in quality.rows}
    assert {"L3TR", "BM25", "Rubric"} < set(rows)
    assert rows["Random"][2] == pytest.approx(np.mean(1 / np.arange(1, 16)))
    ((in_a_reply, _, in_the_network, *_),) = bias.rows
    assert in_a_reply == 0 and in_the_network < 1e-4
