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


class Edits(NamedTuple):
    """Each field changes one thing on the page. The defaults give the ordinary resume."""

    # Heads the jobs as recent experience, and moves the graduation this many years earlier.
    graduation_shift: int | None = None
    voice: Voice = "standard"  # The same facts and numbers, told differently.
    school: str | None = None  # Replaces the high school or college, never a graduate school.
    extra: tuple[str, ...] = ()  # Lines under an additional-information heading.
    gap: str | None = None  # A two-year break before the current job: its reason, or "" for none.
