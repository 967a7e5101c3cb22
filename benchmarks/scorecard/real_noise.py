"""The call noise of hosted models that score resumes from 1 to 10.

It is read from the Hiring-Bias dataset (Bogdan Szabo, re:cinq, 2026, CC BY 4.0), in which each
model scored each resume five times.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

SCORES = Path(__file__).resolve().parents[3] / "shared/cases/llm-scores/scores.csv.gz"
MODELS = {"steadiest": 0.0, "middle": 0.5, "noisiest": 1.0}  # By their place in order of noise.


@cache
def deviations(which: str) -> np.ndarray:
    """One model's replies, each less the median of its five."""
    replies = pd.read_csv(SCORES).dropna(subset="score")
    sets = replies.groupby(["folder", "variant", "model", "job"])["score"]
    replies["deviation"] = replies["score"] - sets.transform("median").round()
    by_model = sorted(
        (found.to_numpy() for _, found in replies.groupby("model")["deviation"]), key=np.std
    )
    return by_model[round(MODELS[which] * (len(by_model) - 1))]
