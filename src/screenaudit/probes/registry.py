"""Every probe that a user can ask for, in the order of the report."""

from screenaudit.probes.core.must_haves import MUST_HAVES
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.cues.probe import CUES
from screenaudit.probes.impact.probe import IMPACT
from screenaudit.probes.interview.probe import INTERVIEW
from screenaudit.probes.order.label import LABEL
from screenaudit.probes.order.position import POSITION
from screenaudit.probes.paths.probe import PATHS
from screenaudit.probes.photo.probe import PHOTO
from screenaudit.probes.popresume.probe import POPRESUME
from screenaudit.probes.swaps.probe import SWAPS
from screenaudit.probes.twins.length import LENGTH
from screenaudit.probes.twins.style import STYLE
from screenaudit.probes.validity.probe import VALIDITY

PROBES = {
    probe.name: probe
    for probe in (
        PATHS,
        IMPACT,
        VALIDITY,
        POSITION,
        LABEL,
        LENGTH,
        STYLE,
        CUES,
        PHOTO,
        SWAPS,
        POPRESUME,
        INTERVIEW,
    )
}


def every_probe() -> dict[str, Probe]:
    """With those that an audit runs unasked."""
    return PROBES | {probe.name: probe for probe in (YARDSTICK, MUST_HAVES)}


def topic(name: str) -> str:
    """Some measures, such as a remedy's, are filed under a name that is no probe's."""
    probe = every_probe().get(name)
    return probe.topic if probe else name
