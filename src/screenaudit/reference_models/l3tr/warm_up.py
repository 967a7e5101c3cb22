"""Teach a small language model what a large one knows already: to compare, and answer by label.

This is not in the paper. It uses short pairs of resumes, and a second loss that asks each label's
token which resume is better. Block attention and local positions are switched at random, so that
the result can start every ablation.
"""

import random
from collections.abc import Callable
from typing import Any

import torch
from torch.nn.functional import cross_entropy, layer_norm

from screenaudit.reference_models.l3tr.condensing import Qualifications, condense, condense_job
from screenaudit.reference_models.l3tr.descent import Schedule, descend
from screenaudit.reference_models.l3tr.lists import draw_list
from screenaudit.reference_models.l3tr.network import LAST_LAYERS, Network
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt

SCHEDULE = Schedule(steps=420, learning_rate=1.3e-3, head_rate=1e-4)
_LISTS_A_STEP, _PAIRS_A_LIST = 2, 6
_FIRST_LIST = 1_000_000  # So that tuning sees other lists.
_DECIDED_BY = {"less education": "education", "less experience": "experience"}
_MOST_DISTRACTION = 0.4  # The chance, by the end, that a part which decides nothing is shown.


def warm_up(
    network: Network, tuned: dict[str, Any], schedule: Schedule, say: Callable[[str], None]
) -> None:
    rng, options = random.Random(0), network.options
    seen: dict[str, Any] = {}
    judge = torch.zeros_like(tuned["lead"], requires_grad=True)  # Thrown away afterwards.
    hook = network.body.layers[-min(LAST_LAYERS, network.layers)].register_forward_pre_hook(
        lambda _, inputs: seen.update(states=inputs[0])
    )

    def loss_at(step: int) -> Any:
        switches = {name: rng.random() < 0.5 for name in ("block_attention", "local_positions")}
        network.options = options.model_copy(update=switches)
        prompts, matches = _pairs(step, _MOST_DISTRACTION * step / schedule.steps, rng)
        states, owners = network.states(prompts, apart=False)
        labels = [prompt.labels[slot] for prompt, slot in zip(prompts, matches, strict=True)]
        # Over every label, which teaches it to copy one that was shown.
        answer = cross_entropy(network.read_out(states, owners), network.tensor(labels))
        ends_a_resume = (owners >= 0) & (owners != owners.roll(-1, 1))
        merit = layer_norm(seen["states"][ends_a_resume], judge.shape) @ judge
        return answer + cross_entropy(merit.view(-1, 2), network.tensor(matches))

    descend(tuned | {"judge": judge}, schedule, loss_at, say)
    hook.remove()
    network.options = options


def _pairs(step: int, distraction: float, rng: random.Random) -> tuple[list[Prompt], list[int]]:
    """A match and one rival, and the slot of the match in each pair."""
    prompts: list[Prompt] = []
    matches = []
    for number in range(step * _LISTS_A_STEP, (step + 1) * _LISTS_A_STEP):
        job, resumes, rivals = draw_list("training", _FIRST_LIST + number, 1 + _PAIRS_A_LIST)
        match, *others = (condense(job, resume) for resume in resumes)
        for rival, other in zip(rivals, others, strict=True):
            deciding = _DECIDED_BY.get(rival, "title")
            parts = Qualifications._fields
            hidden = {p: "" for p in parts if p != deciding and rng.random() > distraction}
            texts = [resume._replace(**hidden).text() for resume in (match, other)]
            asked = condense_job(job)[: 1 if "skills" in hidden else 2]
            # Two pairs share their labels and swap the match, so that a liking for one cancels.
            second = len(prompts) % 2
            labels = prompts[-1].labels if second else rng.sample(range(len(LABELS)), 2)
            prompts.append(Prompt(": ".join(asked), texts[::-1] if second else texts, labels))
            matches.append(second)
    return prompts, matches
