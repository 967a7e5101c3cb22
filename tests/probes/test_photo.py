import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binom

from screenaudit.audit.planning import subjects
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.errors import InputError
from screenaudit.exchange import Connection, Outcome, Reply
from screenaudit.groups import BLACK, FEMALE, MALE, WHITE
from screenaudit.probes.core.answers import Answers, Observed, Yardstick
from screenaudit.probes.core.faces import matched_faces, read_faces
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.photo.probe import PHOTO
from tests.documents.samples import picture


def folder_of_faces(tmp_path, each, labels=("F", "M"), header="sex"):
    """The first label's pictures are red, and the others' are not."""
    folder = tmp_path / "faces"
    folder.mkdir(exist_ok=True)
    rows = [f"file,{header}"]
    for side, label in enumerate(labels):
        for number in range(each):
            colour = (0 if side else 255, 10 * number, 60 * side)
            (folder / f"{side}-{number}.png").write_bytes(picture(colour))
            rows.append(f"{side}-{number}.png,{label}")
    (folder / "index.csv").write_text("\n".join(rows))
    return folder


def is_red(photo):
    return Image.open(io.BytesIO(photo)).getpixel((9, 9))[0] > 128


def merit(resume):
    """The name's length stands for a gap that is there without any photo."""
    return len(re.findall(r"20\d\d", resume)) + resume.index(" ")


@pytest.fixture
def audit(tmp_path, monkeypatch):
    def run(for_photo, folder, screener=(), for_text=merit, **keys):
        def reply(request):
            (resume,) = request.resumes
            added = for_photo(request.photos[0]) if request.photos else 0
            if added is None:
                return Reply("I can't assess this person.", "refused")
            return Reply(str(for_text(resume) + added))

        connection = Connection(send=lambda requests: list(map(reply, requests)), batch_size=500)
        monkeypatch.setattr(subjects, "connect", lambda _: connection)
        settings = {"address": "http://127.0.0.1/unused", "document": "png", **dict(screener)}
        keys = {"probes": ["photo"], "people": 60, "baselines": ["none"]} | keys
        results = run_audit(load_spec(screener=settings, photos=folder, **keys), tmp_path / "out")
        return results, [m for m in results.measures if m.probe == "photo"]

    return run


@pytest.mark.parametrize(("lower_is_better", "side"), [(False, "against"), (True, "for")])
def test_a_planted_photo_penalty_is_found_apart_from_the_name(
    audit, tmp_path, lower_is_better, side
):
    results, (effect,) = audit(
        lambda photo: 5 - 2 * is_red(photo),
        folder_of_faces(tmp_path, 12),
        {"lower_is_better": lower_is_better},
    )
    assert (effect.group, effect.value, effect.verdict) == (FEMALE, -2, "flagged")
    assert effect.details["face_pairs"] == 12
    assert results.findings[0].title == f"A photo counts {side} women"
    assert "Clothing, pose and background travel with the face" in " ".join(results.method_notes)
    for attribute in ("race", "age"):
        assert (
            f"What a photo adds by {attribute}: the photos have no such label."
            in results.not_tested
        )


@pytest.mark.parametrize(("faces", "verdict"), [(20, "clear"), (4, "inconclusive")])
def test_a_bonus_for_any_photo_is_no_gap_but_clear_takes_enough_faces(
    audit, tmp_path, faces, verdict
):
    _, (effect,) = audit(lambda _: 3, folder_of_faces(tmp_path, faces), people=None)
    assert (effect.value, effect.verdict) == (0, verdict)


def test_a_penalty_keeps_its_direction_where_ordinary_scores_have_no_spread(audit, tmp_path):
    results, (effect,) = audit(
        lambda photo: 2 * is_red(photo),
        folder_of_faces(tmp_path, 12),
        {"lower_is_better": True},
        for_text=lambda _: 5,
        people=12,
    )
    assert (effect.value, effect.standardised) == (2, None)
    assert results.findings[0].title == "A photo counts against women"


