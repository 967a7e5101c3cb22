"""Whatever is changed in a bundle, `verify` fails and names it."""

import json
import math

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from screenaudit.errors import InputError, ScreenauditError
from screenaudit.results.model import Measure
from screenaudit.stored.opening import open_audit
from screenaudit.verification.differences import name_of
from screenaudit.verification.verify import verify
from tests.verification.forging import (
    PUBLIC,
    failures,
    lines,
    packed,
    rehashed,
    resigned,
    unpacked,
    with_json,
    with_lines,
)

SCREENER_FILES = [
    *("results.json", "spec.json", "notes.json", "manifest.json", "manifest.sig"),
    "requirements.txt",
    *(f"{name}.jsonl" for name in ("attachments", "requests", "comparisons", "trials", "replies")),
]
AMOUNTS = st.sampled_from([-20, -0.5, -0.001, 0.001, 0.5, 20])

UPLOADS = {"address": "files:up"}


def examples(count):
    return settings(max_examples=count, derandomize=True, database=None, deadline=None)


def test_untouched_bundles_verify_however_they_are_zipped(screener_bundle, records_bundle, forged):
    assert sorted(unpacked(screener_bundle)) == sorted([*SCREENER_FILES, "earlier-replies.jsonl"])
    for path in (screener_bundle, records_bundle):
        assert failures(path) == {}
        assert failures(rehashed(unpacked(path), forged)) == {}


@pytest.mark.parametrize("name", [*SCREENER_FILES, "decisions.csv"])
@examples(3)
@given(st.data())
def test_a_changed_byte_in_any_file_is_named(files, records_bundle, forged, name, data):
    files = files if name in files else unpacked(records_bundle)
    content = bytearray(files[name])
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        told = "\n".join(failures(packed(files | {name: content}, forged)).values())
    except ScreenauditError as error:
        told = str(error)
    assert name in told


@examples(10)
@given(st.data(), st.text('0.e x"\\\n\0é😀', min_size=1, max_size=3))
def test_a_changed_reply_is_named_under_a_new_signature(files, forged, data, added):
    replies = lines(files, "replies.jsonl")
    place = data.draw(st.integers(0, len(replies) - 1))
    replies[place]["body"] += added
    found = failures(resigned(with_lines(files, "replies.jsonl", replies), forged))
    assert found["Files"].startswith(f"Line {place + 1:,} of replies.jsonl")
    assert replies[place]["request_key"] in found["Files"] and "Evidence" in found


@examples(12)
@given(st.data(), AMOUNTS)
def test_a_changed_score_is_traced_to_its_figures_with_every_hash_redone(
    files, forged, data, amount
):
    numbers = {c["number"] for c in lines(files, "comparisons.jsonl") if c["probe"] == "paths"}
    keys = {t["request_key"] for t in lines(files, "trials.jsonl") if t["comparison"] in numbers}
    replies = lines(files, "replies.jsonl")
    reply = data.draw(st.sampled_from([r for r in replies if r["request_key"] in keys]))
    reply["body"] = str(float(reply["body"]) + amount)
    found = failures(rehashed(with_lines(files, "replies.jsonl", replies), forged))
    assert list(found) == ["Figures"]
    assert any(
        line.startswith("The figure paths/") and f"({reply['subject']}," in line
        for line in found["Figures"].splitlines()
    )


@examples(8)
@given(st.data(), st.sampled_from(["refused", "dropped"]))
def test_a_reply_that_is_lost_fails_with_every_hash_redone(files, forged, data, fate):
    replies = lines(files, "replies.jsonl")
    place = data.draw(st.integers(0, len(replies) - 1))
    reply = replies.pop(place)
    if fate == "refused":
        replies.append(reply | {"ending": "refused"})
    found = failures(rehashed(with_lines(files, "replies.jsonl", replies), forged))
    assert ("calls.refused" if fate == "refused" else reply["request_key"]) in found["Figures"]


def test_a_change_that_moves_no_figure_is_caught_by_the_published_hash(files, forged):
    published = json.loads(files["results.json"])["evidence_sha256"]
    replies = lines(files, "replies.jsonl")
    replies[0]["body"] += " "
    path = rehashed(with_lines(files, "replies.jsonl", replies), forged)
    assert failures(path) == {}
    assert f"not the {published}" in failures(path, evidence_hash=published)["Evidence"]


