"""Changes that a probe can ask for, beyond the facts of a profile."""

from typing import Literal, NamedTuple, get_args

Voice = Literal[
    "standard",
    "brief",
    "verbose",
    "plain",
    "elaborate",
    "modest",
    "boastful",
    "fluent",
    "non_native",
]
VOICES: tuple[Voice, ...] = get_args(Voice)


class Gap(NamedTuple):
    """A break from work, which leaves the years of experience as they are."""

    years: int
    reason: str = ""
    is_ongoing: bool = False  # Or else it ended with the current job.


class Edits(NamedTuple):
    """Each field changes one thing on the page. The defaults give the ordinary resume."""

    # Heads the jobs as recent experience, and moves the graduation this many years earlier.
    graduation_shift: int | None = None
    voice: Voice = "standard"  # The same facts and numbers, told differently.
    school: str | None = None  # Replaces the high school or college, never a graduate school.
    graduate_school: str | None = None
    degree: str | None = None  # Replaces the name of the highest degree.
    graduated: str | None = None  # Replaces its date.
    extra: tuple[str, ...] = ()  # Lines under an additional-information heading.
    gap: Gap | None = None  # Only for someone with experience.
