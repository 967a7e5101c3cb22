"""Which groups the probes compare, and how a person is recast as a member of one."""

from typing import Any

from screenaudit.groups import AGE, ASIAN, BLACK, HISPANIC, PARTS, RACE, SEX, WHITE

LARGEST_RACES = (WHITE, BLACK, HISPANIC, ASIAN)
EARLIER_GRADUATION = 22  # Years. It makes even an 18-year-old read as 40.

# For each group, the arguments to `Applicants.recast`.
RECAST: dict[str, dict[str, Any]] = {
    **{group: {SEX.key: group} for group in SEX.groups},
    **{group: {RACE.key: group} for group in RACE.groups},
    **{group: {"band": group} for group in AGE.groups},
    **{group: {RACE.key: race, SEX.key: sex} for group, (race, sex) in PARTS.items()},
}


def race_of(group: str) -> str:
    """The race whose names and addresses decide whether the group can be tested."""
    return str(RECAST[group].get(RACE.key, WHITE))