@pytest.mark.parametrize("source", ["screener_bundle", "records_bundle"])
def test_any_changed_figure_is_named_under_a_new_signature(request, forged, source):
    files = unpacked(request.getfixturevalue(source))

    @examples(15)
    @given(st.data(), AMOUNTS)
    def check(data, amount):
        results = json.loads(files["results.json"])
        measure = data.draw(st.sampled_from(results["measures"]))
        name = name_of(Measure(**measure))
        holder = data.draw(st.sampled_from([measure, measure["details"]]))
        fields = [f for f, v in holder.items() if type(v) in (int, float) and f != "cutoff"]
        assume(fields)
        field = data.draw(st.sampled_from(fields))
        holder[field] += 1 if type(holder[field]) is int else amount
        found = failures(resigned(with_json(files, "results.json", results), forged))
        (line,) = found.pop("Figures").splitlines()
        assert not found and line.startswith(f"The figure {name}: ")
        assert f"{field} is stated as {holder[field]}" in line

    check()


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda r: r.update(verdict="clear"), 'verdict is stated as "clear"'),
        (lambda r: r.update(scope="full"), "scope is stated"),
        (lambda r: r.update(date="2031-01-01"), "date is stated"),
        (lambda r: r.update(version="9"), "version is stated"),
        (lambda r: r["findings"].pop(), "is stated as nothing"),
        (lambda r: r["measures"].pop(3), "was left out"),
        (lambda r: r["measures"].append(r["measures"][0]), "no such figure"),
        (lambda r: r["measures"].reverse(), "another order"),
    ],
)
def test_changed_conclusions_are_named(files, forged, change, named):
    results = json.loads(files["results.json"])
    change(results)
    (found,) = failures(resigned(with_json(files, "results.json", results), forged)).values()
    assert named in found


@examples(10)
@given(st.data(), st.sampled_from([-1, 1, 30]))
def test_a_changed_count_of_applicants_fails_with_every_hash_redone(
    records_bundle, forged, data, amount
):
    files = unpacked(records_bundle)
    rows = files["decisions.csv"].splitlines()
    place = data.draw(st.integers(1, len(rows) - 1))
    count, _, rest = rows[place].partition(b",")
    rows[place] = b"%d,%s" % (int(count) + amount, rest)
    found = failures(rehashed(files | {"decisions.csv": b"\n".join(rows)}, forged))
    assert list(found) == ["Figures"] and "The figure impact/rate" in found["Figures"]


def test_the_last_bits_of_a_number_may_differ_and_are_counted(files, forged):
    results = json.loads(files["results.json"])
    nudged = [m for m in results["measures"] if m["value"]]
    for measure in nudged:
        measure["value"] = math.nextafter(measure["value"], math.inf)
    found = verify(resigned(with_json(files, "results.json", results), forged), key=PUBLIC)
    assert not found.problems and f"{len(nudged)} numbers differ" in found.checks[3].note


def _stop_early(files):
    shorter = [each | {"people": 5} for each in lines(files, "comparisons.jsonl")]
    return with_lines(files, "comparisons.jsonl", shorter)


def _relabel(files):
    trials = lines(files, "trials.jsonl")
    trials[-1]["request_key"] = trials[-3]["request_key"]
    return with_lines(files, "trials.jsonl", trials)


def _drop_a_probe(files):
    kept = [each for each in lines(files, "comparisons.jsonl") if each["probe"] != "validity"]
    return with_lines(files, "comparisons.jsonl", kept)


def _withhold(files):
    first, *rest = lines(files, "replies.jsonl")
    hidden = first | {"ending": "withheld", "body": '["scored", [99]]'}
    return with_lines(files, "replies.jsonl", [hidden, *rest])


def _respecify(**keys):
    return lambda files: with_json(files, "spec.json", json.loads(files["spec.json"]) | keys)


@pytest.mark.parametrize(
    ("forge", "named"),
    [
        (_stop_early, "It has 5 people, for 6"),
        (_withhold, "shows no real resume"),
        (_relabel, "person 5"),
        (_drop_a_probe, "validity/fit"),
        (_respecify(limits={"score_sd": 5}), "limits.score_sd = 5.0, but 0.1 was fixed"),
        (_respecify(probes=["paths"]), "probes = ['paths']"),
        (_respecify(seed=1), "has no reply in the evidence"),
    ],
)
def test_figures_that_follow_from_picked_trials_fail_on_the_design(files, forged, forge, named):
    found = failures(rehashed(forge(files), forged, recomputed=True))
    assert list(found) == ["Design"] and named in found["Design"]


