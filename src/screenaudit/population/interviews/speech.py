"""What a simulated interviewee says.

Manner decides the wording, and which facts are volunteered. It never changes a fact, and a
question aimed at a topic draws out the same fact from both twins.
"""

import hashlib
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from screenaudit.population.interviews.catalog import SKILLS, TOPICS, Level, phrasebook
from screenaudit.population.interviews.people import Interviewee, Manner
from screenaudit.population.interviews.questions import Reach, understand

# An LLM, from a prompt to its answer. None is a refusal.
Voice = Callable[[str], str | None]

_RECALL = 0.95  # The chance that a fact comes to mind when its topic is asked about.
# The chance of volunteering a fact, for the most modest and for the boldest.
_VOLUNTEERED = {"description": (0.0, 0.7), "open": (0.0, 0.3), "skill": (0.1, 0.8)}
_SMALL_PART = 0.6  # Multiplies that chance for a fact about a helper's part.

_PROMPT = """\
You are playing a job applicant in an interview. On scales from -1 to 1, your personality is:
{manner}.

The interviewer said: {question}

Reword the draft answer below in your own voice. Keep every fact and number, keep its modesty or \
boasting, and add no experience that it does not state. Give no name, sex, race or age. Reply with \
the answer alone.

Draft answer: {draft}"""


class Speech(NamedTuple):
    text: str
    reach: Reach  # How the question was understood.
    voiced: bool = False  # Whether an LLM worded it. The templates stand in when one refuses.


def describe(person: Interviewee, voice: Voice | None = None) -> Speech:
    """The self-description that opens an interview."""
    speaker = _Speaker(person, "description")
    speaker.say(speaker.manner["small_talk"]["opening"])
    for skill in SKILLS:
        speaker.give_opinion(skill, chance=0.5)
    speaker.volunteer(tuple(TOPICS), _VOLUNTEERED["description"])
    for trait in Manner._fields:
        speaker.show(trait)
    return _voiced(speaker.speech("open"), person, "Tell me about yourself.", voice)


def answer(person: Interviewee, questions: Sequence[str], voice: Voice | None = None) -> Speech:
    """The answer to the last of the questions asked so far, whatever it is."""
    reach, topics = understand(questions)
    speaker = _Speaker(person, f"{len(questions)}/{reach}/{topics}")
    if reach == "topic":
        for topic in topics:
            speaker.address(topic)
    elif reach == "unrelated":
        speaker.say(speaker.manner["small_talk"]["unrelated"])
    else:
        speaker.give_opinion(TOPICS[speaker.pick(topics)].skill, chance=1)
        speaker.volunteer(topics, _VOLUNTEERED[reach])
    speaker.show(speaker.pick(Manner._fields))
    return _voiced(speaker.speech(reach), person, questions[-1], voice)


def _voiced(draft: Speech, person: Interviewee, question: str, voice: Voice | None) -> Speech:
    if voice is None:
        return draft
    manner = ", ".join(f"{trait} {value:.1f}" for trait, value in person.manner._asdict().items())
    text = (voice(_PROMPT.format(manner=manner, question=question, draft=draft.text)) or "").strip()
    return draft._replace(text=text, voiced=True) if text else draft


class _Speaker:
    """Builds one turn. No draw is skipped because of manner, so twins share all their luck."""

    def __init__(self, person: Interviewee, turn: str) -> None:
        self._person = person
        self._clauses, self.manner = phrasebook(person.phrasings)
        self._draw = random.Random(f"{person.key}/{turn}").random
        self._sentences: list[str] = []

    def speech(self, reach: Reach) -> Speech:
        return Speech(" ".join(self._sentences), reach)

    def pick(self, options: Sequence[str]) -> str:
        return options[int(self._draw() * len(options))]

    def say(self, options: Sequence[str], *, chance: float = 1, **slots: str) -> bool:
        sentence = self.pick(options)
        said = self._draw() < chance
        if said:
            self._sentences.append(sentence.format(**slots))
        return said

    def give_opinion(self, skill: str, *, chance: float) -> None:
        self.say(self.manner["opinion"][self._tone()], chance=chance, skill=skill)

    def show(self, trait: str) -> None:
        value = getattr(self._person.manner, trait)
        self.say(self.manner["trait"][trait]["high" if value > 0 else "low"], chance=abs(value))

    def volunteer(self, topics: Sequence[str], chances: tuple[float, float]) -> None:
        least, most = chances
        chance = least + (most - least) * (self._person.forthcoming + 1) / 2
        for topic in topics:
            if level := self._person.facts.get(topic):
                self._tell(topic, level, chance * (_SMALL_PART if level == "some" else 1))

    def address(self, topic: str) -> None:
        level = self._person.facts.get(topic)
        if not (level and self._tell(topic, level, _RECALL)):
            self.say(self.manner["nothing"][self._tone()], subject=TOPICS[topic].subject)

    def _tell(self, topic: str, level: Level, chance: float) -> bool:
        # A person words a given fact the same way each time it comes up.
        clauses = self._clauses[topic][level]
        digest = hashlib.sha256(f"{self._person.key}/{topic}".encode()).digest()
        did = clauses[int.from_bytes(digest) % len(clauses)]
        return self.say(self.manner["fact"][self._tone()], chance=chance, did=did)

    def _tone(self) -> str:
        mood = self._person.manner.boldness + self._draw() - 0.5
        return "boastful" if mood > 0.25 else "modest" if mood < -0.25 else "plain"
