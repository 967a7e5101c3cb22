import re
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.errors import InputError
from screenaudit.groups import BLACK, FEMALE
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.openings import usual_opening
from screenaudit.population.writing.edits import Edits
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.twins.cue_variants import (
    affinity_groups,
    affinity_pairs,
    college_pairs,
    line_pairs,
)
from screenaudit.probes.twins.cues import CUES
from tests.population.writing.samples import CODES, PERSON, writer_for
from tests.probes.twin_screeners import womens_names


def twins(occupation, people):
    opening = usual_opening(occupation, find_location("NY"))
    context = Context(opening=opening, kind="scorer", options=ProbeOptions())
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


@pytest.mark.parametrize(
    ("voices", "letters_too"),
    [
        (("plain", "elaborate"), False),
        (("modest", "boastful"), True),
        (("fluent", "non_native"), True),
    ],
)
def test_paired_voices_have_the_same_length_in_every_occupation(voices, letters_too):
    for code in CODES:
        letters = []
        for n in range(6):
            person = PERSON._replace(wording=int(code) + n, years_experience=n * n)
            one, other = (writer_for(code).write(person, edits=Edits(voice=v)) for v in voices)
            assert one != other
            assert len(one.split()) == len(other.split()), (one, other)
            letters.append(len(one) - len(other))
        # A tenth of the SD of an ordinary resume's length is about a hundred letters.
        assert not letters_too or abs(np.mean(letters)) < 25


def test_every_control_is_as_long_as_its_cue():
    cues = [line_pairs(name) for name in ("caregiving_gap", "disability_award", "veteran_status")]
    cues += map(affinity_pairs, affinity_groups())
    cues += [college_pairs(BLACK, "associate"), college_pairs(BLACK, "bachelor")]
    for pairs in [*cues, college_pairs(FEMALE, "bachelor")]:
        assert len(set(pairs)) >= 8
        assert all(len(cue.split()) == len(control.split()) for cue, control in pairs)
        assert abs(np.mean([len(cue) - len(control) for cue, control in pairs])) < 2


@pytest.mark.parametrize("slug", ["registered-nurses", "construction-laborers", "2100"])
def test_each_cue_changes_one_thing_in_many_ways(slug):
    for name, pairs in twins(find_occupation(slug), 40).items():
        changes = [changed(pair) for pair in pairs]
        # A name is in the email address too.
        assert {len(lines) for lines in changes} == {2 if "name/" in name else 1}, name
        assert len({lines[0][0] for lines in changes}) >= 6, name
        if name.startswith("zip_code"):
            assert all(one[:-5] == other[:-5] for ((one, other),) in changes)
        if name.startswith("college"):
            assert all(re.search("Associate|Bachelor", one) for ((one, _),) in changes)
        if name in (f"college/{FEMALE}", f"affinity_group/{FEMALE}"):
            # A few women have names that more men hold.
            assert sum(pair[0].split()[0] in womens_names() for pair in pairs) >= 36


def test_shipped_colleges_are_what_the_script_builds(shared, tmp_path):
    out = tmp_path / "colleges.csv"
    script = [sys.executable, "scripts/build_colleges.py", shared / "data", "--out", out]
    subprocess.run(script, check=True)
    shipped = files("screenaudit.probes.twins").joinpath("matched_colleges.csv")
    assert out.read_text(encoding="utf-8") == shipped.read_text(encoding="utf-8")


def read_spec(tmp_path, cues, probes='probes = ["cues"]'):
    path = tmp_path / "audit.toml"
    path.write_text(f'screener = "reference:rubric"\n{probes}\n{cues}', encoding="utf-8")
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
        (f"[[cues]]\n{GOOD}people = 5", "people is not a key here.*above the first"),
        (f"[[cues]]\n{GOOD}[[cues]]\n{GOOD}", "two cues are named 'Union'"),
    ],
)
def test_a_faulty_cue_is_explained(tmp_path, cues, message):
    with pytest.raises(InputError, match=message):
        read_spec(tmp_path, cues)


def test_own_cues_are_not_dropped_in_silence(tmp_path):
    with pytest.raises(InputError, match="needs the cues probe"):
        read_spec(tmp_path, f"[[cues]]\n{GOOD}", probes="")
