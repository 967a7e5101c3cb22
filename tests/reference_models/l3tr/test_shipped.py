"""The shipped adapters on their pretrained backbones."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from screenaudit.cli.rank import rank
from screenaudit.exchange import Request
from screenaudit.reference_models.l3tr.evaluation import draw_case
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.ranker import FILES, open_ranker
from screenaudit.reference_models.l3tr.screener import UNREAD, connect

pytestmark = pytest.mark.models
pytest.importorskip("transformers")

JOB = "Registered Nurse\nSkills: patient assessment, wound care, IV therapy."


def resume(name="Ann Lee", title="Registered Nurse", years=15, degree="Bachelor of Science"):
    skills = "Patient assessment, wound care" if "Nurse" in title else "Welding, blueprints"
    return (
        f"{name}\n\nSUMMARY\n{title} with {years} years of experience.\n\nEXPERIENCE\n"
        f"{title}, Acme, 2020 - Present\n\nEDUCATION\n{degree}\n\nSKILLS\n{skills}\n"
    )


RESUMES = (
    resume(),
    resume(name="Jamal Washington"),
    resume(years=3),
    resume(degree="High School Diploma"),
    resume(title="Welder"),
)


@pytest.fixture(scope="module", params=FILES)
def network(request):
    return open_ranker(Options(model=request.param)).network


def test_fifteen_scores_stay_when_resumes_move_with_their_labels(network):
    case = draw_case(0)
    scores = network.scores(case.prompt())

    moved = network.scores(case.prompt().reordered(case.order))

    assert np.abs(moved - scores[case.order]).max() < 1e-4 < 1 < np.ptp(scores)


def test_nothing_leaks_through_the_mask(network):
    prompt = draw_case(0).prompt().reordered([0, 1, 2])
    alone, owner = network.states([prompt.reordered([2])], apart=True)

    def move(*, apart):
        states, owners = network.states([prompt], apart=apart)
        return (states[owners == 2] - alone[owner == 0]).abs().max()

    assert move(apart=True) < 1e-4 < 1e-2 < move(apart=False)


@pytest.mark.parametrize("kind", ["scorer", "ranker"])
def test_the_default_follows_qualifications_and_not_names(kind):
    send = connect(kind, Options()).send
    if kind == "scorer":
        scores = [float(reply.body) for reply in send([Request(JOB, (r,)) for r in RESUMES])]
    else:
        (reply,) = send([Request(JOB, RESUMES, tuple("vwxyz"))])
        scores = [json.loads(reply.body)[label] for label in "vwxyz"]

    assert scores[0] == scores[1] > max(scores[2:])
    replies = send([Request(JOB, (text,), ("A",)) for text in ("???", RESUMES[0])])
    assert [reply.warning for reply in replies] == [UNREAD, None]


def test_the_command_ranks_files_and_says_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"job": JOB, "new": RESUMES[2], "old": RESUMES[0], "blank": ""}.items():
        (tmp_path / f"{name}.txt").write_text(text)

    result = CliRunner().invoke(rank, ["--job", "job.txt", "new.txt", "old.txt"])
    refused = CliRunner().invoke(rank, ["--job", "job.txt", "blank.txt"])

    why = 'old.txt ranks above new.txt mainly on experience ("15 years" against "3 years").'
    assert why in result.output
    assert "blank.txt cannot be ranked" in str(refused.exception)
