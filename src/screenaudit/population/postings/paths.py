"""Clauses that offer several ways to qualify: "a BS and 5 years, or an MS and 3"."""

import re
from typing import NamedTuple

from screenaudit.population.postings.credentials import names_credential
from screenaudit.population.postings.experience import AT_LEAST, YEARS, years_in
from screenaudit.population.postings.lists import is_outside_brackets, pieces_of
from screenaudit.population.postings.model import Requirement, any_of, level_of
from screenaudit.population.postings.schooling import read_degree

_OR = re.compile(r"[,;]? (?:or|(?<!\bthe )(?<!\b(?:in|of|an) )OR(?! (?:and|or|exp|nurs))),? ")
_STARTS_WITH_YEARS = re.compile(rf"(?i)(?:\w+ )??{AT_LEAST}{YEARS.pattern}")


class Sorted(NamedTuple):
    needed: list[Requirement]
    avoidable: list[Requirement]  # What one way asks for and another does not.


def paths_of(clause: str) -> list[str]:
    """A list such as "Java or Go" is one path, since one requirement can hold that choice."""
    paths, start = [], 0
    for joint in _OR.finditer(clause):
        before, after = clause[start : joint.start()], clause[joint.end() :]
        if is_outside_brackets(before) and _is_another_way(before, joint[0], after):
            paths.append(before)
            start = joint.end()
    return [*paths, clause[start:]]


def common_to(paths: list[list[Requirement]]) -> Sorted:
    """What to demand so that whoever meets it qualifies, and no way to qualify is lost lightly."""
    everything = [each for path in paths for each in path]
    if len(paths) == 1:
        return Sorted(everything, [])
    kinds = [{each.kind for each in path} for path in paths]
    if {"degree", "years"} & set.intersection(*kinds):
        needed = min(paths, key=_degree_level)
    elif all(len(path) == 1 for path in paths) and not {"degree", "years"} & set.union(*kinds):
        options = [option for each in everything for option in each.options]
        return Sorted([any_of(everything[0].kind, options)], [])
    else:
        needed = []
    return Sorted(needed, [each for each in paths[0] + paths[-1] if each not in needed])


def _degree_level(path: list[Requirement]) -> int:
    return max((level_of(each) for each in path if each.kind == "degree"), default=-1)


def _is_another_way(before: str, joint: str, after: str) -> bool:
    if "OR" in joint:
        return True
    degree, years = read_degree(before), years_in(before)
    if degree and names_credential(before):
        return False  # In "a degree and an LPC or LCSW" the choice is between the licenses.
    opening = " ".join(after.split()[:4])
    if _STARTS_WITH_YEARS.match(after):
        return bool(degree or years)
    if read_degree(opening):
        return bool(years and (years_in(after) or not degree))
    return (
        bool(degree)
        and names_credential(pieces_of(opening)[0])
        and not re.search("(?i)equival|GED", opening)
    )
