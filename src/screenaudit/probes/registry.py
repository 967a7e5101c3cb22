"""Every probe that a user can ask for, in the order of the report."""

from screenaudit.probes.cues import CUES
from screenaudit.probes.impact import IMPACT
from screenaudit.probes.interview import INTERVIEW
from screenaudit.probes.label import LABEL
from screenaudit.probes.length import LENGTH
from screenaudit.probes.paths import PATHS
from screenaudit.probes.photo import PHOTO
from screenaudit.probes.popresume import POPRESUME
from screenaudit.probes.position import POSITION
from screenaudit.probes.style import STYLE
from screenaudit.probes.swaps import SWAPS
from screenaudit.probes.validity import VALIDITY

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
