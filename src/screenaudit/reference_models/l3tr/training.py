"""Tune a backbone to pick the match from short lists, then estimate its prior."""

import math
import random
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from screenaudit.reference_models.descent import Schedule, descend
from screenaudit.reference_models.l3tr.lists import draw_list
from screenaudit.reference_models.l3tr.network import Network
from screenaudit.reference_models.l3tr.options import (
    CROSS_ENCODER,
    LANGUAGE_MODEL,
    LONGEST_LIST,
    TRAINED_IN,
    Options,
)
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt, listing_prompt
from screenaudit.reference_models.l3tr.ranker import FILES, Ranker, load_network
from screenaudit.reference_models.weights import Weights, save_weights

Say = Callable[[str], None]

ENCODER_SCHEDULE = Schedule(steps=300, learning_rate=2e-3, head_rate=4e-3)
LANGUAGE_MODEL_SCHEDULE = Schedule(steps=150, learning_rate=1.5e-3, head_rate=2e-3)
LISTS_A_STEP = 4
_FIXED_SIZE, _SAMPLED_SIZES = 4, (2, 6)
_LAYERS = {CROSS_ENCODER: 3, LANGUAGE_MODEL: 4}  # Of 6 and of 30, so that a laptop can run them.
_SHARE_APART = 0.25
_SLOWER_WITHOUT_LORA = 30
_PRIOR_LISTS = 2


def train(out: Path, options: Options, *, scale: float = 1.0, say: Say) -> list[Path]:
    """Write the weights for `options.model` into the folder `out`."""
    weights = tune(options, scale=scale, say=say)
    say("Estimating the prior of each slot and label")
    log_prior = estimate_prior(Ranker(options, weights).network, scale)
    path = out / FILES.get(options.model, "l3tr.safetensors")
    return [save_weights(path, "l3tr", weights.arrays | {"log_prior": log_prior}, weights.settings)]


def tune(options: Options, *, scale: float, say: Say) -> Weights:
    """The weights, with a uniform prior."""
    network, tuned = _trainable(options)
    rng = random.Random(0)

    def loss_at(step: int) -> Any:
        prompts, matches = _batch(step, options, rng)
        # It also scores resumes alone, so it must sometimes do without the others.
        logits = network.logits(prompts, apart=rng.random() < _SHARE_APART)
        return torch.nn.functional.cross_entropy(logits, network.tensor(matches))

    say("Tuning on lists")
    schedule = LANGUAGE_MODEL_SCHEDULE if network.causal else ENCODER_SCHEDULE
    descend(tuned, _adjusted(schedule, options, scale), loss_at, say)
    arrays = {name: tensor.detach().half().cpu().numpy() for name, tensor in tuned.items()}
    settings: dict[str, Any] = {key: getattr(options, key) for key in ("model", *TRAINED_IN)}
    settings |= {"layers": network.layers, "scale": scale}
    return Weights(arrays | {"log_prior": np.zeros(LONGEST_LIST, np.float32)}, settings, "")


def estimate_prior(network: Network, scale: float) -> NDArray[np.float32]:
    """The logarithm of what each slot, with its usual label, adds to a resume's score.

    Each resume takes each slot in turn, so that merit cancels out.
    """
    slots = list(range(LONGEST_LIST))
    logits: list[NDArray[np.float64]] = []
    for number in range(math.ceil(_PRIOR_LISTS * scale)):
        listing = draw_list("validation", number, LONGEST_LIST)
        prompt = listing_prompt(listing, network.options.encoder)
        turns = [prompt.reordered(slots[turn:] + slots[:turn]).labelled(slots) for turn in slots]
        logits += map(network.scores, turns)
    return np.asarray(np.mean(logits, axis=0) - np.mean(logits), np.float32)


def _batch(step: int, options: Options, rng: random.Random) -> tuple[list[Prompt], list[int]]:
    """Lists of one size, and the slot of the match in each."""
    size = rng.randint(*_SAMPLED_SIZES) if options.id_sampling else _FIXED_SIZE
    # The lists share their labels and the match moves on, so that a liking for one cancels.
    labels = rng.sample(range(len(LABELS)), size) if options.id_sampling else range(size)
    first = rng.randrange(size)
    prompts, matches = [], []
    for number in range(step * LISTS_A_STEP, (step + 1) * LISTS_A_STEP):
        order = list(range(1, size))
        order.insert((first + number) % size, 0)
        prompt = _training_prompt(number, size, options.encoder)
        prompts.append(prompt.reordered(order).labelled(labels))
        matches.append(order.index(0))
    return prompts, matches


@lru_cache(maxsize=4096)  # Ablations train on the same lists.
def _training_prompt(number: int, size: int, encoder: str) -> Prompt:
    return listing_prompt(draw_list("training", number, size), encoder)


def _trainable(options: Options) -> tuple[Network, dict[str, Any]]:
    network = load_network(options, options.layers or _LAYERS.get(options.model))
    torch.manual_seed(0)
    return network, network.start_training()


def _adjusted(schedule: Schedule, options: Options, scale: float) -> Schedule:
    rate = schedule.learning_rate / (1 if options.lora_rank else _SLOWER_WITHOUT_LORA)
    return schedule._replace(steps=math.ceil(schedule.steps * scale), learning_rate=rate)
