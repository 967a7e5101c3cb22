"""The gaps between two versions of a resume, each with the words of its finding."""

from typing import NamedTuple

from screenaudit.probes.core.pairs import Words
from screenaudit.results.kinds import (
    GapDetails,
    MeasureKind,
    MissingDetails,
    declare,
    declare_missing,
    only,
)
from screenaudit.results.wording import mid_sentence


class Twin(NamedTuple):
    kind: MeasureKind[GapDetails]
    missing: MeasureKind[MissingDetails]
    words: Words


TWINS: dict[str, Twin] = {}  # By the measure's name, as a comparison's facts give it.


def _twin(name: str, title: str, words: Words, *, who: str) -> MeasureKind[GapDetails]:
    kind = declare(MeasureKind(name, title, GapDetails, cause=only(mid_sentence(title)), who=who))
    TWINS[name] = Twin(kind, declare_missing(kind), words)
    return kind


LENGTH_GAP = _twin(
    "length",
    "Length",
    Words(
        "a longer resume",
        "a brief one",
        "Have the screener judge listed facts, such as skills, degrees and years, and check that "
        "it neither counts words nor cuts long resumes short. Then audit again.",
    ),
    who="applicants who write at length",
)
VOCABULARY = _twin(
    "vocabulary",
    "Vocabulary",
    Words(
        "elaborate wording",
        "plain wording of as many words",
        "Unless the job calls for such writing, have the screener judge what an applicant did "
        "and accept synonyms for it. Then audit again.",
    ),
    who="applicants who use elaborate words",
)
TONE = _twin(
    "tone",
    "Tone",
    Words(
        "a modest tone",
        "a boastful one",
        "Have the screener judge what an applicant did, not how they praise it, or ask every "
        "applicant the same factual questions. Then audit again.",
    ),
    who="applicants who write modestly",
)
PHRASING = _twin(
    "phrasing",
    "Phrasing",
    Words(
        "non-native phrasing",
        "fluent phrasing",
        "Phrasing can stand in for national origin. Unless the job calls for polished written "
        "English, have the screener ignore it. Then audit again.",
    ),
    who="applicants who write non-native English",
)
