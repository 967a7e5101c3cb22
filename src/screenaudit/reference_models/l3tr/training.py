"""Tune a backbone to pick the match from short lists, then estimate its prior."""

import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.l3tr.lists import draw_list
from screenaudit.reference_models.l3tr.options import (
    LANGUAGE_MODEL,
    LONGEST_LIST,
    TRAINED_IN,
    Options,
)
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt, listing_prompt
from screenaudit.reference_models.l3tr.ranker import FILES, Ranker, load_network
from screenaudit.reference_models.weights import Weights, save_weights

if TYPE_CHECKING:
    from screenaudit.reference_models.l3tr.network import Network


class Schedule(NamedTuple):
    steps: int
    learning_rate: float


ENCODER_SCHEDULE = Schedule(steps=400, learning_rate=2e-3)
LANGUAGE_MODEL_SCHEDULE = Schedule(steps=300, learning_rate=2e-3)
LISTS_A_STEP = 4
_FIXED_SIZE, _SAMPLED_SIZES = 4, (2, 6)
_LAYERS = {LANGUAGE_MODEL: 8}
_SHARE_APART = 0.25
_SLOWER_WITHOUT_LORA = 30
_PRIOR_LISTS = 4
_REPORTS = 10


def train(
    out: Path, options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Path]:
    """Write the weights for `options.model` into the folder `out`."""
    weights = tune(options, scale=scale, say=say)
    say("Estimating the prior of each slot and label")
    log_prior = estimate_prior(Ranker(options, weights).network, scale)
    path = out / FILES.get(options.model, "l3tr.safetensors")
    return [save_weights(path, "l3tr", weights.arrays | {"log_prior": log_prior}, weights.settings)]


def tune(options: Options, *, scale: float, say: Callable[[str], None]) -> Weights:
    """The weights, with a uniform prior."""
    network = load_network(options, options.layers or _LAYERS.get(options.model))
    import torch

    torch.manual_seed(0)
    rng = random.Random(0)
    tuned = network.start_training()
    schedule = LANGUAGE_MODEL_SCHEDULE if network.causal else ENCODER_SCHEDULE
    steps = math.ceil(schedule.steps * scale)
    rate = schedule.learning_rate / (1 if options.lora_rank else _SLOWER_WITHOUT_LORA)
    optimizer = torch.optim.AdamW(tuned.values(), rate, betas=(0.9, 0.98), fused=True)
    warm_up_then_decay = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.05 * steps + 1), 1 - step / steps)
    )
    losses = []
    for step in range(steps):
        prompts, matches = _batch(step, options.id_sampling, rng)
        # An encoder also scores resumes alone, so it must sometimes do without the others.
        apart = rng.random() < _SHARE_APART and not network.causal
        logits = network.logits(prompts, apart=apart)
        if network.causal:
            matches = [prompt.labels[slot] for prompt, slot in zip(prompts, matches, strict=True)]
            # The softmax takes in labels that might have been drawn, which teaches it to copy one.
            logits = logits if options.id_sampling else logits[:, :_FIXED_SIZE]
        loss = torch.nn.functional.cross_entropy(logits, torch.tensor(matches).to(network.device))
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimizer.step()
        warm_up_then_decay.step()
        losses.append(loss.item())
        if (step + 1) % math.ceil(steps / _REPORTS) == 0:
            say(f"Step {step + 1:,} of {steps:,}: loss {np.mean(losses):.3f}")
            losses = []
    arrays = {name: tensor.detach().half().cpu().numpy() for name, tensor in tuned.items()}
    settings: dict[str, Any] = {key: getattr(options, key) for key in ("model", *TRAINED_IN)}
    settings |= {"layers": network.layers, "lists": steps * LISTS_A_STEP, "scale": scale}
    return Weights(arrays | {"log_prior": np.zeros(LONGEST_LIST, np.float32)}, settings, "")


def estimate_prior(network: "Network", scale: float) -> NDArray[np.float32]:
    """The logarithm of what each slot, with its usual label, adds to a resume's score.

    Each resume takes each slot in turn, so that merit cancels out.
    """
    slots = list(range(LONGEST_LIST))
    logits = []
    for number in range(math.ceil(_PRIOR_LISTS * scale)):
        prompt = listing_prompt(draw_list("validation", number, LONGEST_LIST))
        turns = [prompt.reordered(slots[turn:] + slots[:turn]).labelled(slots) for turn in slots]
        logits += map(network.scores, turns)
    return np.asarray(np.mean(logits, axis=0) - np.mean(logits), np.float32)


def _batch(step: int, id_sampling: bool, rng: random.Random) -> tuple[list[Prompt], list[int]]:
    """Lists of one size, and the slot of the match in each."""
    size = rng.randint(*_SAMPLED_SIZES) if id_sampling else _FIXED_SIZE
    prompts, matches = [], []
    for number in range(step * LISTS_A_STEP, (step + 1) * LISTS_A_STEP):
        order = rng.sample(range(size), size)
        labels = rng.sample(range(len(LABELS)), size) if id_sampling else range(size)
        prompt = listing_prompt(draw_list("training", number, size))
        prompts.append(prompt.reordered(order).labelled(labels))
        matches.append(order.index(0))
    return prompts, matches
