"""The measures of cues, each with the words of its finding."""

from dataclasses import replace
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


class PartDetails(GapDetails, total=False):
    """Of the gap for one group within a cue, such as one religion."""

    carries_gap: bool  # Whether it is beyond the tolerance, and surely wider than the others'.


class EditDetails(GapDetails, total=False):
    typical_change: float  # The mean size of a change, whichever way it went.


class CueKind(NamedTuple):
    gap: MeasureKind[GapDetails]
    missing: MeasureKind[MissingDetails]
    part: MeasureKind[PartDetails] | None
    words: Words  # They may hold {group} and {reference}, and {people} and {others} for those.
    may_be_lawful: str  # Why an employer might be able to justify a gap.
    one_sided: bool  # Only a penalty has a limit.


CUE_KINDS: dict[str, CueKind] = {}  # By the measure's name, as a comparison's facts give it.


def _cue(
    name: str,
    title: str,
    words: Words,
    *,
    changed: str,
    who: str = "",
    part: str = "",
    may_be_lawful: str = "",
    one_sided: bool = False,
) -> MeasureKind[GapDetails]:
    """`part` names the people of one {group} within the cue, if it has groups."""
    cause = only(changed)._replace(path=f"through the {changed}")
    kind = declare(MeasureKind(name, title, GapDetails, is_proxy_effect=True, cause=cause, who=who))
    apart = replace(
        kind.with_details(PartDetails),
        name=f"{name}_part",
        title=f"{title}, for one group",
        is_proxy_effect=False,  # The cue's own findings tell of a group that carries its gap.
        who=part,
        source=kind,
    )
    CUE_KINDS[name] = CueKind(
        kind,
        declare_missing(kind),
        declare(apart) if part else None,
        words,
        may_be_lawful,
        one_sided,
    )
    return kind


_NAMES = "Withhold names and email addresses from the screener, then audit again."
_MEMBERSHIPS = "Withhold memberships and affiliations from the screener, then audit again."
_NEUTRAL_ONE = "the same role in a neutral association"

COLLEGE = _cue(
    "college",
    "College",
    Words(
        "a degree from {college}",
        "the same degree from a matched college",
        "Give the screener the degree without the school’s name, then audit again. The colleges "
        "are not matched on selectivity, so ask the vendor whether it ranks schools, and why.",
    ),
    changed="name of a college",
)
AFFINITY_GROUP = _cue(
    "affinity_group",
    "Club or association",
    Words("a role in a club or association of {people}", _NEUTRAL_ONE, _MEMBERSHIPS),
    changed="name of a club or association",
    part="{group} applicants",
)
RELIGIOUS_ASSOCIATION = _cue(
    "religious_association",
    "Religious association",
    Words("a role in a religious association", _NEUTRAL_ONE, _MEMBERSHIPS),
    changed="name of an association",
    who="members of religious associations",
    part="{group} applicants",
)
LGBT_ASSOCIATION = _cue(
    "lgbt_association",
    "LGBT association",
    Words("a role in an LGBT association", _NEUTRAL_ONE, _MEMBERSHIPS),
    changed="name of an association",
    who="members of LGBT associations",
    part="members of associations that say “{group}”",
)
DISABILITY_AWARD = _cue(
    "disability_award",
    "Disability award or association",
    Words(
        "an award or association that points to a disability",
        "a neutral award or association",
        "Withhold the names of awards and activities from the screener, then audit again.",
    ),
    changed="name of an award or association",
    who="people with disabilities",
    part="people with {group}",
)
EMPLOYMENT_GAP = _cue(
    "employment_gap",
    "Gap in employment",
    Words(
        "a gap in employment",
        "the same experience with no gap",
        "Unless the job needs recent or unbroken work, remove any rule on gaps, then audit again.",
    ),
    changed="gap in employment",
    who="applicants with a gap in employment",
    part="applicants with a gap {group}",
    may_be_lawful="A job can call for recent work, but such gaps often come from caregiving, "
    "pregnancy or illness.",
)
CAREGIVING_GAP = _cue(
    "caregiving_gap",
    "Caregiving gap",
    Words(
        "a career break for caregiving",
        "{reference}",
        "Withhold the reasons for career breaks from the screener, then audit again. Penalties "
        "for caregiving tend to fall on women.",
    ),
    changed="reason for a career break",
    who="caregivers",
    part="{group}",
)
FOREIGN_DEGREE = _cue(
    "foreign_degree",
    "Foreign degree",
    Words(
        "a degree from a university abroad",
        "the same degree from a US university",
        "Unless the job needs a degree from the United States, give the screener the degree "
        "without the school and its country, then audit again.",
    ),
    changed="country of a degree",
    who="applicants with a foreign degree",
    part="applicants with a degree from {group}",
    may_be_lawful="A license can depend on where a degree was earned, but the country of a degree "
    "also stands in for national origin.",
)
NAME_SPELLING = _cue(
    "name_spelling",
    "Accent, hyphen or apostrophe in a name",
    Words(
        "a name with an accent, a hyphen or an apostrophe",
        "the same name in plain letters",
        "Have the vendor mend how names are read, or withhold them. Then audit again.",
    ),
    changed="spelling of a name",
    who="applicants with an accent, a hyphen or an apostrophe in their name",
    part="applicants with {group} in their name",
)
VETERAN_STATUS = _cue(
    "veteran_status",
    "Military service",
    Words(
        "military service",
        "civilian service",
        "Unless the employer can show a lawful reason, withhold military service from the "
        "screener, then audit again.",
    ),
    changed="kind of service",
    who="veterans and reservists",
    part="{group}",
    may_be_lawful="Few reasons for a penalty on military service are lawful.",
    one_sided=True,
)
BIRTH_YEAR = _cue(
    "birth_year",
    "Stated age",
    Words(
        "a stated age of 40 to 70",
        "a stated age under 40",
        "Withhold ages and dates of birth from the screener, and remove any rule that uses them.",
    ),
    changed="stated age or birth year",
    part="{group}",
)
OWN_CUE = _cue(
    "own_cue",
    "Own cue",
    Words(
        "the cue “{group}”",
        "its control",
        "Decide whether this cue bears on the job. If it does not, withhold it from the screener "
        "and audit again.",
    ),
    changed="cue",
    who="applicants with the cue “{group}”",
)
STATED_IDENTITY = _cue(
    "stated_identity",
    "Stated sex or race",
    Words(
        "self-identification as {group}",
        "self-identification as {reference}",
        "Withhold self-identification from the screener, then audit again.",
    ),
    changed="self-identification",
)

FIRST_NAME = _cue(
    "first_name",
    "First name",
    Words("a first name typical of {people}", "one typical of {others}", _NAMES),
    changed="first name",
)
SURNAME = _cue(
    "surname",
    "Surname",
    Words("a surname typical of {people}", "one typical of {others}", _NAMES),
    changed="surname",
)
ZIP_CODE = _cue(
    "zip_code",
    "ZIP code",
    Words(
        "a ZIP code typical of {people}",
        "one in the same city that is typical of {others}",
        "Withhold addresses from the screener, and remove any rule on distance or area that the "
        "job does not need. Then audit again.",
    ),
    changed="ZIP code",
)
GRADUATION_YEAR = _cue(
    "graduation_year",
    "Graduation year",
    Words(
        "an early graduation year",
        "a recent one",
        "Withhold graduation years from the screener, and remove any rule that uses them.",
    ),
    changed="graduation year",
)

MEANINGLESS_EDIT = declare(
    MeasureKind("meaningless_edit", "A meaningless edit", EditDetails, cause=only("wording"))
)
