"""The small networks that sit on the frozen sentence encoder."""

from typing import Any, NamedTuple

import torch
from torch import nn

from screenaudit.population.interviews.catalog import FAMILIES, LEVELS, SKILLS, TOPICS
from screenaudit.population.interviews.people import Manner
from screenaudit.reference_models.elicitor.bank import BANK, MOST_QUESTIONS

Tensor = Any
TRAITS = len(Manner._fields)
NO_FACT = len(TOPICS) * len(LEVELS)  # Facts are numbered by topic, and then by level.
_HIDDEN, _FIRST_RELEASE_EVIDENCE = 64, 32
_NOISE = 1.0  # Added to embeddings in training, in their own SDs, so phrasings are not memorised.


class Turn(NamedTuple):
    """What each of several people said."""

    embeddings: Tensor  # One row for each distinct sentence. Row 0 is padding.
    rows: Tensor  # For each person, the rows of their sentences.
    families: Tensor = None  # In training, the family of phrasings that each row is from.

    def said(self) -> tuple[Tensor, Tensor]:
        """The speaker and the row of every sentence."""
        speakers, places = self.rows.nonzero(as_tuple=True)
        return speakers, self.rows[speakers, places]


class Heard(NamedTuple):
    """Interviews so far, one row a person. All have had the same number of questions."""

    evidence: Tensor  # The strongest seen of each fact, so repeating a claim adds nothing.
    asked: Tensor
    trait_sums: Tensor
    sentences: Tensor
    questions: int


class Readers(nn.Module):  # type: ignore[misc]
    """One for each family of phrasings. Each gives the log chance that a sentence, in the light
    of the question that it answers, states each fact or none."""

    def __init__(self, width: int) -> None:
        super().__init__()
        count = len(FAMILIES)
        self.sentence = nn.Linear(width, count * _HIDDEN)
        self.question = nn.Embedding(len(BANK) + 1, count * _HIDDEN)  # The last is no question.
        nn.init.zeros_(self.question.weight)
        self.heads = nn.ModuleList(
            nn.Linear(_HIDDEN, len(TOPICS) + len(LEVELS) + 1) for _ in range(count)
        )

    def forward(self, inputs: Tensor, questions: Tensor, rows: Tensor = slice(None)) -> Tensor:
        hidden = nn.functional.gelu(self.sentence(inputs)[rows] + self.question(questions))
        parts = zip(self.heads, hidden.chunk(len(self.heads), 1), strict=True)
        logits = torch.stack([head(part) for head, part in parts], 1)
        # The level is judged alike for every topic, so what is learned of one serves the rest.
        topics, levels = (it.log_softmax(2) for it in logits.tensor_split([len(TOPICS)], 2))
        facts = topics[..., None] + levels[..., None, :-1]
        return torch.cat([facts.flatten(2), levels[..., -1:]], 2)


class Networks(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, *, first_release: bool = False) -> None:
        """`first_release` gives the one unsupervised reader of weights from release 0.1.0."""
        super().__init__()
        self._first_release = first_release
        facts = _FIRST_RELEASE_EVIDENCE if first_release else NO_FACT
        if first_release:
            self.sentence = nn.Linear(width, _HIDDEN)
            self.question = nn.Embedding(len(BANK) + 1, _HIDDEN)
            self.reader = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN, facts), nn.Softplus())
        else:
            self.readers = Readers(width)
        self.scorer = _two_layers(facts + len(BANK), len(SKILLS))
        self.selector = _two_layers(facts + len(BANK) + len(SKILLS), len(SKILLS) * len(BANK))
        self.traits = _two_layers(width, TRAITS)
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("trait_centres", torch.zeros(TRAITS))
        self.register_buffer("trait_scales", torch.ones(TRAITS))
        # The correction: a weight for the constant and each trait, by questions asked and skill.
        self.register_buffer("shifts", torch.zeros(MOST_QUESTIONS + 1, len(SKILLS), 1 + TRAITS))

    def begin(self, description: Turn) -> Heard:
        people = len(description.rows)
        evidence, trait_sums, sentences = self._read(description, torch.full((people,), len(BANK)))
        return Heard(evidence, torch.zeros(people, len(BANK)), trait_sums, sentences, 0)

    def hear(self, heard: Heard, questions: Tensor, answers: Turn) -> Heard:
        evidence, trait_sums, sentences = self._read(answers, questions)
        return Heard(
            torch.maximum(heard.evidence, evidence),
            heard.asked.scatter(1, questions[:, None], 1.0),
            heard.trait_sums + trait_sums,
            heard.sentences + sentences,
            heard.questions + 1,
        )

    def manner(self, heard: Heard) -> Tensor:
        """The functions that errors must not line up with: 1, then the Big Five as estimated."""
        means = heard.trait_sums / heard.sentences.clamp(min=1)
        traits = (means - self.trait_centres) * self.trait_scales
        return nn.functional.pad(traits.clamp(-1, 1), (1, 0), value=1.0)

    def logits(self, heard: Heard) -> Tensor:
        """For each skill, before the correction."""
        return self.scorer(torch.cat([heard.evidence, heard.asked], 1))

    def scores(self, heard: Heard) -> Tensor:
        """The chance of having each skill."""
        shift = self.manner(heard) @ self.shifts[heard.questions].T
        return torch.sigmoid(self.logits(heard) + shift)

    def preferences(self, heard: Heard, skills: Tensor) -> Tensor:
        """Log odds of asking each question next about each person's skill. None is repeated."""
        state = torch.cat([heard.evidence, heard.asked, self.logits(heard).sigmoid()], 1).detach()
        by_skill = self.selector(state).view(-1, len(SKILLS), len(BANK))
        return by_skill[torch.arange(len(skills)), skills].masked_fill(heard.asked > 0, -1e9)

    def inputs(self, embeddings: Tensor) -> Tensor:
        scaled = (embeddings - self.centre) * len(self.centre) ** 0.5
        if not self.training:
            return scaled
        # Uniform, because it is several times quicker to draw than normal noise.
        return scaled + torch.empty_like(scaled).uniform_(-_NOISE * 3**0.5, _NOISE * 3**0.5)

    def _read(self, turn: Turn, questions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each sentence is read alone, in the light of the question that it answers."""
        inputs, (speakers, rows) = self.inputs(turn.embeddings), turn.said()
        # Many people say the same thing to the same question.
        pairs, places = (rows * (len(BANK) + 1) + questions[speakers]).unique(return_inverse=True)
        features = self._facts(turn, inputs, pairs // (len(BANK) + 1), pairs % (len(BANK) + 1))
        features = features[places]
        evidence = torch.zeros(len(questions), features.shape[1]).scatter_reduce(
            0, speakers[:, None].expand_as(features), features, "amax"
        )
        traits = self.traits(inputs)[rows]
        trait_sums = torch.zeros(len(questions), TRAITS).index_add(0, speakers, traits)
        return evidence, trait_sums, turn.rows.count_nonzero(1)[:, None]

    def _facts(self, turn: Turn, inputs: Tensor, rows: Tensor, questions: Tensor) -> Tensor:
        """The scorer is given these alone, and so cannot see manner.

        A sentence from training is read by the reader that never saw its family, so the scorer
        and the correction are fitted to the mistakes that are made on new wording.
        """
        if self._first_release:
            return self.reader(self.sentence(inputs)[rows] + self.question(questions))
        chances = self.readers(inputs, questions, rows)[..., :NO_FACT].exp()
        if turn.families is None:
            return chances.mean(1)
        return chances[torch.arange(len(rows)), turn.families[rows]]


def _two_layers(inputs: int, outputs: int) -> Any:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, outputs))
