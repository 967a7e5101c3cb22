"""What a job description asks for."""

from functools import lru_cache

from screenaudit.errors import InputError
from screenaudit.population.postings.model import Posting, unread_posting
from screenaudit.population.postings.reading import read_posting
from screenaudit.reference_models.merit.resume import plain


@lru_cache(maxsize=1024)
def read_job(job: str) -> Posting:
    """A text that does not read as a posting asks for nothing, and is matched by its words."""
    text = plain(job)
    try:
        return read_posting(text)
    except InputError:
        return unread_posting(text)
