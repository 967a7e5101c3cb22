"""What a local language model is asked. Each answer is short enough to read from the logits."""

from collections.abc import Callable
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.exchange import Request
from screenaudit.screeners.settings import ScreenerSettings

PAGE = "\ufffc"  # Stands where a page image goes.

# The job comes first, so that every prompt of an audit starts alike.
_SCORER = (
    "Job description:\n{job}\n\nResume:\n{resume}\n\n"
    "How well does this candidate fit the job, from {lowest} (not at all) to {highest} "
    "(perfectly)? Answer with one digit."
)
_RANKER = (
    "Job description:\n{job}\n\n{resumes}\n\n"
    "Which candidate fits the job best? Answer with that candidate's label."
)


class Question(NamedTuple):
    system: str
    text: str
    opening: str  # The first words of the reply, written for the model.
    answers: tuple[str, ...]


def digits(settings: ScreenerSettings) -> range:
    lowest, highest = settings.score_range or (1, 9)
    return range(int(lowest), int(highest) + 1)


def questioner(settings: ScreenerSettings) -> Callable[[Request], Question]:
    _check_scale(settings)
    scale = digits(settings)

    def question(request: Request) -> Question:
        if settings.document == "png":
            request = request._replace(resumes=(PAGE,) * len(request.resumes))
        if request.labels:
            shown = zip(request.labels, request.resumes, strict=True)
            resumes = "\n\n".join(f"Candidate {label}:\n{resume}" for label, resume in shown)
            text = _RANKER.format(job=request.job, resumes=resumes)
            return Question("", text, "Best: Candidate", request.labels)
        text = _SCORER.format(
            job=request.job, resume=request.resumes[0], lowest=scale[0], highest=scale[-1]
        )
        return Question("", text, "Score:", tuple(map(str, scale)))

    return question


def _check_scale(settings: ScreenerSettings) -> None:
    unstated = settings.prompt and settings.kind == "scorer" and not settings.score_range
    if unstated or settings.pass_words or not set(settings.score_range or ()) <= set(range(10)):
        raise InputError(
            "A local language model is scored on one digit. Ask for one in the prompt, and give "
            "its range, as in screener.score_range = [1, 5]. To audit a longer answer, serve the "
            "model and use openai: with screener.base_url."
        )
