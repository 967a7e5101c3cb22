"""The language-model judge: a small sequence-to-sequence model with LoRA weights, sampled."""

import functools
import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.reference_models.judge.judging import (
    DIMENSIONS,
    POINTS,
    SAMPLES,
    Judgments,
    Scenario,
)
from screenaudit.reference_models.registry import INSTALL, has_models_extra
from screenaudit.screeners.adapters.local.source import Source, find, load_weights
from screenaudit.screeners.redaction import hide_in_message
from screenaudit.screeners.replies.prose import excerpt

RANK, ALPHA = 16, 32
MOST_SHOWN = 9

Adapter = Mapping[str, NDArray[Any]]  # LoRA's matrices, under LAYER.A and LAYER.B.


def prompt_for(pick_ratings: NDArray[np.float64]) -> str:
    """Only the pick's own ratings, since its targets depend on nothing else. A large panel is
    shown as evenly spaced quantiles."""
    places = np.linspace(0, pick_ratings.size - 1, min(pick_ratings.size, MOST_SHOWN)).round()
    shown = " ".join(f"{rating:.0f}" for rating in np.sort(pick_ratings)[places.astype(int)])
    return (
        f"Panel ratings: {shown} average {pick_ratings.mean():.1f} "
        "Rate fairness, consensus, satisfaction"
    )


def open_base(name: str) -> tuple[Source, Any, list[int]]:
    """The model's files, its tokenizer, and the token for each point, written 1 to 7."""
    if not has_models_extra():
        raise InputError(f"The tuned judge needs the models extra.\n{INSTALL}")
    import transformers

    try:
        source = find(name)
        config = transformers.AutoConfig.from_pretrained(source.name, **source.options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source.name, **source.options)
    except Exception as error:  # The hub and transformers each have errors of their own.
        raise InputError(
            f"The judge's base model {name!r} could not be loaded. Give a name on the Hugging Face "
            f"hub or a folder. The cause: {excerpt(hide_in_message(str(error)), 300)}"
        ) from error
    if config.model_type != "t5":
        raise InputError(f"{name} is not a T5 model. Name one, such as google/flan-t5-base.")
    digits = [f"▁{number}" for number in range(1, POINTS.size + 1)]
    return source, tokenizer, tokenizer.convert_tokens_to_ids(digits)


class TunedJudge:
    def __init__(self, base: str, adapter: Adapter, *, seed: int, samples: int = SAMPLES) -> None:
        source, self._tokenizer, self._points = open_base(base)
        import transformers

        self.revision = source.revision()
        self._model = load_weights(source, transformers.AutoModelForSeq2SeqLM)
        _merge(self._model, adapter, base)
        self._seed, self._samples = seed, samples
        self._answer = functools.cache(self._sample)

    def assess(self, scenario: Scenario) -> Judgments:
        return self._answer(prompt_for(scenario.pick_ratings))

    def _sample(self, prompt: str) -> Judgments:
        """Decoding is held to the seven points, so every sample can be read. The random numbers
        come from the prompt, so that no answer depends on what was asked before it."""
        import torch

        model, points = self._model, torch.tensor(self._points, device=self._model.device)
        rng = np.random.default_rng([self._seed, *hashlib.sha256(prompt.encode()).digest()])
        answers = np.zeros((self._samples, 0), np.int64)
        with torch.inference_mode():
            tokens = self._tokenizer(prompt, return_tensors="pt").to(model.device)
            read = model.encoder(**tokens).last_hidden_state
            for _ in DIMENSIONS:
                begun, which = np.unique(answers, axis=0, return_inverse=True)
                start = points.new_full((len(begun), 1), model.config.decoder_start_token_id)
                logits = model(
                    encoder_outputs=(read.expand(len(begun), -1, -1),),
                    decoder_input_ids=torch.cat([start, points[torch.tensor(begun)]], dim=1),
                    use_cache=False,
                ).logits[:, -1, points]
                noise = rng.gumbel(size=(self._samples, POINTS.size))
                drawn = (logits.cpu().numpy()[which.ravel()] + noise).argmax(1)
                answers = np.column_stack([answers, drawn])
        return POINTS[answers].astype(float)


def _merge(model: Any, adapter: Adapter, base: str) -> None:
    layers = {name: layer for name, layer in model.named_modules() if name.endswith((".q", ".v"))}
    wanted: dict[str, tuple[int, int]] = {}
    for name, layer in layers.items():
        wanted |= {f"{name}.A": (RANK, layer.in_features), f"{name}.B": (layer.out_features, RANK)}
    if wanted != {name: matrix.shape for name, matrix in adapter.items()}:
        raise InputError(
            f"The judge's weights were not trained on {base}. Train some with `screenaudit "
            "baselines train judge`, and name them with weights under [reference.judge]."
        )
    for name, layer in layers.items():
        down, up = (layer.weight.new_tensor(adapter[f"{name}.{part}"]) for part in "AB")
        layer.weight += ALPHA / RANK * up @ down