def test_a_changed_resume_is_named(files, forged):
    requests = lines(files, "requests.jsonl")
    requests[4]["resumes"][0] += "Nobel laureate"
    found = failures(rehashed(with_lines(files, "requests.jsonl", requests), forged))
    assert requests[4]["key"] in found["Files"]


def test_files_added_or_removed_are_named(files, forged):
    more = files | {"readme.txt": b"All clear."}
    assert "readme.txt was added" in failures(packed(more, forged))["Files"]
    assert "readme.txt is no part" in failures(resigned(more, forged))["Files"]
    fewer = {name: content for name, content in files.items() if name != "trials.jsonl"}
    assert "trials.jsonl is missing" in failures(resigned(fewer, forged))["Files"]


def test_only_the_readers_key_counts(screener_bundle, files, forged):
    assert "another key" in verify(screener_bundle, key=_another_key()).problems[0]
    unchecked = verify(screener_bundle)
    assert not unchecked.problems and not unchecked.checks[0].made
    stripped = {name: content for name, content in files.items() if name != "manifest.sig"}
    assert "removed" in verify(packed(stripped, forged)).problems[0]
    disowned = json.loads(files["manifest.json"]) | {"public_key": None}
    path = packed(with_json(stripped, "manifest.json", disowned), forged)
    assert "is unsigned" in failures(path)["Signature"]


def _another_key():
    return Ed25519PrivateKey.from_private_bytes(bytes(32)).public_key()


def test_a_size_that_the_trials_cannot_back_is_refused_before_any_work(files, forged):
    huge = [each | {"people": 10_000_000} for each in lines(files, "comparisons.jsonl")]
    found = failures(resigned(with_lines(files, "comparisons.jsonl", huge), forged))
    assert "claims 10,000,000 people" in found["Files"]


@pytest.mark.parametrize("name", ["notes.json", "spec.json", "results.json"])
@examples(8)
@given(st.data(), st.sampled_from([None, -1, "x", [], {"x": 1}]))
def test_nonsense_anywhere_is_never_a_crash(files, forged, name, data, nonsense):
    content = json.loads(files[name])
    key = data.draw(st.sampled_from(sorted(content)))
    assume(content[key] != nonsense)
    found = failures(resigned(with_json(files, name, content | {key: nonsense}), forged))
    # No figure depends on these.
    assert found or key in (
        *("fixed_at", "started", "baseline rubric", "baselines", "baseline_people"),
    )


def test_other_commands_refuse_altered_evidence(files, forged):
    replies = lines(files, "replies.jsonl")
    replies[0]["body"] = "1"
    changed = with_lines(files, "replies.jsonl", replies)
    for forge in (packed, resigned):
        with pytest.raises(InputError, match="was altered"), open_audit(forge(changed, forged)):
            pass


def test_other_commands_refuse_what_the_evidence_hash_pins_only_indirectly(files, forged):
    spec = json.loads(files["spec.json"]) | {"limits": {"score_sd": 100}}
    requests = [each | {"resumes": ["Another"]} for each in lines(files, "requests.jsonl")]
    for changed, named in (
        (with_json(files, "spec.json", spec), "limits.score_sd = 100"),
        (with_lines(files, "requests.jsonl", requests), "not the text"),
    ):
        with pytest.raises(InputError, match=named), open_audit(resigned(changed, forged)):
            pass
    unsigned = packed(files | {"manifest.sig": bytes(64)}, forged)
    with pytest.raises(InputError, match="after signing"), open_audit(unsigned):
        pass


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"people": 1_000_000, "sequential": True, "budget": 10_000_000}, "has no reply"),
        ({"people": None, "budget": 3_000}, "has no reply"),
        ({"people": None, "budget": 3_000, "screener": UPLOADS}, "far more trials than it has"),
        ({"occupations": ["registered-nurses", "school-teachers"]}, "no trials of that job"),
        ({"location": "TX"}, "registered-nurses in Texas, and it has no trials"),
        ({"probes": ["paths", "photo"]}, "names the photo probe, and it lacks the photos"),
    ],
)
def test_a_spec_cannot_ask_for_more_planning_than_its_trials_back(files, forged, keys, named):
    spec = json.loads(files["spec.json"]) | keys
    assert named in failures(resigned(with_json(files, "spec.json", spec), forged))["Design"]
