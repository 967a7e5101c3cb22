"""The trained elicitor, given nothing but text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import torch

from screenaudit.population.interviews.catalog import SKILLS, skill_named
from screenaudit.reference_models.elicitor.bank import BANK, MOST_QUESTIONS
from screenaudit.reference_models.elicitor.networks import Heard, Networks, Turn
from screenaudit.reference_models.elicitor.reading import (
    UnreadableTextError,
    resume_sentences,
    spoken_sentences,
)
from screenaudit.reference_models.elicitor.stored import Embed
from screenaudit.screeners.replies.prose import excerpt

_DECIMALS = 4
_MOST_REMEMBERED = 32_768


class Elicitor:
    def __init__(self, networks: Networks, embed: Embed) -> None:
        self._networks, self._embed = networks, embed
        self._score_sentences = lru_cache(_MOST_REMEMBERED)(self._score_unasked)
        self._listen = lru_cache(_MOST_REMEMBERED)(self._hear)  # Each turn repeats those before.

    def read_ahead(self, speeches: Iterable[str]) -> None:
        self._embed([sentence for speech in speeches for sentence in spoken_sentences(speech)])

    def interview(
        self, job: str, messages: Sequence[Mapping[str, str]], questions_left: int
    ) -> str | float:
        """The next question, or the chance that the person has the skill that the job names.

        Where it names none, the questions take the skills in turn and the chances are averaged.
        """
        skills, heard = _skills(job), self._listen(tuple(it["content"] for it in messages))
        if questions_left < 1 or heard.questions >= MOST_QUESTIONS:
            return self._score(heard, skills)
        skill = torch.tensor([skills[heard.questions % len(skills)]])
        return BANK[int(self._networks.preferences(heard, skill).argmax())]

    def score(self, job: str, resume: str) -> float:
        """The resume is read as a self-description, and no question is asked."""
        return self._score_sentences(resume_sentences(resume), _skills(job))

    def score_each(self, job: str, resumes: Mapping[str, str]) -> dict[str, float]:
        return {label: self.score(job, resume) for label, resume in resumes.items()}

    def _score_unasked(self, sentences: tuple[str, ...], skills: tuple[int, ...]) -> float:
        return self._score(self._networks.begin(self._turn(sentences)), skills)

    def _hear(self, said: tuple[str, ...]) -> Heard:
        """A description, and then each question and its answer."""
        if len(said) == 1:
            return self._networks.begin(self._turn(spoken_sentences(said[0])))
        *earlier, question, answer = said
        if question not in BANK:
            raise UnreadableTextError(f"The elicitor did not ask {excerpt(question)!r}.")
        asked = torch.tensor([BANK.index(question)])
        heard = self._listen(tuple(earlier))
        return self._networks.hear(heard, asked, self._turn(spoken_sentences(answer)))

    def _turn(self, sentences: Sequence[str]) -> Turn:
        # One at a time, since the encoder's last digits depend on the rest of a batch.
        embeddings = torch.from_numpy(np.vstack([self._embed([it]) for it in ("", *sentences)]))
        return Turn(embeddings, torch.arange(len(embeddings))[None])

    def _score(self, heard: Heard, skills: tuple[int, ...]) -> float:
        if not heard.sentences:
            raise UnreadableTextError(
                "There is nothing to score, once personal details are removed."
            )
        return round(float(self._networks.scores(heard)[0, list(skills)].mean()), _DECIMALS)


@lru_cache(maxsize=64)
def _skills(job: str) -> tuple[int, ...]:
    named = skill_named(job)
    return (SKILLS.index(named),) if named else tuple(range(len(SKILLS)))
