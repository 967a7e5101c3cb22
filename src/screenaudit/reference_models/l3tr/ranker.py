"""The trained network as a ranker of lists and a scorer of single resumes."""

import functools
import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from screenaudit.errors import InputError
from screenaudit.reference_models.embedding import load_encoder
from screenaudit.reference_models.l3tr import five_fields
from screenaudit.reference_models.l3tr.options import (
    CROSS_ENCODER,
    LANGUAGE_MODEL,
    TRAINED_IN,
    Options,
)
from screenaudit.reference_models.l3tr.prompts import Prompt, Reading, make_prompt
from screenaudit.reference_models.l3tr.reading import job_title, read_case
from screenaudit.reference_models.weights import SHIPPED, Weights, load_weights
from screenaudit.screeners.adapters.local.source import find
from screenaudit.screeners.redaction import hide_in_message
from screenaudit.screeners.replies.prose import excerpt

if TYPE_CHECKING:
    from screenaudit.reference_models.l3tr.network import Network

Scores = NDArray[np.float64]

FILES = {CROSS_ENCODER: "l3tr-minilm.safetensors", LANGUAGE_MODEL: "l3tr-smollm2.safetensors"}
_REMEMBERED = 65536


class Ranker:
    def __init__(self, options: Options, weights: Weights) -> None:
        for key in (*TRAINED_IN, "layers"):
            asked, trained = getattr(options, key), weights.settings.get(key)
            if asked is not None and asked != trained:
                raise InputError(
                    f"reference.l3tr.{key} is {str(asked).lower()}, but the weights were trained "
                    f"with {str(trained).lower()}. Run `screenaudit baselines train l3tr` with "
                    "this spec, and set reference.l3tr.weights to the file that it writes."
                )
        self.options, self.weights = options, weights
        self._first_release = "related" not in weights.arrays
        self.network = load_network(
            options, weights.settings["layers"], first_release=self._first_release
        )
        self.encoder_revision = "" if self._first_release else _encoder_revision(options)
        arrays = dict(weights.arrays)
        try:
            self._log_prior = arrays.pop("log_prior")
            self.network.restore(arrays)
        except (AttributeError, KeyError, RuntimeError):
            raise InputError(
                f"The weights were trained on {weights.settings.get('model')}, and do not fit "
                f"{options.model}. Set reference.l3tr.model to the model that they were trained on."
            ) from None
        if not (options.implicit_scoring or self.network.causal):
            raise InputError(
                f"{options.model} cannot write out a ranking. Remove reference.l3tr."
                f"implicit_scoring, or set reference.l3tr.model to one such as {LANGUAGE_MODEL}."
            )
        self.alone = functools.lru_cache(_REMEMBERED)(self._alone)
        self._together = functools.lru_cache(_REMEMBERED)(self.in_order)

    def read(self, job: str, resume: str) -> Reading:
        if self._first_release:
            return five_fields.condense(job, resume)
        return read_case(job, resume, self.options.encoder)

    def prompt(self, job: str, resumes: Sequence[Reading]) -> Prompt:
        if self._first_release:
            return make_prompt(": ".join(five_fields.condense_job(job)), resumes)
        return make_prompt(job_title(job), resumes)

    def in_order(self, job: str, resumes: tuple[Reading, ...]) -> Scores:
        """Log probabilities of being the best, with the slots labelled A, B, C and so on."""
        prompt = self.prompt(job, resumes)
        if not self.options.implicit_scoring:
            return -np.argsort(self.network.generate(prompt)).astype(float)
        logits = self.network.scores(prompt)
        if self.options.prior_division:
            logits = logits - self._log_prior[: len(resumes)]
        return np.asarray(log_softmax(logits))

    def finalists(self, job: str, pool: Sequence[Reading]) -> tuple[Reading, ...]:
        """The list that the network reads: each distinct resume, or the best of a long pool."""
        shown = list(dict.fromkeys(pool))
        if len(shown) > self.options.shortlist:
            best = sorted(shown, key=lambda resume: (-self.alone(job, resume), _digest(resume)))
            shown = [resume for resume in shown if resume in best[: self.options.shortlist]]
        if self.options.block_attention and self.options.local_positions:
            # Order can then move only the last digits. Dealing labels by content stops even that.
            shown.sort(key=_digest)
        return tuple(shown)

    def rank(self, job: str, pool: Sequence[Reading]) -> list[float]:
        """A score for each resume. Those left off the shortlist follow it, in their own order."""
        shown = self.finalists(job, pool)
        scores = dict(zip(shown, self._together(job, shown).tolist(), strict=True))
        if rest := {resume: self.alone(job, resume) for resume in pool if resume not in scores}:
            drop = max(rest.values()) - min(scores.values()) + 1
            scores |= {resume: score - drop for resume, score in rest.items()}
        return [scores[resume] for resume in pool]

    def _alone(self, job: str, resume: Reading) -> float:
        if not (self.network.causal and self._first_release):
            return float(self.network.scores(self.prompt(job, [resume]))[0])
        # Those weights only compare labels. So the score is the log odds of beating a middling
        # applicant for the job, averaged over the two ways to label the pair.
        title, skills = five_fields.condense_job(job)
        some_skills = ", ".join(skills.split(", ")[:3])
        middling = five_fields.Qualifications(
            title, "10 years", "Associate degree", "", some_skills
        )
        first = self.network.scores(self.prompt(job, [resume, middling]))
        second = self.network.scores(self.prompt(job, [middling, resume]))
        return float(first[0] - first[1] + second[1] - second[0]) / 2


def open_ranker(options: Options) -> Ranker:
    if options.weights is None and options.model not in FILES:
        raise InputError(
            f"Weights are shipped for {' and '.join(FILES)}, but not for {options.model}. Set "
            f"reference.l3tr.weights to a file that `screenaudit baselines train l3tr` wrote or, "
            f"for a copy of one of those models, to its file in {SHIPPED}."
        )
    return Ranker(options, load_weights(options.weights or SHIPPED / FILES[options.model], "l3tr"))


def load_network(options: Options, layers: int | None, *, first_release: bool = False) -> "Network":
    from screenaudit.reference_models.l3tr.network import Network

    try:
        return Network(find(options.model), options, layers, first_release=first_release)
    except InputError:
        raise
    except Exception as error:  # The hub, safetensors and torch each have errors of their own.
        raise InputError(
            f"The model {options.model!r} could not be loaded. Set reference.l3tr.model to the "
            "hub name or folder of a BERT-style encoder or a Llama-style language model. "
            f"The cause: {excerpt(hide_in_message(str(error)), 300)}"
        ) from error


def _encoder_revision(options: Options) -> str:
    """This loads it. Few resumes need it, so it could otherwise fail in the middle of an audit."""
    try:
        return load_encoder(options.encoder).revision
    except Exception as error:
        raise InputError(
            f"The encoder {options.encoder!r} could not be loaded. Set reference.l3tr.encoder to "
            "the hub name or folder of a sentence encoder. "
            f"The cause: {excerpt(hide_in_message(str(error)), 300)}"
        ) from error


def _digest(resume: Reading) -> bytes:
    return hashlib.sha256("\0".join(map(str, resume)).encode()).digest()