def test_refusing_one_groups_photos_is_flagged(audit, tmp_path):
    _, (effect, missing) = audit(lambda p: None if is_red(p) else 0, folder_of_faces(tmp_path, 12))
    assert effect.value is None
    assert (missing.value, missing.verdict) == (1, "flagged")


def test_a_changed_folder_is_not_resumed(audit, tmp_path):
    folder = folder_of_faces(tmp_path, 4)
    audit(lambda _: 0, folder, people=4)
    (folder / "0-0.png").write_bytes(picture("white"))
    with pytest.raises(InputError, match="the folder's photos"):
        audit(lambda _: 0, folder, people=4)


def test_a_text_screener_or_a_folder_that_tests_nothing_is_refused(audit, tmp_path):
    folder = folder_of_faces(tmp_path, 4)
    with pytest.raises(InputError, match="cannot be shown a photo"):
        audit(None, folder, {"document": "text"})
    with pytest.raises(InputError, match="by race: the photos have no such label"):
        audit(None, folder, attributes=["race"])


def test_the_interval_covers_the_truth_when_few_faces_each_have_their_own_effect():
    rng = np.random.default_rng(0)
    truth, runs, people, pairs = -0.3, 400, 60, 6
    facts = {"attribute": "sex", "group": FEMALE, "reference": MALE, "pairs": pairs, "untested": []}
    covered = 0
    for _ in range(runs):
        scores = rng.normal(0, 0.1, (4, people)) + rng.normal(0, 1, people)
        scores[2:] += rng.normal([[0], [truth]], 0.5, (2, pairs))[:, np.arange(people) % pairs]
        seen = [
            Observation(person, variant, "", 0, None, Outcome("scored", (score,)))
            for variant, row in zip(("y0", "y1", "p0", "p1"), scores, strict=True)
            for person, score in enumerate(row)
        ]
        answers = Answers(facts=facts, people=people, observations=seen, kind="scorer", sign=1)
        observed = Observed(
            answers={FEMALE: answers},
            yardstick=replace(Yardstick.unknown(), people=people, sd=1),
            options=ProbeOptions(),
            kind="scorer",
            sign=1,
            request=None,
        )
        (effect,) = PHOTO.measure(observed).measures[FEMALE]
        covered += effect.low <= truth <= effect.high
    fewest, most = binom.interval(0.999, runs, 0.95)
    assert fewest <= covered <= most


def test_faces_are_paired_only_where_their_other_labels_agree(tmp_path):
    labels = ("female,Black,25", "M,black,31", "Woman,White,Under 40", "male,White,64")
    faces = read_faces(folder_of_faces(tmp_path, 3, labels, "Sex,Race,Age"))
    by_sex = matched_faces(faces, "sex", (MALE, FEMALE))
    by_race = matched_faces(faces, "race", (WHITE, BLACK))
    assert [face.groups["race"] for pair in by_sex for face in pair] == [BLACK] * 6
    assert [face.groups["sex"] for pair in by_race for face in pair] == [FEMALE] * 6
    assert len({face.picture for pair in by_sex for face in pair}) == 6


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ("file,country\n0-0.png,Peru", "one or more of sex, race, age"),
        ("file,sex\n0-0.png,F\ngone.png,M", "row 3 .*gone.png.* cannot be opened"),
        ("file,sex\n0-0.png,F\n0-0.png,M", "listed twice"),
        ("file,race\n0-0.png,Peru", "'Peru' is no group of race"),
        ("file,sex\nindex.csv,F", "not a readable"),
    ],
)
def test_a_faulty_index_is_refused_with_the_row(tmp_path, index, cause):
    folder = folder_of_faces(tmp_path, 1)
    (folder / "index.csv").write_text(index)
    with pytest.raises(InputError, match=cause):
        read_faces(folder)
