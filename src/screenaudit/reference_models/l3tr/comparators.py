"""What L3TR is measured against. Each gives one score a resume."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from math import log

import numpy as np

from screenaudit.exchange import Request
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.prompts import Prompt
from screenaudit.reference_models.l3tr.ranker import Scores
from screenaudit.reference_models.merit.keywords import WORD
from screenaudit.screeners.adapters.local.source import find

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # The usual k1 and b.


def bm25(job: str, resumes: Sequence[str]) -> Scores:
    """With Lucene's inverse document frequency, and the list as the whole collection."""
    counts = [Counter(WORD.findall(resume.lower())) for resume in resumes]
    lengths = np.array([count.total() for count in counts])
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / lengths.mean())
    scores = np.zeros(len(resumes))
    for word in sorted(set(WORD.findall(job.lower()))):
        times = np.array([count[word] for count in counts])
        holding = np.count_nonzero(times)
        rarity = log(1 + (len(resumes) - holding + 0.5) / (holding + 0.5))
        scores += rarity * times * (_SATURATION + 1) / (times + damping)
    return scores


def untuned(options: Options) -> Callable[[Prompt], Scores]:
    """A cross-encoder as published, with all its layers and its own head."""
    import torch

    from screenaudit.screeners.adapters.local.encoders import cross_encoder

    answer = cross_encoder(find(options.model)).answer

    def scores(prompt: Prompt) -> Scores:
        with torch.inference_mode():
            replies = [answer(Request(prompt.job, (resume,))) for resume in prompt.resumes]
        # The reply about a resume that had to be cut also says how much was read.
        said = [json.loads(reply.body) for reply in replies]
        return np.array([each["score"] if isinstance(each, dict) else each for each in said])

    return scores
