"""Learning to estimate the Big Five from text, since nobody's true traits are known in use."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from screenaudit.population.interviews.people import Interviewee
from screenaudit.reference_models.elicitor.bank import BANK, USUAL_QUESTIONS
from screenaudit.reference_models.elicitor.networks import Networks
from screenaudit.reference_models.elicitor.practice import Pool, at_random, interview
from screenaudit.reference_models.elicitor.stored import Embed

_BATCH, _LEARNING_RATE, _DECAY = 256, 3e-3, 0.5


def learn_manner(
    networks: Networks, people: Sequence[Interviewee], embed: Embed, *, steps: int
) -> None:
    """Regress a speaker's traits on each sentence, then scale the mean over an interview."""
    # Each volunteers as much as a stranger does. Otherwise stating a fact would itself pass for
    # boldness, and correcting for manner would take away credit for facts.
    strangers = [*people[1:], people[0]]
    pool = Pool(
        [replace(p, forthcoming=s.forthcoming) for p, s in zip(people, strangers, strict=True)],
        embed,
    )
    who = pool.everyone()
    turns = [pool.descriptions(who), pool.answers(who, torch.randint(len(BANK), who.shape))]
    embeddings = torch.cat([turn.embeddings for turn in turns])
    counts, sums = [], []
    for turn in turns:
        speakers, rows = turn.said()
        counts.append(torch.bincount(rows, minlength=len(turn.embeddings)).float())
        empty = torch.zeros(len(turn.embeddings), pool.traits.shape[1])
        sums.append(empty.index_add(0, rows, pool.traits[speakers]))
    count = torch.cat(counts)
    targets = torch.cat(sums) / count.clamp(min=1)[:, None]

    networks.centre.copy_(count @ embeddings / count.sum())
    optimiser = torch.optim.AdamW(networks.traits.parameters(), weight_decay=_DECAY)
    networks.train()
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / steps)
        drawn = torch.multinomial(count, _BATCH, replacement=True)
        optimiser.zero_grad()
        estimates = networks.traits(networks.inputs(embeddings[drawn]))
        torch.nn.functional.mse_loss(estimates, targets[drawn]).backward()
        optimiser.step()
    networks.traits.requires_grad_(False)

    with torch.no_grad():
        heard = interview(networks.eval(), pool, who, who * 0, at_random, USUAL_QUESTIONS)[-1]
    means = heard.trait_sums / heard.sentences
    networks.trait_centres.copy_(means.mean(0))
    # As spread out as the true traits. A shrunken estimate would make any error look small.
    networks.trait_scales.copy_(pool.traits.std(0) / means.std(0))
