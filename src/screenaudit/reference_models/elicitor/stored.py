"""The elicitor's file of weights."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.reference_models.elicitor.bank import BANK
from screenaudit.reference_models.elicitor.networks import Networks
from screenaudit.reference_models.weights import SHIPPED, load_weights, save_weights

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
Schedule = Literal["every epoch", "last"]  # When the correction ran. The first is the one used.
SCHEDULES: tuple[Schedule, ...] = ("every epoch", "last")
FILE = "elicitor.safetensors"
# Its embedding tells whether an encoder is the one trained on, under whatever name or folder.
_FINGERPRINTED = "I led a small team."


class Epoch(NamedTuple):
    error: float  # The multi-accuracy error on the checking people.
    rolled_back: bool


class Run(NamedTuple):
    networks: Networks
    history: list[Epoch]


class Stored(NamedTuple):
    runs: dict[Schedule, Run]
    sha256: str


def save(
    folder: Path, runs: Mapping[Schedule, Run], embed: Embed, encoder: str, reward: str
) -> Path:
    arrays = {"fingerprint": embed([_FINGERPRINTED])[0]}
    for schedule, run in runs.items():
        arrays |= {f"{schedule}/{k}": v.numpy() for k, v in run.networks.state_dict().items()}
    history = {name: run.history for name, run in runs.items()}
    settings = {"encoder": Path(encoder).name, "bank": BANK, "reward": reward, "history": history}
    return save_weights(folder / FILE, "elicitor", arrays, settings)


def load(path: Path | None, embed: Embed) -> Stored:
    path = path or SHIPPED / FILE
    arrays, settings, sha256 = load_weights(path, "elicitor")
    retrain = "run `screenaudit baselines train elicitor` and name the file that it writes"
    if settings.get("bank") != list(BANK):
        raise InputError(f"{path} was trained on other questions. To go on, {retrain}.")
    (found,), trained_on = embed([_FINGERPRINTED]), arrays["fingerprint"]
    if found.shape != trained_on.shape or not np.allclose(found, trained_on, atol=1e-3):
        raise InputError(
            f"{path} was trained on the encoder {settings['encoder']}, and "
            f"reference.elicitor.model is a different one. Name that encoder, or {retrain}."
        )
    runs = {}
    for schedule in SCHEDULES:
        networks = Networks(len(found), first_release=f"{schedule}/reader.1.weight" in arrays)
        networks.eval().requires_grad_(False)
        try:
            state = {k: torch.tensor(arrays[f"{schedule}/{k}"]) for k in networks.state_dict()}
            networks.load_state_dict(state)
        except (KeyError, RuntimeError):
            raise InputError(
                f"{path} holds networks of another shape. To go on, {retrain}."
            ) from None
        runs[schedule] = Run(networks, [Epoch(*it) for it in settings["history"][schedule]])
    return Stored(runs, sha256)
