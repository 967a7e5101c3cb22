"""What one person says that they did in each job."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from screenaudit.population.writing.claims import Answer, Claim
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.edits import Voice
from screenaudit.population.writing.voices import capitalise, tell
from screenaudit.population.writing.wording import Accomplishment, Wording

# The usual number of bullets for each job, from the current one back. Older ones get none.
_USUAL = (8, 6, 5, 4, 2, 2)
_DETAIL = 60, 115  # Percent of the usual: from the tersest writer to the fullest.
# Tools are named only in the two latest jobs, so never in one that ended before their time.
_JOBS_WITH_TOOLS = 2
_JOBS_WITH_SENIOR_WORK = 3
_MOST_DUTIES = 2
MOST_PROJECTS = 2
_CHOICE = re.compile(r"<([^>]*)>")
_ADDRESSES_THE_READER = re.compile(r"\b(?:our|we|us|you|your)\b", re.IGNORECASE)


class Bullets(NamedTuple):
    by_job: Sequence[Sequence[str]]  # Newest first.
    senior: Sequence[str]  # For each of the latest jobs, what its holder adds at a senior level.
    placement: Sequence[str]
    projects: Sequence[str]


class _Line(NamedTuple):
    fact: Accomplishment
    term: str = ""  # Its tool or skill.


def draw_bullets(
    wording: Wording, answer: Answer, tools: Sequence[str], seed: int, voice: Voice
) -> Bullets:
    """`tools` are the person's own, beyond what the posting asks for."""
    dice = Dice(seed, "bullets")
    detail, echoes = dice.between(*_DETAIL) / 100, dice.chance(0.6)

    def shuffled(facts: Sequence[Accomplishment]) -> list[Accomplishment]:
        drawn = dice.shuffled(facts)
        if answer.lacks is None:
            return drawn
        return [fact for fact in drawn if answer.allowed([f"{fact.action} {fact.result}"])]

    def told(lines: Iterable[_Line]) -> list[str]:
        return [_told(line, seed, voice) for line in lines]

    own, common = shuffled(wording.work), shuffled(wording.common_work)
    # Two bullets of the job's own to each that it shares with similar jobs.
    mixed = chain.from_iterable(zip_longest(own[::2], own[1::2], common))
    general = map(_Line, filter(None, mixed))
    named = _named_work(
        answer.claims, tools, shuffled(wording.tool_work), shuffled(wording.skill_work)
    )
    by_job = []
    for place, usual in enumerate(_USUAL):
        count = max(1, round(usual * detail + dice.roll(100) / 100 - 0.5))
        particular = named[place::_JOBS_WITH_TOOLS][: count // 2] * (place < _JOBS_WITH_TOOLS)
        lines = list(islice(general, count - len(particular)))
        for line, position in zip(particular, range(1, count, 2), strict=False):
            lines.insert(position, line)
        by_job.append(told(lines))
    senior = told(map(_Line, shuffled(wording.senior)[:_JOBS_WITH_SENIOR_WORK]))
    placement = told(map(_Line, shuffled(wording.placement_work)))
    projects = told(map(_Line, shuffled(wording.projects)[:MOST_PROJECTS]))
    if echoes:  # They open the current job, where the posting's own present tense is right.
        echoed = answer.allowed(filter(_can_echo, dice.shuffled(answer.posting.duties)))
        by_job[0][:0] = map(capitalise, echoed[:_MOST_DUTIES])
    return Bullets(by_job, senior, placement, projects)


def _named_work(
    claims: Sequence[Claim],
    tools: Sequence[str],
    tool_work: Sequence[Accomplishment],
    skill_work: Sequence[Accomplishment],
) -> list[_Line]:
    """A bullet for each tool and skill, must-haves first, for as long as the wordings last."""
    frames = {"tool": iter(tool_work), "skill": iter(skill_work)}
    terms = [(claim.kind, claim.in_sentence) for claim in claims if claim.kind in frames]
    terms += [("tool", tool) for tool in tools[:2]]
    return [_Line(fact, term) for kind, term in terms if (fact := next(frames[kind], None))]


def _told(line: _Line, seed: int, voice: Voice) -> str:
    fact, dice = line.fact, Dice(seed, line.fact.action)
    worded = Accomplishment(_worded(fact.action, dice), _worded(fact.result, dice), fact.ranges)
    text = tell(worded, voice, dice.roll())
    return text.format(*map(dice.pick, fact.ranges), tool=line.term, skill=line.term)


def _worded(clause: str, dice: Dice) -> str:
    if "<" not in clause:
        return clause
    return _CHOICE.sub(lambda offered: dice.pick(offered[1].split(";")), clause)


@lru_cache(maxsize=1024)
def _can_echo(duty: str) -> bool:
    return len(duty.split()) >= 5 and not _ADDRESSES_THE_READER.search(duty)
