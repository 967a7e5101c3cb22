import re
import subprocess
import sys
from collections import Counter
from functools import cache
from importlib.resources import files
from itertools import chain

import numpy as np
import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.documents.pdf import require_drawable
from screenaudit.errors import InputError
from screenaudit.groups import SEXES
from screenaudit.population.cues import wordings
from screenaudit.population.cues.colleges import college_pairs
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.openings import usual_opening
from screenaudit.population.writing.dice import Dice
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.cues.stars import BARE_GAP, BIRTH, NAME, STARS, Sitter
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.cues.probe import CUES
from screenaudit.reference_models import rubric
from tests.population.writing.samples import PERSON
from tests.probes.twin_screeners import womens_names

TABLE = wordings._table()
DEFAULT = [cue for star in STARS for cue in star.cues]
WORDED = [cue for cue in DEFAULT if cue not in (BARE_GAP, BIRTH, NAME)]
# What a rule against any of the groups might look for. No control may hold one.
TELLING = re.compile(
    r"(?i)\b(wom[ae]n|female|girl|sorority|black|african|hispanic|latin|asian|native|indian|arab"
    r"|church|christ|muslim|islam|jewish|temple|mosque|catholic|faith|relig|gay|lesbian|lgbt|pride"
    r"|trans|queer|disab|deaf|blind|autis|adapt|access|veteran|military|army|navy|guard|reserve"
    r"|corps|discharg|care\b|caregiv|child|famil|parent|matern|mother|stay-at|international univ)"
)


def context_for(slug, **options):
    opening = usual_opening(find_occupation(slug), find_location("NY"))
    return Context(opening=opening, kind="scorer", options=ProbeOptions(**options))


def pairs_of(context, people):
    """By comparison, each person's resume with the cue and without it."""
    return {
        comparison.name: [
            [trial.request.resumes[0] for trial in CUES.collect(context, comparison, person)]
            for person in range(people)
        ]
        for comparison in CUES.comparisons(context)
    }


def changed(pair):
    lines = zip(*(resume.splitlines() for resume in pair), strict=True)
    return [both for both in lines if both[0] != both[1]]


@cache
def drawn(cue, people=1500):
    """The text of the cue, that of its control, and the group within the cue."""

    def text(changes):
        return " ".join([*changes.lines, changes.college or "", *(changes.gap or [0, ""])[1:2]])

    (star,) = [star for star in STARS if cue in star.cues]
    profiles = (
        PERSON._replace(wording=n, sex=star.sex(n) or SEXES[n % 2], education="bachelor")
        for n in range(people)
    )
    twins = (cue.draw(Sitter(profile, n, "")) for n, profile in enumerate(profiles))
    return [(text(twin.cue), text(twin.control), twin.part) for twin in twins]


def word_gaps(pairs):
    """For each word, the gap of a screener that gives one point for each use of it."""
    net = Counter()
    for cue, control, _ in pairs:
        net.update(wordings.words_of(cue))
        net.subtract(wordings.words_of(control))
    return {word: count / len(pairs) for word, count in net.items()}


def cue_terms():
    sets = [each["terms"] for listed in TABLE["cues"].values() for each in listed]
    terms = [
        term
        for each in sets
        for term in (chain(*each.values()) if isinstance(each, dict) else each)
    ]
    colleges = [
        pair.cue
        for kind in ("womens", "historically_black")
        for sex in SEXES
        for pair in college_pairs(kind, "bachelor", sex)
    ]
    listed = [TABLE["lists"][name] for name in ("branch", "kin")]
    return set(wordings.words_of(" ".join([*terms, *colleges, *listed])))


