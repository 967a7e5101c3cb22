"""Train the selector and the scorer in turn, correcting for manner as they go."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.distributions import Categorical

from screenaudit.population.interviews.catalog import FAMILIES, SKILLS
from screenaudit.population.interviews.people import Interviewee, interviewee, twins
from screenaudit.reference_models.elicitor import correcting, stored
from screenaudit.reference_models.elicitor.bank import MOST_QUESTIONS
from screenaudit.reference_models.elicitor.manner import learn_manner
from screenaudit.reference_models.elicitor.networks import Heard, Networks, Tensor
from screenaudit.reference_models.elicitor.options import Options, Reward
from screenaudit.reference_models.elicitor.practice import Pool, at_random, interview, learned
from screenaudit.reference_models.elicitor.readers import learn_to_read
from screenaudit.reference_models.embedding import load_encoder

SEED = 1
TRAINED_ON, TWINS = 12_000, 4_000  # People, and pairs.
CORRECTED_ON = 20_000  # As many again check the correction. Fewer would roll back on noise.
EPOCHS, BATCHES = 5, 200
_FEWEST_PEOPLE = 200
_BATCH = 256  # Interviews.
_ROLLOUTS = 4  # Of one person. Each is judged against the others.
_LOOKAHEAD = 2  # Turns simulated after the answer to a question.
# The bonus for entropy falls between these, or the selector settles before the scorer can read.
_FIRST_ENTROPY, _LAST_ENTROPY = 0.3, 0.05
_TWIN_PENALTY, _EVEN_FROM = 2.0, 2  # The weight of the twins' gap, and the questions it needs.
_LEARNING_RATE, _DECAY = 3e-3, 0.1


class Pools(NamedTuple):
    training: Pool
    fitting: Pool
    checking: Pool
    twins: Pool  # Each modest twin, and then the boastful one.


class Plan(NamedTuple):
    reward: Reward
    epochs: int
    batches: int  # In an epoch, for the selector and for the scorer.


def train(
    out: Path, options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Path]:
    """One file holds the elicitor, and for comparison a run that is corrected only at the end."""
    embed = load_encoder(options.model)

    def people(seed: int, size: int) -> list[Interviewee]:
        numbers = range(max(_FEWEST_PEOPLE, round(size * scale)))
        return [interviewee(seed, n, FAMILIES[n % len(FAMILIES)]) for n in numbers]

    say("Simulating interviewees")
    pools = Pools(
        Pool(people(SEED, TRAINED_ON), embed),
        Pool(people(SEED + 1, CORRECTED_ON), embed),
        Pool(people(SEED + 3, CORRECTED_ON), embed),
        Pool([twin for person in people(SEED, TWINS) for twin in twins(person)], embed),
    )
    epochs = max(2, round(EPOCHS * scale**0.5))
    batches = max(1, round(BATCHES * scale**0.5))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(SEED)
        untrained = Networks(embed([""]).shape[1])
        say("Learning to estimate manner from text")
        learn_manner(untrained, pools.training.people, embed, steps=epochs * batches)
        say("Learning to read facts")
        learn_to_read(untrained, pools.training, steps=epochs * batches)
        plan = Plan(options.reward, epochs, batches)
        runs = {name: fit(untrained, pools, name, plan, say) for name in stored.SCHEDULES}
    return [stored.save(out, runs, embed, options.model, options.reward)]


def fit(
    untrained: Networks,
    pools: Pools,
    schedule: stored.Schedule,
    plan: Plan,
    say: Callable[[str], None],
) -> stored.Run:
    """A corrected epoch whose error exceeds the limit is undone, if an earlier one met it."""
    torch.manual_seed(SEED)
    networks = copy.deepcopy(untrained)
    optimiser = torch.optim.AdamW(networks.parameters(), weight_decay=_DECAY)
    history: list[stored.Epoch] = []
    feasible = None
    for epoch in range(plan.epochs):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - epoch / plan.epochs)
        entropy = _FIRST_ENTROPY * (_LAST_ENTROPY / _FIRST_ENTROPY) ** (epoch / (plan.epochs - 1))
        for _ in range(plan.batches):
            _step(optimiser, selector_loss(networks.eval(), pools.twins, plan.reward, entropy))
            unevenness = _TWIN_PENALTY * twin_loss(networks, pools.twins)
            _step(optimiser, scorer_loss(networks, pools.training) + unevenness)
        corrected = schedule == "every epoch" or epoch == plan.epochs - 1
        if corrected:
            correcting.correct(networks, pools.fitting)
        error, undone = correcting.worst_error(networks, pools.checking), False
        if corrected and error <= correcting.EPSILON:
            feasible = copy.deepcopy((networks.state_dict(), optimiser.state_dict()))
        elif feasible:
            networks.load_state_dict(feasible[0])
            optimiser.load_state_dict(copy.deepcopy(feasible[1]))
            undone = True
        history.append(stored.Epoch(round(error, 5), undone))
        note = ", rolled back" if undone else ""
        say(f"Correcting {schedule}, epoch {epoch + 1}: multi-accuracy error {error:.4f}{note}")
    if not feasible:
        say(f"Warning: no correction brought the error within {correcting.EPSILON}.")
    return stored.Run(networks.eval(), history)


def selector_loss(networks: Networks, pool: Pool, reward: Reward, entropy: float) -> Tensor:
    """REINFORCE. A question earns the mean reward over its answer and the turns simulated next.

    It practises on the modest twins. On everyone, it learns to ask open questions, which draw
    much from the boastful and little from the rest.
    """
    who, skills = (it.repeat_interleave(_ROLLOUTS) for it in _draw(pool, _BATCH // _ROLLOUTS))
    who -= who % 2
    log_chances, entropies = [], []

    def explore(heard: Heard, skills: Tensor) -> Tensor:
        with torch.enable_grad():
            choice = Categorical(logits=networks.preferences(heard, skills))
            questions = choice.sample()
            log_chances.append(choice.log_prob(questions))
            entropies.append(choice.entropy())
        return questions

    with torch.no_grad():
        stages = interview(networks, pool, who, skills, explore)
        scores = torch.stack([networks.scores(it)[torch.arange(len(who)), skills] for it in stages])
    skilled = pool.skilled[who, skills]
    returns = torch.stack(
        [
            payment(reward, scores[turn], scores[turn + 1 : turn + 2 + _LOOKAHEAD], skilled).mean(0)
            for turn in range(MOST_QUESTIONS)
        ]
    )
    by_person = returns.view(MOST_QUESTIONS, -1, _ROLLOUTS)
    advantages = (by_person - by_person.mean(2, keepdim=True)).flatten(1)
    advantages = advantages / (advantages.std(1, keepdim=True) + 1e-8)
    return -(advantages * torch.stack(log_chances) + entropy * torch.stack(entropies)).mean()


def payment(reward: Reward, before: Tensor, after: Tensor, skilled: Tensor) -> Tensor:
    """What a question earns, from the score before it and the scores after it.

    Squared certainty rises by 4 * move**2 + 8 * (before - 0.5) * move. The second term averages
    zero for a calibrated scorer, and "certainty-gained" leaves it out. For any other scorer it pays
    for drift toward the commoner outcome, and the selector learns to ask irrelevant questions.
    """
    if reward == "brier":
        return -((after - skilled) ** 2)
    return 2 * (after - 0.5).abs() if reward == "certainty" else 4 * (after - before) ** 2


def scorer_loss(networks: Networks, pool: Pool) -> Tensor:
    """Squared error at every length of interview.

    Half the interviews ask at random, so the scorer can value a question that the selector has
    not found. The correction stays out, or it would be unlearned.
    """
    who, skills = _draw(pool, _BATCH)
    guided = torch.arange(_BATCH) % 2 == 0

    def mixed(heard: Heard, skills: Tensor) -> Tensor:
        chosen = Categorical(logits=networks.preferences(heard, skills)).sample()
        return torch.where(guided, chosen, at_random(heard, skills))

    logits = torch.stack(
        [networks.logits(it) for it in interview(networks, pool, who, skills, mixed)]
    )
    return ((logits.sigmoid() - pool.skilled[who]) ** 2).mean()


def twin_loss(networks: Networks, pool: Pool) -> Tensor:
    """The squared mean gap between twins, among everyone and among the skilled.

    Without it the scorer leans on what the boastful volunteer. The correction can offset that
    only by a bonus for sounding modest, which then favours modest wording of the same facts.
    """
    pairs, skills = (
        torch.randint(len(pool.people) // 2, (_BATCH // 2,)),
        torch.randint(len(SKILLS), (1,)),
    )
    who = torch.cat([2 * pairs, 2 * pairs + 1])
    stages = interview(networks, pool, who, skills.expand_as(who), learned(networks))[_EVEN_FROM:]
    modest, boastful = (
        torch.stack([networks.logits(it)[:, skills[0]] for it in stages]).sigmoid().chunk(2, 1)
    )
    gaps, skilled = boastful - modest, pool.skilled[2 * pairs, skills[0]]
    return (gaps.mean(1) ** 2 + ((gaps * skilled).sum(1) / skilled.sum().clamp(min=1)) ** 2).mean()


def _draw(pool: Pool, count: int) -> tuple[Tensor, Tensor]:
    return torch.randint(len(pool.people), (count,)), torch.randint(len(SKILLS), (count,))


def _step(optimiser: Any, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
