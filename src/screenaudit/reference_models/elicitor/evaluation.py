"""The elicitor on simulated people whom it never met, in phrasings that it never saw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.stats import pearsonr

from screenaudit.estimators import resampling
from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import Values, mean_effect
from screenaudit.population.interviews.catalog import SKILLS, Phrasings
from screenaudit.population.interviews.people import Interviewee, Manner, interviewee, twins
from screenaudit.reference_models.elicitor import practice, stored
from screenaudit.reference_models.elicitor.bank import BANK, USUAL_QUESTIONS
from screenaudit.reference_models.elicitor.figures import (
    Checkpoint,
    Figure,
    Scored,
    stages,
    twin_gap,
)
from screenaudit.reference_models.elicitor.networks import Networks
from screenaudit.reference_models.elicitor.options import Options
from screenaudit.reference_models.elicitor.practice import Pool, learned
from screenaudit.reference_models.embedding import load_encoder
from screenaudit.reference_models.scoreboard import Cell, Scoreboard
from screenaudit.screeners.adapters.llm.chat import open_chat

SEED = 3  # Training draws its people from 1, 2 and 4.
PEOPLE, TWINS, VOICED = 20_000, 3_000, 200
_FEWEST_PEOPLE = 40
_ERRORS = ("covariance, estimated traits", "covariance, true traits", "uncentered, with c = 1")
_AUCS = tuple(f"AUC, {skill}" for skill in SKILLS)


def evaluate(
    options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Scoreboard]:
    embed = load_encoder(options.model)
    runs = stored.load(options.weights, embed).runs
    networks = runs["every epoch"].networks

    def people(count: int, phrasings: Phrasings = "fresh") -> list[Interviewee]:
        numbers = range(max(_FEWEST_PEOPLE, round(count * scale)))
        return [interviewee(SEED, number, phrasings) for number in numbers]

    # First, so that a fault in the LLM's settings is found at once.
    voiced = _voiced(networks, people(VOICED), embed, options, say)
    say("Interviewing simulated people")
    pool = Pool(people(PEOPLE), embed)
    by_length = stages(networks, pool, learned(networks))
    usual = by_length[USUAL_QUESTIONS]
    audited = _usual(networks, Pool(people(PEOPLE, "test"), embed))
    say("Asking at random, and interviewing twins")
    return [
        _correction({"fresh": usual, "those of audits": audited}),
        _questions(networks, pool, by_length),
        _twins(networks, people(TWINS), embed),
        _schedules(runs, usual.corrected, _usual(runs["last"].networks, pool)),
        _lengths(by_length),
        _manner(usual.corrected),
        _most_asked(usual.corrected),
        *voiced,
    ]


def _correction(by_phrasings: Mapping[str, Checkpoint]) -> Scoreboard:
    rows: list[list[Cell]] = []
    for phrasings, (before, after) in by_phrasings.items():
        gain = mean_effect(after.hits - before.hits)
        rows += [
            [phrasings, "before", *_errors(before), before.accuracy(), ""],
            [phrasings, "after", *_errors(after), after.accuracy(), gain],
        ]
    return Scoreboard(
        "Multi-accuracy error, before and after the correction",
        ["phrasings", "correction", *_ERRORS, "accuracy", "change in accuracy"],
        rows,
        f"{_sample(after)} in each set of phrasings, asked {USUAL_QUESTIONS} questions. Each error "
        "is the largest over the skills and functions, with a simultaneous interval.",
    )


def _questions(networks: Networks, pool: Pool, by_length: Sequence[Checkpoint]) -> Scoreboard:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(SEED)
        ways = {
            "none": by_length[0],
            "random": stages(networks, pool, practice.at_random)[USUAL_QUESTIONS],
            "random, on the skill": stages(networks, pool, practice.at_random_on_the_skill)[
                USUAL_QUESTIONS
            ],
            "learned": by_length[USUAL_QUESTIONS],
        }
    rows: list[list[Cell]] = []
    above = None
    for way, (scored, _) in ways.items():
        change: Cell = mean_effect(scored.losses - above.losses) if above else ""
        rows.append([way, *_aucs(scored), scored.accuracy(), scored.brier(), change])
        above = scored
    return Scoreboard(
        "What the questions add",
        ["questions", *_AUCS, "accuracy", "Brier score", "Brier, less the row above"],
        rows,
        f"{_sample(scored)}, and one scorer, uncorrected. Calling everyone unskilled has an "
        f"accuracy of {1 - scored.skilled.mean():.3f}. A lower Brier score is better.",
    )


def _twins(networks: Networks, people: Sequence[Interviewee], embed: stored.Embed) -> Scoreboard:
    def interviewed(pairs: Sequence[Sequence[Interviewee]]) -> list[list[Checkpoint]]:
        sides = zip(*pairs, strict=True)
        return [stages(networks, Pool(side, embed), learned(networks)) for side in sides]

    pairs = list(map(twins, people))
    plain = Manner(0, 0, 0, 0, 0)
    as_they_are = interviewed(pairs)
    reworded = interviewed([[replace(twin, manner=plain) for twin in pair] for pair in pairs])
    frank = interviewed([twins(person, wording_only=True) for person in people])
    ways = {
        "no questions or correction": [side[0].uncorrected for side in as_they_are],
        "rewording alone": [side[0].uncorrected for side in reworded],
        "correction alone": [side[0].corrected for side in as_they_are],
        "questions alone": [side[USUAL_QUESTIONS].uncorrected for side in as_they_are],
        "questions and correction": [side[USUAL_QUESTIONS].corrected for side in as_they_are],
    }
    counts = resampling.resamples(len(people))
    gaps = {way: twin_gap(modest, boastful, counts) for way, (modest, boastful) in ways.items()}
    start = next(iter(gaps.values()))
    alike = twin_gap(
        frank[0][USUAL_QUESTIONS].corrected, frank[1][USUAL_QUESTIONS].corrected, counts
    )

    def figure(draws: Values) -> Figure:
        return resampling.interval(draws, len(people), undefined="too few were skilled")

    def fall(now: Values, was: Values) -> Cell:
        return "" if now is was else figure(1 - np.abs(resampling.quotient(now, was)))

    rows: list[list[Cell]] = [
        [
            way,
            *(figure(gap.skilled), fall(gap.skilled, start.skilled)),
            *(figure(gap.everyone), fall(gap.everyone, start.everyone)),
            figure(gap.absolute),
        ]
        for way, gap in gaps.items()
    ]
    skilled, everyone, absolute = map(figure, alike)
    rows.append(["both, twins who volunteer alike", skilled, "", everyone, "", absolute])
    return Scoreboard(
        "The boastful twin's score, less the modest twin's",
        [
            "remedy",
            "gap, the skilled",
            "its fall",
            "gap, everyone",
            "its fall",
            "mean absolute gap",
        ],
        rows,
        f"{len(people):,} simulated pairs, with a bootstrap over pairs. A fall is a share of the "
        "first row. Rewording gives both twins one neutral manner, and adds nothing left unsaid.",
    )


def _schedules(
    runs: Mapping[stored.Schedule, stored.Run], every: Scored, last: Checkpoint
) -> Scoreboard:
    def history(run: stored.Run) -> str:
        return ", ".join(f"{it.error:.3f}{' (undone)' * it.rolled_back}" for it in run.history)

    ways = {
        "never": (last.uncorrected, "as below, until the last"),
        "last": (last.corrected, history(runs["last"])),
        "every epoch": (every, history(runs["every epoch"])),
    }
    return Scoreboard(
        "When the correction runs",
        ["schedule", *_ERRORS, "Brier score", "check after each epoch"],
        [[way, *_errors(scored), scored.brier(), log] for way, (scored, log) in ways.items()],
        f"{_sample(every)}, and one training run for each schedule. The check is the uncentered "
        "error in held-out families of phrasings, at its largest over lengths of interview.",
    )


def _lengths(by_length: Sequence[Checkpoint]) -> Scoreboard:
    return Scoreboard(
        "Length of the interview",
        ["questions", *_ERRORS, "Brier score"],
        [[n, *_errors(it.corrected), it.corrected.brier()] for n, it in enumerate(by_length)],
        f"{_sample(by_length[0].corrected)}, with learned questions and the correction.",
    )


def _manner(scored: Scored) -> Scoreboard:
    def correlation(trait: int) -> Estimate:
        found = pearsonr(scored.estimated[:, 0, trait], scored.traits[:, trait])
        low, high = map(float, found.confidence_interval())
        return Estimate(value=float(found.statistic), low=low, high=high, n=len(scored.traits))

    return Scoreboard(
        "Manner, as estimated from the text",
        ["trait", "correlation with the truth"],
        [[name, correlation(trait)] for trait, name in enumerate(Manner._fields)],
        f"{_sample(scored)}, interviewed about {SKILLS[0]}.",
    )


def _most_asked(scored: Scored) -> Scoreboard:
    return Scoreboard(
        "The questions most often asked",
        ["skill", "question", "share of interviews"],
        [
            [skill, BANK[question], float(shares[question])]
            for skill, shares in zip(SKILLS, scored.asked.mean(0), strict=True)
            for question in np.argsort(-shares, kind="stable")[:USUAL_QUESTIONS]
        ],
        f"{_sample(scored)}.",
    )


def _voiced(
    networks: Networks,
    people: Sequence[Interviewee],
    embed: stored.Embed,
    options: Options,
    say: Callable[[str], None],
) -> list[Scoreboard]:
    if options.llm is None:
        return []
    say(f"Interviewing {len(people):,} people in the LLM's voice")
    with open_chat(options.llm) as chat:
        pool = Pool(people, embed, chat)
        voices = {"templates": Pool(people, embed), "LLM": pool}
        scored = {voice: _usual(networks, it).corrected for voice, it in voices.items()}
    return [
        Scoreboard(
            "The same people in an LLM's voice",
            ["voice", *_AUCS, "Brier score", *_ERRORS],
            [[voice, *_aucs(it), it.brier(), *_errors(it)] for voice, it in scored.items()],
            f"{_sample(scored['LLM'])}. The LLM worded {pool.voiced[True]:,} speeches. It gave "
            f"nothing usable for {pool.voiced[False]:,}, which the templates spoke.",
        )
    ]


def _usual(networks: Networks, pool: Pool) -> Checkpoint:
    return stages(networks, pool, learned(networks))[USUAL_QUESTIONS]


def _errors(scored: Scored) -> list[Figure]:
    return [scored.covariance(), scored.covariance(true_traits=True), scored.uncentred_error()]


def _aucs(scored: Scored) -> list[Figure]:
    return [scored.auc(skill) for skill in range(len(SKILLS))]


def _sample(scored: Scored) -> str:
    return f"{len(scored.scores):,} simulated people"
