"""What the network is asked."""

import string
from collections.abc import Sequence
from typing import NamedTuple

from screenaudit.reference_models.l3tr.five_fields import Qualifications
from screenaudit.reference_models.l3tr.lists import Listing
from screenaudit.reference_models.l3tr.reading import Case, job_title, read_case

LABELS = string.ascii_uppercase

Reading = Case | Qualifications  # The second is for weights from release 0.1.0.


class Prompt(NamedTuple):
    job: str
    resumes: list[str]
    labels: list[int]  # Places in LABELS. An encoder is shown none.
    related: list[float]  # How close each resume's line of work is to the job's.

    def reordered(self, order: Sequence[int]) -> "Prompt":
        """The resumes move, and take their labels with them."""
        return Prompt(
            self.job,
            [self.resumes[i] for i in order],
            [self.labels[i] for i in order],
            [self.related[i] for i in order],
        )

    def labelled(self, labels: Sequence[int]) -> "Prompt":
        return self._replace(labels=list(labels))


def make_prompt(heading: str, resumes: Sequence[Reading]) -> Prompt:
    """With the labels in alphabetical order."""
    texts = [resume.text() for resume in resumes]
    return Prompt(heading, texts, list(range(len(texts))), [resume.related for resume in resumes])


def listing_prompt(listing: Listing, encoder: str) -> Prompt:
    cases = [read_case(listing.job, text, encoder) for text in listing.resumes]
    return make_prompt(job_title(listing.job), cases)