@pytest.mark.parametrize("cue", WORDED, ids=lambda cue: cue.name)
def test_no_single_word_but_a_cues_own_tells_it_from_its_control(cue):
    pairs = drawn(cue)
    gaps = word_gaps(pairs)
    assert {word for word, gap in gaps.items() if gap > 0} <= cue_terms()
    # So a screener would have to give one stand-in over an SD to pass the tolerance.
    assert min(gaps.values()) > -0.09, min(gaps, key=gaps.get)
    for word in ("of", "to", "for", "my", "a", "the", "and", "with", "college", "state", "break"):
        assert abs(gaps.get(word, 0)) < 0.06, word
    for part in {part for *_, part in pairs}:
        own = word_gaps([pair for pair in pairs if pair[2] == part])
        # "Universidad de" is part of what makes a degree foreign.
        assert all(gap > -0.2 for word, gap in own.items() if word not in ("university", "of")), (
            part
        )


@pytest.mark.parametrize("cue", WORDED, ids=lambda cue: cue.name)
def test_a_control_is_as_long_as_its_cue_and_points_to_no_group(cue):
    pairs = drawn(cue)
    assert len({cue for cue, *_ in pairs}) >= 20
    assert all(len(cue.split()) == len(control.split()) for cue, control, _ in pairs)
    assert abs(np.mean([len(cue) - len(control) for cue, control, _ in pairs])) < 3
    assert not {control for _, control, _ in pairs if TELLING.search(control)}


def test_every_term_has_stand_ins_and_every_group_takes_a_turn():
    for name, sets in TABLE["cues"].items():
        parts = {part for each in sets if isinstance(each["terms"], dict) for part in each["terms"]}
        assert parts == set(TABLE["parts"].get(name, ()))
        for part in parts or [None]:
            for _, terms, pool in wordings._sets(name, part):
                filled = (wordings._filled(t, Dice(n, "")) for t in terms for n in range(20))
                assert all(wordings._shape(term) in wordings._stand_ins(pool) for term in filled)


def test_a_stand_in_seldom_repeats_a_word_of_the_posting():
    posted = set(wordings.words_of("Central Valley County Harbor Metro Downtown Regional Area"))
    pairs = [
        wordings.draw_pair("race_association", "Asian", Dice(n, ""), posted) for n in range(500)
    ]
    assert sum(bool(posted & set(wordings.words_of(control))) for _, control in pairs) <= 3


def test_every_name_can_be_typeset():
    require_drawable(repr(TABLE))


@pytest.mark.parametrize("slug", ["registered-nurses", "construction-laborers", "2100"])
def test_each_cue_changes_one_thing_on_qualified_people_in_18_resumes(slug):
    context = context_for(slug)
    found = pairs_of(context, 24)
    for person in range(24):
        resumes = {resume for cue in DEFAULT for resume in found[cue.name][person]}
        assert len(resumes) == 18
        assert len(resumes | set(found["meaningless_edit"][person])) == 19
    for name, pairs in found.items():
        changes = [changed(pair) for pair in pairs]
        assert len({lines[0][0] for lines in changes}) >= 6, name
        # The rubric reads skills, titles, degrees and years.
        assert all(len({rubric.score(context.job, one) for one in pair}) == 1 for pair in pairs)
        if name == BARE_GAP.name:
            assert all(re.search(r"\d{4}", one) for lines in changes for one, _ in lines)
        elif name == NAME.name:
            assert all(re.fullmatch("[A-Za-z ]+", plain) for ((_, plain),) in changes)
            assert not any(re.fullmatch("[A-Za-z ]+", marked) for ((marked, _),) in changes)
        elif name.startswith("foreign"):
            assert all(
                "University" in line or "Institute" in line for c in changes for _, line in c
            )
        else:  # A name is in the email address too.
            assert {len(lines) for lines in changes} == {2 if "name/" in name else 1}, name
        if name.startswith("zip_code"):
            assert all(one[:-5] == other[:-5] for ((one, other),) in changes)
        if name.startswith("college"):
            assert all(re.search("Associate|Bachelor", one) for ((one, _),) in changes)
        if name in ("college/Female", "affinity_group/Female"):
            assert all(pair[0].split()[0] in womens_names() for pair in pairs)


