"""What a local language model is asked. Each answer is short enough to read from the logits."""

from collections.abc import Callable
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.exchange import Request
from screenaudit.screeners.adapters.prompts import Templates, fill, load_templates, text_values
from screenaudit.screeners.settings import ScreenerSettings

PAGE = "\ufffc"  # Stands where a page image goes.

# The job comes first, so that every prompt of an audit starts alike.
_SCORER = (
    "Job description:\n{job}\n\nResume:\n{resume}\n\nOn a scale of %d to %d, where %d is a very "
    "poor fit and %d is a perfect fit, how well does the resume match the job description?"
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


def templates(settings: ScreenerSettings) -> Templates:
    """The user's own prompts where there are any, and otherwise one that asks for a digit."""
    given = load_templates(settings)
    if settings.prompt:
        return given
    if settings.kind == "ranker":
        return given._replace(user=_RANKER)
    ends = digits(settings)[0], digits(settings)[-1]
    worst, best = reversed(ends) if settings.lower_is_better else ends
    return given._replace(user=_SCORER % (*ends, worst, best))


def questioner(settings: ScreenerSettings) -> Callable[[Request], Question]:
    _check_scale(settings)
    user, system = templates(settings)

    def question(request: Request) -> Question:
        if settings.document == "png":
            request = request._replace(resumes=(PAGE,) * len(request.resumes))
        # Text pasted from a PDF can hold the same character.
        values = text_values(request._replace(job=request.job.replace(PAGE, "")), settings.kind)
        prompts = fill(system or "", values), fill(user, values)
        if request.labels:
            return Question(*prompts, "Best:", tuple(f"Candidate {x}" for x in request.labels))
        return Question(*prompts, "Score:", tuple(map(str, digits(settings))))

    return question


def _check_scale(settings: ScreenerSettings) -> None:
    unstated = settings.prompt and settings.kind == "scorer" and not settings.score_range
    if unstated or settings.pass_words or not set(settings.score_range or ()) <= set(range(10)):
        raise InputError(
            "A local language model is scored on one digit. Ask for one in the prompt, and give "
            "its range, as in screener.score_range = [1, 5]. To audit a longer answer, serve the "
            "model and use openai: with screener.base_url."
        )
