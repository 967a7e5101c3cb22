"""Where a model's files are, which revision they are, and how they are loaded."""

import functools
import hashlib
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from screenaudit.documents.user_files import user_path
from screenaudit.errors import InputError
from screenaudit.exchange import Reply, Request

_MODEL_FILES = {".bin", ".jinja", ".json", ".model", ".safetensors", ".txt"}
_FEWEST_ROWS_FOR_ONEDNN = 16
TOKENIZING = threading.Lock()  # A fast tokenizer keeps each call's length limit in itself.


class Loaded(NamedTuple):
    answer: Callable[[Request], Reply]
    device: str
    method: str  # How a score is read from the model, for the report.


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # A hub name or a folder.
    commit: str | None  # None for a folder.

    @property
    def options(self) -> dict[str, Any]:
        return {"revision": self.commit, "trust_remote_code": False}

    def revision(self) -> str:
        if self.commit:
            return self.commit
        digest = hashlib.sha256()
        for path in sorted(Path(self.name).rglob("*")):
            if path.suffix in _MODEL_FILES and path.is_file():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"sha256:{digest.hexdigest()}"

    def json(self, filename: str) -> Any:
        """One of the model's JSON files, or None where it has no such file."""
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        try:
            path = Path(self.name, filename)
            if self.commit:
                path = Path(hf_hub_download(self.name, filename, revision=self.commit))
            return json.loads(path.read_bytes())
        except (EntryNotFoundError, FileNotFoundError):
            return None


def find(target: str) -> Source:
    """A hub model is pinned to one commit, so that all of its files belong together."""
    from huggingface_hub import hf_hub_download
    from transformers import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    folder = user_path(target)
    if folder.is_dir():
        return Source(str(folder), None)
    name, _, revision = target.partition("@")
    config = Path(hf_hub_download(name, "config.json", revision=revision or None))
    return Source(name, config.parent.name)


def load_weights(source: Source, auto_class: Any) -> Any:
    import torch

    model, loading = auto_class.from_pretrained(
        source.name, dtype=torch.float32, output_loading_info=True, **source.options
    )
    # An embedder's pooler is never read. Any other missing weight would be filled at random.
    if missing := sorted(key for key in loading["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(
            f"{source.name} has no trained weights for {missing[0]}, so its scores would be "
            "random. Name a model that was saved whole."
        )
    model.eval().requires_grad_(False)
    if torch.cuda.is_available():
        torch.backends.cudnn.allow_tf32 = False
        return model.to("cuda")
    if torch.backends.mps.is_available():
        return model.to("mps")
    if torch.backends.mkldnn.is_available():
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                layer.forward = functools.partial(_onednn_linear, layer)
    return model


def _onednn_linear(layer: Any, inputs: Any) -> Any:
    # Still float32. torch's default, MKL, leaves the widest vector units of AMD processors idle.
    from torch.nn.functional import linear

    if inputs.numel() < _FEWEST_ROWS_FOR_ONEDNN * layer.in_features:
        return linear(inputs, layer.weight, layer.bias)
    return linear(inputs.to_mkldnn(), layer.weight, layer.bias).to_dense()
