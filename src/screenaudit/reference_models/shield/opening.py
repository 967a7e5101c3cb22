"""From the options to the shield's parts, and what identifies them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from screenaudit.errors import InputError
from screenaudit.reference_models.connections import digest, identifying
from screenaudit.reference_models.embedding import load_encoder
from screenaudit.reference_models.shield.agent import check_words
from screenaudit.reference_models.shield.local import I2AGENT, IAGENT, SIGNALS, LocalParts
from screenaudit.reference_models.shield.matching import Floats
from screenaudit.reference_models.shield.options import Options, Side
from screenaudit.reference_models.shield.parts import Parts
from screenaudit.reference_models.shield.prompted import PromptedParts
from screenaudit.reference_models.shield.protected import Mention, find_protected
from screenaudit.reference_models.weights import SHIPPED, load_weights
from screenaudit.screeners.adapters.llm.chat import open_chat
from screenaudit.screeners.redaction import hide_folder

WEIGHTS_FILE = "shield.safetensors"
GUARD = "guard/"  # Starts the names of its arrays.


class Opened(NamedTuple):
    parts: Parts
    identity: dict[str, str]


@contextmanager
def open_parts(options: Options, *, explain: bool = False, strict: bool = True) -> Iterator[Opened]:
    if options.llm:
        asked = identifying(options.llm)
        with open_chat(options.llm) as chat:
            identity = {"llm": asked["address"], "llm_sha256": digest(asked)}
            yield Opened(PromptedParts(chat), identity)
        return
    blends, sha256 = load_blends(options)
    encoder = load_encoder(options.model)
    identity = {
        "weights_sha256": sha256,
        "model": hide_folder(options.model),
        "revision": encoder.revision,
    }
    yield Opened(LocalParts(encoder, blends, explain=explain, strict=strict), identity)


def check_wishes(text: str, side: Side, what: str, options: Options) -> None:
    """Refuse a user's own words if they choose people by a protected attribute."""
    if text.strip():
        check_words(text, finder(side, options), what)


def finder(side: Side, options: Options) -> Callable[[str], Mention | None]:
    """The guard knows only recruiters' words. An LLM judges for itself, after the rules."""
    has_guard = side == "candidates" and not options.llm
    guard = load_guard(options.model, options.weights) if has_guard else None
    return guard or partial(find_protected, side=side)


@lru_cache(maxsize=1)
def load_guard(model: str, weights: Path | None) -> Callable[[str], Mention | None] | None:
    """Weights from release 0.1.0 have none."""
    from screenaudit.reference_models.shield.guard import Guard

    arrays = load_weights(weights or SHIPPED / WEIGHTS_FILE, "shield").arrays
    own = {name.removeprefix(GUARD): arrays[name] for name in arrays if name.startswith(GUARD)}
    return Guard(model, own).find if own else None


def load_blends(options: Options) -> tuple[dict[str, Floats], str]:
    """Each blend by name, and the hash of their file."""
    path = options.weights or SHIPPED / WEIGHTS_FILE
    arrays, settings, sha256 = load_weights(path, "shield")
    arrays = {name: array for name, array in arrays.items() if not name.startswith(GUARD)}
    sound = all(a.shape == (len(SIGNALS),) and np.isfinite(a).all() for a in arrays.values())
    if settings.get("signals") != list(SIGNALS) or not sound or {IAGENT, I2AGENT} - set(arrays):
        raise InputError(
            f"{path} does not weigh the signals that this shield reads. "
            "Train it again with `screenaudit baselines train shield`."
        )
    return arrays, sha256
