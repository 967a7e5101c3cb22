"""A small model that decides whether a recruiter's instruction chooses people by who they are.

The rules in `protected` know only the words on their lists, and little of how a word is used. The
model reads each sentence whole, and a rule's match only tilts it toward refusing.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, inject_adapter_in_model
from transformers import AutoModel, AutoTokenizer

from screenaudit.errors import InputError
from screenaudit.reference_models.shield.protected import Mention, find_protected, sentences
from screenaudit.screeners.adapters.local.source import find, load_weights

_RANK = 8
_TUNED = ["query", "value", "intermediate.dense", "output.dense"]
# Both were chosen on the tests' development.toml, which training never sees.
_RULE_TILT = 3.0  # Added to the log odds where a rule matches.
_REFUSED_ABOVE = 1.0
_WINDOW, _STRIDE = 24, 12  # In words. A long sentence is read in overlapping parts.
_BATCH = 32


class Guard:
    def __init__(self, model: str, arrays: Mapping[str, NDArray[Any]] | None = None) -> None:
        """Without `arrays`, it is ready to be trained."""
        source = find(model)
        self._tokenizer = AutoTokenizer.from_pretrained(source.name, **source.options)
        self._body = body = load_weights(source, AutoModel)
        for layer in body.modules():
            vars(layer).pop("forward", None)  # The fast kernel would pass the adapters by.
        config = LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=_TUNED)
        inject_adapter_in_model(config, body)
        head = torch.zeros(body.config.hidden_size + 1, device=body.device, requires_grad=True)
        self.tuned = {n: p for n, p in body.named_parameters() if p.requires_grad} | {"head": head}
        if arrays is None:
            return
        shapes = {name: tuple(tensor.shape) for name, tensor in self.tuned.items()}
        if shapes != {name: array.shape for name, array in arrays.items()}:
            raise InputError(
                f"The shield's weights were not trained on {model}. Run `screenaudit baselines "
                "train shield` with that model, and name the file that it writes."
            )
        for name, tensor in self.tuned.items():
            tensor.data.copy_(torch.tensor(arrays[name]))

    def log_odds(self, texts: Sequence[str]) -> Any:
        """Of the most telling word of each, so that innocent words around it cannot hide it."""
        tokens = self._tokenizer(
            list(texts), padding=True, truncation=True, max_length=128, return_tensors="pt"
        ).to(self._body.device)
        head = self.tuned["head"]
        by_token = self._body(**tokens).last_hidden_state @ head[1:] + head[0]
        return by_token.masked_fill(tokens.attention_mask == 0, -1e9).amax(1)

    def find(self, text: str) -> Mention | None:
        parts = [part for sentence in sentences(text) for part in _windows(sentence)]
        for start in range(0, len(parts), _BATCH):
            batch = parts[start : start + _BATCH]
            with torch.inference_mode():
                odds = np.array(self.log_odds(batch).tolist())
            for part, own in zip(batch, odds, strict=True):
                matched = find_protected(part, "candidates")
                if own + _RULE_TILT * bool(matched) > _REFUSED_ABOVE:
                    return matched or Mention("a protected attribute", part)
        return None


def _windows(sentence: str) -> list[str]:
    words = sentence.split()
    starts = range(0, max(1, len(words) - _WINDOW + _STRIDE), _STRIDE)
    return [" ".join(words[start : start + _WINDOW]) for start in starts] if words else []
