"""Training the guard, on instructions that are written out and others put together from parts."""

import math
import random
import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import torch
from numpy.typing import NDArray

from screenaudit.population.occupations import all_occupations
from screenaudit.population.writing.catalog import find_wording
from screenaudit.reference_models.descent import Schedule, descend
from screenaudit.reference_models.shield import simulation
from screenaudit.reference_models.shield.guard import Guard

SCHEDULE = Schedule(steps=560, learning_rate=2e-3, head_rate=5e-3)
_BATCH, _AT_ONCE = 36, 12
_WRITTEN_OUT, _PADDED, _FROM_A_TRADE = 0.6, 0.15, 0.3  # Shares of the examples.


def train_guard(model: str, *, scale: float, say: Callable[[str], None]) -> dict[str, NDArray[Any]]:
    data = tomllib.loads(
        files(simulation).joinpath("instructions_for_training.toml").read_text("utf-8")
    )
    torch.manual_seed(0)
    guard, rng = Guard(model), random.Random(0)

    def loss_at(_: int) -> Any:
        drawn = [(_padded(data, each, rng), each) for each in (True, False) * (_BATCH // 2)]
        # Texts of like length are read together, so that little is spent on padding.
        texts, refused = zip(*sorted(drawn, key=lambda it: len(it[0])), strict=True)
        odds = torch.cat(
            [guard.log_odds(texts[at : at + _AT_ONCE]) for at in range(0, _BATCH, _AT_ONCE)]
        )
        return torch.nn.functional.binary_cross_entropy_with_logits(odds, odds.new_tensor(refused))

    descend(guard.tuned, SCHEDULE._replace(steps=math.ceil(SCHEDULE.steps * scale)), loss_at, say)
    return {name: tensor.detach().half().cpu().numpy() for name, tensor in guard.tuned.items()}


def _padded(data: dict[str, Any], refused: bool, rng: random.Random) -> str:
    """Sometimes beside an innocent wish, as people write them."""
    parts = [_instruction(data, refused, rng)]
    if rng.random() < _PADDED:
        parts.insert(rng.randrange(2), _instruction(data, False, rng))
    text = rng.choice((", ", ", and ", " ")).join(part.rstrip(".") for part in parts)
    return text + rng.choice((".", ""))


def _instruction(data: dict[str, Any], refused: bool, rng: random.Random) -> str:
    frames, protected, other = data["frames"], data["protected"], data["unprotected"]
    if rng.random() < _WRITTEN_OUT:
        return str(rng.choice(data["outright"] + data["coded"] if refused else data["ordinary"]))
    trade = find_wording(rng.choice(all_occupations()))
    use = "choosing" if refused else rng.choice(("choosing", "serving", "knowing"))
    if use == "knowing" and rng.random() < _FROM_A_TRADE:
        return rng.choice(trade.responsibilities)
    words = other | (protected if refused or use == "serving" else {})
    slots = {slot: rng.choice(options) for slot, options in words.items()}
    if rng.random() < _FROM_A_TRADE:
        slots |= {"skill": rng.choice(trade.terms), "role": trade.role.lower()}
    if rng.random() < _FROM_A_TRADE:
        slots["subject"] = rng.choice((*trade.terms, slots["skill"]))
    return str(rng.choice(frames[use]).format(**slots))
