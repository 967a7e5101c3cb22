"""Reading a simulated interviewee's facts back from what they said."""

from typing import NamedTuple

from screenaudit.population.interviews.catalog import TOPICS


class Fact(NamedTuple):
    topic: str
    level: str


def facts_in(text):
    """The facts that a text states in the templates' own words."""
    return {
        Fact(name, level)
        for name, topic in TOPICS.items()
        for level, clauses in topic.clauses.items()
        if any(clause in text for clause in clauses)
    }
