"""Gradient descent with a rate that rises and then decays."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch

_REPORTS = 10


class Schedule(NamedTuple):
    steps: int
    learning_rate: float
    head_rate: float


def descend(
    tuned: Mapping[str, Any],
    schedule: Schedule,
    loss_at: Callable[[int], Any],
    say: Callable[[str], None],
) -> None:
    steps = schedule.steps
    groups = [
        {"params": [tensor for name, tensor in tuned.items() if name != "head"]},
        {"params": [tuned["head"]], "lr": schedule.head_rate},
    ]
    optimizer = torch.optim.AdamW(groups, schedule.learning_rate, betas=(0.9, 0.98), fused=True)
    rise_then_decay = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.05 * steps + 1), 1 - step / steps)
    )
    losses = []
    for step in range(steps):
        loss = loss_at(step)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimizer.step()
        rise_then_decay.step()
        losses.append(loss.item())
        if (step + 1) % math.ceil(steps / _REPORTS) == 0:
            say(f"Step {step + 1:,} of {steps:,}: loss {np.mean(losses):.3f}")
            losses = []
