"""A frozen sentence encoder that reads each text once."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from screenaudit.screeners.adapters.local.source import find, load_weights

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MOST_TOKENS = 256
_BATCH = 32
_MOST_REMEMBERED = 200_000


class Encoder:
    def __init__(self, name: str) -> None:
        from transformers import AutoModel, AutoTokenizer

        source = find(name)
        self.revision = source.revision()
        self._model = load_weights(source, AutoModel)
        self._tokenizer = AutoTokenizer.from_pretrained(source.name, **source.options)
        self._known: dict[str, NDArray[np.float32]] = {}

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        known = self._known
        fresh = sorted({text for text in texts if text not in known})
        if len(fresh) > _BATCH:  # So that a batch holds little padding.
            fresh.sort(key=lambda text: len(self._tokenizer.tokenize(text)))
        for start in range(0, len(fresh), _BATCH):
            batch = fresh[start : start + _BATCH]
            known.update(zip(batch, self._encode(batch), strict=True))
        width = self._model.config.hidden_size
        return np.array([known[text] for text in texts], np.float32).reshape(len(texts), width)

    def _encode(self, texts: list[str]) -> NDArray[np.float32]:
        import torch

        tokens = self._tokenizer(
            texts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        ).to(self._model.device)
        with torch.inference_mode():
            states = self._model(**tokens).last_hidden_state
        sums = (states * tokens.attention_mask.unsqueeze(-1)).sum(1)
        return np.asarray(torch.nn.functional.normalize(sums).cpu(), np.float32)


@functools.cache
def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """`name` is a hub name or a folder."""
    return Encoder(name)