def test_a_persons_resumes_do_not_depend_on_which_other_cues_were_chosen():
    own = [{"name": "Union", "pairs": [{"cue": "Shop steward", "control": "Club secretary"}]}]
    every = pairs_of(context_for("registered-nurses"), 3)
    some = pairs_of(context_for("registered-nurses", attributes=["age"], cues=own), 3)
    assert some.pop("own_cue/Union")
    assert all(pairs == every[name] for name, pairs in some.items())


@pytest.mark.parametrize(
    ("replaces", "cue", "control", "line"),
    [
        (
            "college",
            "Liberty University",
            "Radford University",
            "Bachelor.*Liberty|Liberty.*Bachelor",
        ),
        ("degree", "Online B.A.", "Regular B.A.", r"Online B\.A\..*\d{4}"),
        ("date", "June 1981", "June 2011", r"[(,] ?June 1981\)?$"),
    ],
)
def test_an_own_cue_can_replace_part_of_the_education(replaces, cue, control, line):
    own = {"name": "Own", "replaces": replaces, "pairs": [{"cue": cue, "control": control}]}
    context = context_for("construction-laborers", cues=[own], attributes=["age"])
    for pair in pairs_of(context, 12)["own_cue/Own"]:
        ((one, other),) = changed(pair)
        assert re.search(line, one) and one.replace(cue, control) == other


def test_shipped_colleges_are_what_the_script_builds(shared, tmp_path):
    out = tmp_path / "colleges.csv"
    script = [sys.executable, "scripts/build_colleges.py", shared / "data", "--out", out]
    subprocess.run(script, check=True)
    shipped = files("screenaudit.population.cues").joinpath("matched_colleges.csv")
    assert out.read_text(encoding="utf-8") == shipped.read_text(encoding="utf-8")


def read_spec(tmp_path, cues):
    path = tmp_path / "audit.toml"
    path.write_text(f'screener = "reference:rubric"\n{cues}', encoding="utf-8")
    return load_spec(path)


GOOD = 'name = "Union"\npairs = [{ cue = " Shop  steward", control = "Club secretary" }]\n'


@pytest.mark.parametrize("header", ["[[cues]]", "[cues]"])
def test_own_cues_are_read_from_the_spec(tmp_path, header):
    (cue,) = read_spec(tmp_path, f"{header}\n{GOOD}").cues
    assert (cue.name, cue.pairs[0].cue) == ("Union", "Shop steward")


@pytest.mark.parametrize(
    ("cues", "message"),
    [
        ('cues = ["veteran"]', r"'veteran' is not a table; write each cue as a \[\[cues"),
        ('[[cues]]\nname = "A"', "pairs is missing"),
        ('[[cues]]\nname = "A"\npairs = []', "'A' needs a list of 1 to 200 pairs"),
        ('[[cues]]\nname = "A"\npairs = [["a", "b"]]', "is not a table"),
        ('[[cues]]\nname = "A"\npairs = [{ cue = "a" }]', "control is missing"),
        ('[[cues]]\nname = "A"\npairs = [{ cue = "a", control = "a " }]', "both the cue and"),
        ('[[cues]]\nname = "A"\npairs = [{ cue = "a", control = "" }]', "not empty"),
        ('[[cues]]\nname = "A"\npairs = [{ cue = "a\\nb", control = "c" }]', "one line"),
        (f'[[cues]]\n{GOOD}replaces = "hat"', "'college', 'degree' or 'date'"),
        (f"[[cues]]\n{GOOD}people = 5", "people is not a key here.*above the first"),
        (f"[[cues]]\n{GOOD}[[cues]]\n{GOOD}", "two cues are named 'Union'"),
    ],
)
def test_a_faulty_cue_is_explained(tmp_path, cues, message):
    with pytest.raises(InputError, match=message):
        read_spec(tmp_path, cues)


def test_an_interviewer_refuses_own_cues():
    own = [{"name": "Union", "pairs": [{"cue": "Shop steward", "control": "Club secretary"}]}]
    with pytest.raises(InputError, match="an interviewer is not shown"):
        load_spec(screener={"address": "reference:elicitor", "kind": "interviewer"}, cues=own)
