"""Scores of simulated people whose skills are known, and the figures that they give."""

from typing import NamedTuple

import numpy as np
import torch

from screenaudit.estimators import resampling
from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.multi_accuracy import multi_accuracy
from screenaudit.estimators.paired import Values, mean_effect, mean_rate
from screenaudit.estimators.separation import separation
from screenaudit.reference_models.elicitor.networks import Networks
from screenaudit.reference_models.elicitor.practice import Policy, Pool, interview_all

Figure = Estimate | NotEstimable


class Scored(NamedTuple):
    """Each person is interviewed once about each skill. Rows are people, and columns skills."""

    scores: Values
    skilled: Values
    estimated: Values  # People × skills × traits: manner as it was read from each interview.
    traits: Values  # People × traits: the truth.
    asked: Values  # People × skills × questions.

    @property
    def errors(self) -> Values:
        return self.scores - self.skilled

    @property
    def losses(self) -> Values:
        return np.asarray((self.errors**2).mean(1))

    @property
    def hits(self) -> Values:
        return np.asarray((np.abs(self.errors) < 0.5).mean(1))

    def brier(self) -> Figure:
        return mean_effect(self.losses)

    def accuracy(self) -> Figure:
        return mean_rate(self.hits)

    def auc(self, skill: int) -> Figure:
        scores, skilled = self.scores[:, skill], self.skilled[:, skill] == 1
        return separation(scores[skilled], scores[~skilled])

    def uncentred_error(self) -> Figure:
        """The largest |E[c * error]| of any skill, where c is 1 or an estimated trait."""
        functions = np.pad(self.estimated, ((0, 0), (0, 0), (1, 0)), constant_values=1)
        return _largest_mean(functions * self.errors[:, :, None])

    def covariance(self, *, true_traits: bool = False) -> Figure:
        """The largest of any skill's errors with any trait."""
        traits = self.traits[:, None] if true_traits else self.estimated
        errors = self.errors - self.errors.mean(0)
        return _largest_mean((traits - traits.mean(0)) * errors[:, :, None])


class Checkpoint(NamedTuple):
    """Interviews of one length."""

    uncorrected: Scored
    corrected: Scored


def stages(networks: Networks, pool: Pool, policy: Policy) -> list[Checkpoint]:
    """After no question, one question, and so on."""
    found = []
    for by_skill in zip(*interview_all(networks, pool, policy), strict=True):
        with torch.no_grad():
            columns = [
                (
                    networks.logits(heard)[:, skill].sigmoid(),
                    networks.scores(heard)[:, skill],
                    networks.manner(heard)[:, 1:],
                    heard.asked,
                )
                for skill, heard in enumerate(by_skill)
            ]
        raw, corrected, manner, asked = (
            torch.stack(it, 1).numpy() for it in zip(*columns, strict=True)
        )
        known = pool.skilled.double().numpy(), manner, pool.traits.double().numpy(), asked
        found.append(Checkpoint(*(Scored(it.astype(float), *known) for it in (raw, corrected))))
    return found


class TwinGap(NamedTuple):
    """The boastful twin's score less the modest one's, in the sample and in each resample."""

    skilled: Values  # Over the skills that a person has.
    everyone: Values
    absolute: Values


def twin_gap(modest: Scored, boastful: Scored, counts: Values) -> TwinGap:
    gaps = boastful.scores - modest.scores
    return TwinGap(
        resampling.quotient(
            counts @ (gaps * modest.skilled).sum(1), counts @ modest.skilled.sum(1)
        ),
        resampling.mean_draws(gaps.mean(1), counts),
        resampling.mean_draws(np.abs(gaps).mean(1), counts),
    )


def _largest_mean(products: Values) -> Figure:
    columns = products.reshape(len(products), -1).T
    found = multi_accuracy(np.ones(len(products)), {str(n): it for n, it in enumerate(columns)})
    return found if isinstance(found, NotEstimable) else found.error
