"""Fitting the regression to the human judgments, and distilling it into the language model."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.judge.draw import HIGHEST, LOWEST
from screenaudit.reference_models.judge.human import NOT_GIVEN, read_study
from screenaudit.reference_models.judge.judges import load_judges
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.regression import Regression, fit
from screenaudit.reference_models.judge.tuned import (
    ALPHA,
    MOST_SHOWN,
    RANK,
    Adapter,
    open_base,
    prompt_for,
)
from screenaudit.reference_models.weights import save_weights

SEED = 0
STEPS, BATCH = 150, 12
LEARNING_RATE = 3e-3
WARM_UP = 0.1  # Of the steps.
REPORTS = 5


def train(
    out: Path, options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Path]:
    if options.judgments:
        cells = read_study(options.judgments).cells
        regression = fit(cells)
        say(f"Fitted the regression to {sum(cell.n for cell in cells):,} human judgments.")
    else:
        regression = load_judges(options.weights).regression
        say(f"The regression is kept as it is, and only the language model is tuned. {NOT_GIVEN}")
    adapter = distil(regression, options.model, scale=scale, say=say)
    settings = {
        "base": options.model,
        "revision": open_base(options.model)[0].revision(),
        "steps": _steps(scale),
        "batch": BATCH,
        "learning_rate": LEARNING_RATE,
        "seed": SEED,
    }
    arrays = {**regression._asdict(), **adapter}
    return [save_weights(out / "judge.safetensors", "judge", arrays, settings)]


def distil(teacher: Regression, base: str, *, scale: float, say: Callable[[str], None]) -> Adapter:
    """Tune on made-up picks. The targets come from the regression: they are not human answers."""
    source, tokenizer, points = open_base(base)
    import peft
    import torch
    import transformers

    torch.manual_seed(SEED)
    rng, steps = np.random.default_rng(SEED), _steps(scale)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        source.name, dtype=torch.bfloat16, **source.options
    )
    config = peft.LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=["q", "v"])
    peft.get_peft_model(model, config).eval()  # No pick is seen twice, so dropout only adds noise.
    tuned = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(tuned.values(), lr=LEARNING_RATE, weight_decay=0, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, WARM_UP * steps, steps)

    losses = []
    for step in range(1, steps + 1):
        members = rng.integers(2, MOST_SHOWN + 1)
        picks = [_made_up_ratings(rng, members) for _ in range(BATCH)]
        prompts = tokenizer(list(map(prompt_for, picks)), padding=True, return_tensors="pt")
        loss = _answer_loss(model, prompts, np.array(list(map(teacher.shares, picks))), points)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % max(1, steps // REPORTS) == 0:
            say(f"Step {step} of {steps}: {np.mean(losses):.3f} nats from the regression.")
            losses = []
    return {
        re.sub(r"lora_([AB])\..*", r"\1", name): weight.detach().half().numpy()
        for name, weight in tuned.items()
    }


def _steps(scale: float) -> int:
    return max(2, round(STEPS * scale))


def _made_up_ratings(rng: np.random.Generator, members: Any) -> NDArray[np.float64]:
    ratings = rng.normal(rng.uniform(LOWEST, HIGHEST), rng.uniform(0.2, 2.5), members)
    # People give whole numbers, and screeners do not.
    return np.asarray(np.clip(ratings.round(rng.choice([0, 2])), LOWEST, HIGHEST), float)


def _answer_loss(model: Any, prompts: Any, shares: NDArray[np.float64], points: list[int]) -> Any:
    """Next-token loss on the answer alone, with nothing for the prompt. Each token's target is the
    teacher's whole distribution, which is what endless sampled targets would average to."""
    import torch

    targets, tokens = torch.tensor(shares, dtype=torch.float32), torch.tensor(points)
    answers = tokens[torch.distributions.Categorical(targets).sample()]
    with torch.autocast("cpu", torch.bfloat16):
        begun = model.prepare_decoder_input_ids_from_labels(answers)
        logits = model(**prompts, decoder_input_ids=begun, use_cache=False).logits
    predicted = logits.float().log_softmax(-1)[..., tokens]
    return torch.nn.functional.kl_div(predicted, targets, reduction="none").sum(-1).mean()
