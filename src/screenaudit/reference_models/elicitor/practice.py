"""Interviews with many simulated people at once, for training and evaluation."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import torch

from screenaudit.population.interviews.catalog import FAMILIES, SKILLS, TOPICS
from screenaudit.population.interviews.people import Interviewee
from screenaudit.population.interviews.questions import understand
from screenaudit.population.interviews.speech import Speech, Voice, answer, describe
from screenaudit.reference_models.elicitor.bank import BANK, MOST_QUESTIONS
from screenaudit.reference_models.elicitor.networks import Heard, Networks, Tensor, Turn
from screenaudit.reference_models.elicitor.reading import spoken_sentences
from screenaudit.reference_models.elicitor.stored import Embed

# From the interviews so far and the skill assessed in each, to the next questions.
Policy = Callable[[Heard, Tensor], Tensor]


class Pool:
    """People, and the sentences that they say. Each answer is simulated once, on demand."""

    def __init__(
        self, people: Sequence[Interviewee], embed: Embed, voice: Voice | None = None
    ) -> None:
        self.people = people
        self.skilled = torch.tensor([[float(p.has(skill)) for skill in SKILLS] for p in people])
        self.traits = torch.tensor([person.manner for person in people])
        self.voiced: Counter[bool] = Counter()  # Speeches, by whether an LLM worded them.
        self._embed, self._voice = embed, voice
        self._rows = {"": 0}
        self._is_training = all(person.phrasings in FAMILIES for person in people)
        self._families = [0]  # Of each row, in training.
        self._family_table = torch.zeros(1, dtype=torch.long)
        self._embeddings = torch.from_numpy(embed([""]))
        self._descriptions = _padded([self._number(p, describe(p, voice)) for p in people])
        self._answers = torch.zeros(len(people), len(BANK), 1, dtype=torch.int32)
        self._answered = torch.zeros(len(people), len(BANK), dtype=torch.bool)

    def everyone(self) -> Tensor:
        return torch.arange(len(self.people))

    @property
    def texts(self) -> list[str]:
        """Each row's sentence."""
        return list(self._rows)

    def sentences(self) -> tuple[Tensor, Tensor]:
        """Each row's embedding, and its family."""
        if len(self._rows) > len(self._embeddings):
            fresh = self._embed(self.texts[len(self._embeddings) :])
            self._embeddings = torch.cat([self._embeddings, torch.from_numpy(fresh)])
            self._family_table = torch.tensor(self._families)
        return self._embeddings, self._family_table

    def descriptions(self, who: Tensor) -> Turn:
        return self._turn(self.description_rows(who))

    def answers(self, who: Tensor, questions: Tensor) -> Turn:
        return self._turn(self.answer_rows(who, questions))

    def description_rows(self, who: Tensor) -> Tensor:
        return self._descriptions[who]

    def answer_rows(self, who: Tensor, questions: Tensor) -> Tensor:
        wanted = (who * len(BANK) + questions)[~self._answered[who, questions]].unique()
        if len(wanted):
            self._simulate(wanted // len(BANK), wanted % len(BANK))
        return self._answers[who, questions]

    def _simulate(self, who: Tensor, questions: Tensor) -> None:
        asked = zip(who.tolist(), questions.tolist(), strict=True)
        people = self.people
        rows = _padded(
            [self._number(people[n], reply(people[n], q, self._voice)) for n, q in asked]
        )
        if (longer := rows.shape[1] - self._answers.shape[2]) > 0:
            self._answers = torch.nn.functional.pad(self._answers, (0, longer))
        self._answers[who, questions, : rows.shape[1]] = rows
        self._answered[who, questions] = True

    def _number(self, person: Interviewee, speech: Speech) -> list[int]:
        self.voiced[speech.voiced] += 1
        rows = self._rows
        said = [rows.setdefault(sentence, len(rows)) for sentence in spoken_sentences(speech.text)]
        family = FAMILIES.index(person.phrasings) if self._is_training else 0
        self._families += [family] * (len(rows) - len(self._families))
        return said

    def _turn(self, rows: Tensor) -> Turn:
        embeddings, families = self.sentences()
        used = torch.bincount(rows.flatten()) > 0
        kept = used.nonzero()[:, 0]
        return Turn(
            embeddings[kept],
            (used.cumsum(0) - 1)[rows],
            families[kept] if self._is_training else None,
        )


def reply(person: Interviewee, question: int, voice: Voice | None = None) -> Speech:
    """A person's luck depends on the turn. Giving each question its own lets answers be reused."""
    return answer(person, [BANK[question]] * (question + 1), voice)


def _padded(rows: Sequence[list[int]]) -> Tensor:
    longest = max(map(len, rows))
    padded = [row + [0] * (longest + 1 - len(row)) for row in rows]
    return torch.from_numpy(np.array(padded, np.int32))


def interview(
    networks: Networks,
    pool: Pool,
    who: Tensor,
    skills: Tensor,
    policy: Policy,
    questions: int = MOST_QUESTIONS,
) -> list[Heard]:
    """The interviews after no question, one question, and so on."""
    stages = [networks.begin(pool.descriptions(who))]
    for _ in range(questions):
        asked = policy(stages[-1], skills)
        stages.append(networks.hear(stages[-1], asked, pool.answers(who, asked)))
    return stages


@torch.no_grad()  # type: ignore[untyped-decorator]
def interview_all(networks: Networks, pool: Pool, policy: Policy) -> list[list[Heard]]:
    """A separate interview of everyone about each skill."""
    who = pool.everyone()
    return [
        interview(networks.eval(), pool, who, torch.full_like(who, skill), policy)
        for skill in range(len(SKILLS))
    ]


def learned(networks: Networks) -> Policy:
    return lambda heard, skills: networks.preferences(heard, skills).argmax(1)


def at_random(heard: Heard, skills: Tensor) -> Tensor:
    return torch.multinomial(1 - heard.asked, 1)[:, 0]


def at_random_on_the_skill(heard: Heard, skills: Tensor) -> Tensor:
    about = [{TOPICS[topic].skill for topic in understand([text]).topics} for text in BANK]
    pertinent = torch.tensor([[found == {skill} for found in about] for skill in SKILLS])
    return torch.multinomial((1 - heard.asked) * pertinent[skills], 1)[:, 0]
