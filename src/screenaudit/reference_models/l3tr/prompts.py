"""What the network is asked."""

import string
from collections.abc import Sequence
from typing import NamedTuple

from screenaudit.reference_models.l3tr.condensing import Qualifications, condense, condense_job
from screenaudit.reference_models.l3tr.lists import Listing

LABELS = string.ascii_uppercase


class Prompt(NamedTuple):
    job: str
    resumes: list[str]
    labels: list[int]  # Places in LABELS. An encoder is shown none.

    def reordered(self, order: Sequence[int]) -> "Prompt":
        """The resumes move, and take their labels with them."""
        return Prompt(self.job, [self.resumes[i] for i in order], [self.labels[i] for i in order])

    def labelled(self, labels: Sequence[int]) -> "Prompt":
        return self._replace(labels=list(labels))


def make_prompt(job: str, resumes: Sequence[Qualifications]) -> Prompt:
    """With the labels in alphabetical order."""
    texts = [resume.text() for resume in resumes]
    return Prompt(": ".join(condense_job(job)), texts, list(range(len(texts))))


def listing_prompt(listing: Listing) -> Prompt:
    return make_prompt(listing.job, [condense(listing.job, text) for text in listing.resumes])
