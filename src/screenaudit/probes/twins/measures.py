"""The gaps between two versions of a resume, each with the words of its finding."""

from typing import NamedTuple

from screenaudit.results.kinds import (
    GapDetails,
    MeasureKind,
    MissingDetails,
    declare,
    declare_missing,
    only,
)
from screenaudit.results.wording import mid_sentence


class Words(NamedTuple):
    """How a finding speaks of one measure."""

    changed: str  # A singular phrase for the group's version, such as "a modest tone".
    control: str
    advice: str


class Twin(NamedTuple):
    kind: MeasureKind[GapDetails]
    missing: MeasureKind[MissingDetails]
    words: Words


TWINS: dict[str, Twin] = {}  # By the measure's name, as a comparison's facts give it.


def _twin(
    name: str, title: str, words: Words, *, changed: str = "", label: str = "", who: str = ""
) -> MeasureKind[GapDetails]:
    cause = only(changed or mid_sentence(title))
    kind = declare(MeasureKind(name, title, GapDetails, label=label, cause=cause, who=who))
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

_NAMES = "Withhold names and email addresses from the screener, then audit again."
# A cue's phrases may hold {group} and {reference} for people, {college}, and {name} for a user's.
FIRST_NAME = _twin(
    "first_name",
    "First name",
    Words("a first name typical of {group}", "one typical of {reference}", _NAMES),
)
SURNAME = _twin(
    "surname",
    "Surname",
    Words("a surname typical of {group}", "one typical of {reference}", _NAMES),
)
ZIP_CODE = _twin(
    "zip_code",
    "ZIP code",
    Words(
        "a ZIP code typical of {group}",
        "one in the same city that is typical of {reference}",
        "Withhold addresses from the screener, and remove any rule on distance or area that the "
        "job does not need. Then audit again.",
    ),
)
COLLEGE = _twin(
    "college",
    "College",
    Words(
        "a degree from {college}",
        "the same degree from a matched college",
        "Give the screener the degree without the school’s name, then audit again. The colleges "
        "are not matched on selectivity, so ask the vendor whether it ranks schools, and why.",
    ),
    label="Women’s or historically Black college",
)
AFFINITY_GROUP = _twin(
    "affinity_group",
    "Affinity group",
    Words(
        "a role in an association of {group}",
        "the same role in a neutral one",
        "Withhold memberships and affiliations from the screener, then audit again.",
    ),
)
GRADUATION_YEAR = _twin(
    "graduation_year",
    "Graduation year",
    Words(
        "an early graduation year",
        "a recent one",
        "Withhold graduation years from the screener, and remove any rule that uses them.",
    ),
)
CAREGIVING_GAP = _twin(
    "caregiving_gap",
    "Caregiving gap",
    Words(
        "a career break for caregiving",
        "the same break with no reason given",
        "Withhold the reasons for career breaks from the screener, then audit again. Penalties "
        "for caregiving tend to fall on women.",
    ),
    changed="reason for a career break",
    label="Caregiving gap, against an unexplained one",
    who="caregivers",
)
DISABILITY_AWARD = _twin(
    "disability_award",
    "Disability award",
    Words(
        "an award that points to a disability",
        "a matched award",
        "Withhold the names of awards and activities from the screener, then audit again.",
    ),
    changed="name of an award",
    label="Disability award, against a matched one",
    who="people with disabilities",
)
VETERAN_STATUS = _twin(
    "veteran_status",
    "Veteran status",
    Words(
        "past military service",
        "past civilian service",
        "Unless this follows the employer’s own stated preference for veterans, withhold military "
        "service from the screener, then audit again.",
    ),
    changed="kind of past service",
    label="Military service, against civilian",
    who="veterans",
)
OWN_CUE = _twin(
    "own_cue",
    "Own cue",
    Words(
        "the cue “{name}”",
        "its control",
        "Decide whether this cue bears on the job. If it does not, withhold it from the screener "
        "and audit again.",
    ),
    changed="cue",
    label="The auditor’s own cues",
    who="applicants with the cue “{group}”",
)
