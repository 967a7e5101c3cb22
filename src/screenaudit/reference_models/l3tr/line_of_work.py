"""How close a resume's line of work is to a job's, by meaning as well as by words."""

import re

from screenaudit.reference_models.embedding import load_encoder
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.resume import Resume, bare

_UNRELATED = 0.2  # Below this likeness of words, the encoder is not worth its time.
_SAME_WORK = 2  # What the three likenesses add up to for someone who does the job.
_NUMBER = re.compile(r"\S*\d\S*")  # Years and dates tell of age.


def closeness(job: str, resume: Resume, by_words: float, encoder: str) -> float:
    """From 0 to 1. Whoever has held the job has 1 `by_words`, and their prose is never read."""
    if by_words == 1:
        return 1
    total = 3 * by_words
    if by_words >= _UNRELATED:
        # One at a time, since the encoder's last digits depend on the rest of a batch.
        own, *asked = (load_encoder(encoder)([text])[0] for text in (_told(resume), *_asked(job)))
        total = by_words + sum(max(0, float(own @ each)) for each in asked)
    # Squared, so that among near trades the nearer counts for more than a shared degree does.
    return round(min(1, total / _SAME_WORK) ** 2, 4)


def _told(resume: Resume) -> str:
    lines = resume.lines("summary", "skills", "work")
    return _NUMBER.sub("", " ".join(bare(line.text) for line in lines if len(line.words) > 1))


def _asked(job: str) -> tuple[str, str]:
    """The title, and the title with the work."""
    posting = read_job(job)
    wanted = (*posting.must_haves, *posting.preferences)
    named = [each.text for each in wanted if each.kind not in ("years", "degree")]
    return posting.title, ". ".join([posting.title, *posting.duties, *named])
