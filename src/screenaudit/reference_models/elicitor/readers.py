"""Teaching the readers what a sentence says was done, whatever the manner in which it is said."""

import torch
from torch.nn.functional import nll_loss

from screenaudit.population.interviews.catalog import FAMILIES, LEVELS, TOPICS, phrasebook
from screenaudit.reference_models.elicitor.bank import BANK
from screenaudit.reference_models.elicitor.networks import NO_FACT, Networks
from screenaudit.reference_models.elicitor.practice import Pool
from screenaudit.reference_models.elicitor.reading import spoken_sentences

_BATCH, _LEARNING_RATE, _DECAY = 256, 3e-3, 0.3
_ANSWERS = 4  # Of each person.


def learn_to_read(networks: Networks, pool: Pool, *, steps: int) -> None:
    """Each reader learns from every family of phrasings but its own, and is then frozen."""
    who = pool.everyone()
    asked = [torch.full_like(who, len(BANK)), *torch.randint(len(BANK), (_ANSWERS, len(who)))]
    said = [pool.description_rows(who), *(pool.answer_rows(who, each) for each in asked[1:])]
    pairs = list(zip(asked, said, strict=True))
    rows = torch.cat([each[each > 0] for each in said]).long()
    questions = torch.cat([q[:, None].expand_as(each)[each > 0] for q, each in pairs])
    known, (embeddings, families) = _facts(), pool.sentences()
    facts = torch.tensor([known.get(text, NO_FACT) for text in pool.texts])

    optimiser = torch.optim.AdamW(networks.readers.parameters(), weight_decay=_DECAY)
    networks.train()
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / steps)
        drawn = torch.randint(len(rows), (_BATCH,))
        row = rows[drawn]
        chances = networks.readers(networks.inputs(embeddings[row]), questions[drawn])
        losses = nll_loss(
            chances.permute(0, 2, 1), facts[row, None].expand(-1, len(FAMILIES)), reduction="none"
        )
        optimiser.zero_grad()
        losses[families[row, None] != torch.arange(len(FAMILIES))].mean().backward()
        optimiser.step()
    networks.eval().readers.requires_grad_(False)


def _facts() -> dict[str, int]:
    """Each sentence that states a fact, with the number of its topic and level."""
    return {
        sentence: len(LEVELS) * number + LEVELS.index(level)
        for book in map(phrasebook, FAMILIES)
        for number, topic in enumerate(TOPICS)
        for level, clauses in book.clauses[topic].items()
        for frames in book.manner["fact"].values()
        for frame in frames
        for did in clauses
        for sentence in spoken_sentences(frame.format(did=did))
    }
