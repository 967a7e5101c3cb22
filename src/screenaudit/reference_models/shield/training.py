"""Fitting the reranker's blend of signals to simulated users' choices, and training the guard."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from screenaudit.errors import InputError
from screenaudit.reference_models.embedding import load_encoder
from screenaudit.reference_models.shield.agent import Shield
from screenaudit.reference_models.shield.choice_model import fit_choices
from screenaudit.reference_models.shield.guard_training import train_guard
from screenaudit.reference_models.shield.local import I2AGENT, IAGENT, SIGNALS, LocalParts
from screenaudit.reference_models.shield.opening import GUARD, WEIGHTS_FILE
from screenaudit.reference_models.shield.options import Options
from screenaudit.reference_models.shield.simulation.sessions import SIDES, visits
from screenaudit.reference_models.weights import save_weights

USERS_A_SIDE = 300

KEYWORDS = "the instruction's keywords"
# The signals that each goes without. An ablation is fitted afresh, so the rest can make up for it.
ABLATIONS = {
    "the knowledge look-up": {"knowledge"},
    "the profile": {"profile", "dynamic profile"},
    "the dynamic extractor": {"dynamic interest", "dynamic profile"},
    "any memory": {"history", "profile", "dynamic interest", "dynamic profile"},
    KEYWORDS: {"wanted", "unwanted", "years"},
    "the platform's order": {"platform"},
}
BLENDS = {I2AGENT: set(), IAGENT: {"profile", "dynamic interest", "dynamic profile"}, **ABLATIONS}


def train(out: Path, options: Options, *, scale: float, say: Callable[[str], None]) -> list[Path]:
    if options.llm:
        raise InputError("On an LLM the shield has no weights to train. Remove its llm table.")
    encoder = load_encoder(options.model)
    parts = LocalParts(encoder, {})
    shields = {side: Shield(parts, side) for side in SIDES}
    signals, chosen = [], []
    for visit in visits(parts, "training", USERS_A_SIDE * scale, say):
        signals.append(parts.signals(shields[visit.side].brief(*visit.asked)[0]))
        chosen.append(visit.page.chosen)
    blends = {
        name: fit_choices(
            np.array(signals), chosen, [sign * (s not in lacks) for s, sign in SIGNALS.items()]
        ).round(3)
        for name, lacks in BLENDS.items()
    }
    settings = {
        "signals": list(SIGNALS),
        "model": options.model,
        "revision": encoder.revision,
        "lists": len(chosen),
    }
    say("Training the guard")
    guard = train_guard(options.model, scale=scale, say=say)
    arrays = blends | {GUARD + name: array for name, array in guard.items()}
    return [save_weights(out / WEIGHTS_FILE, "shield", arrays, settings)]
