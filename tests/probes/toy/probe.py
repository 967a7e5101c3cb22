"""A whole probe in one folder: does a knitting club count for more or less than a chess club?"""

from screenaudit.population.writing.edits import Edits
from screenaudit.probes.core.effects import Contrasts, Heading, difference, measure_effects
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison
from screenaudit.results.kinds import GapDetails, MeasureKind, declare, only

HOBBY = declare(MeasureKind("hobby", "Hobby", GapDetails, cause=only("hobby"), who="knitters"))
HEADING = Heading("hobbies", None, "Knitting", "Chess")
GAPS = Contrasts(HEADING, [difference(HOBBY, "knitting", "chess", "decides")])


def collect(context, _, person):
    for hobby in ("chess", "knitting"):
        edits = Edits(extra=(f"Member of a {hobby} club",))
        resume = context.writer.write(context.population.person(person), edits=edits)
        yield context.trial(person, hobby, resume)


def measure(observed):
    gaps = measure_effects(observed, observed.answers["clubs"], *GAPS, unaffected=["chess"])
    return Measured(measures={"clubs": gaps})


HOBBIES = Probe(
    name="hobbies",
    topic="pastimes",
    comparisons=lambda _: [ProbeComparison("clubs")],
    collect=collect,
    measure=measure,
    contrasts=lambda _: GAPS,
    remedies=("blinding",),
)
