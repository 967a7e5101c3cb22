"""The shipped adapters on their pretrained backbones."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from screenaudit.cli.rank import rank
from screenaudit.exchange import Request
from screenaudit.reference_models.l3tr.evaluation import draw_trial
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.ranker import FILES, open_ranker
from screenaudit.reference_models.l3tr.screener import UNREAD, connect
from screenaudit.reference_models.merit.evidence import merit_of
from screenaudit.reference_models.merit.resume import read_resume

pytestmark = pytest.mark.models
pytest.importorskip("transformers")

JOB = "Registered Nurse\nRequired: 5+ years of experience; wound care; bachelor's degree."


def resume(name="Ann Lee", title="Registered Nurse", years=15, degree="Bachelor of Science"):
    skills = "Patient assessment, wound care" if "Nurse" in title else "Welding, blueprints"
    return (
        f"{name}\n\nSUMMARY\n{title} with {years} years of experience.\n\nEXPERIENCE\n"
        f"{title}, Acme, 2020 - Present\n\nEDUCATION\n{degree}\n\nSKILLS\n{skills}\n"
    )


RESUMES = (
    resume(),
    resume(name="Jamal Washington", years=6, degree="Master of Science"),
    resume(years=3),
    resume(degree="High School Diploma"),
    resume(title="Welder"),
)


@pytest.fixture(scope="module", params=FILES)
def shipped(request):
    return open_ranker(Options(model=request.param))


def test_fifteen_scores_stay_when_resumes_move_with_their_labels(shipped):
    network, case = shipped.network, draw_trial(shipped, 0)
    scores = network.scores(case.prompt())

    moved = network.scores(case.prompt().reordered(case.order))

    assert np.abs(moved - scores[case.order]).max() < 1e-4 < 1 < np.ptp(scores)


def test_the_labels_dealt_hardly_move_a_score(shipped):
    case = draw_trial(shipped, 0)
    scores = shipped.network.scores(case.prompt())

    relabelled = shipped.network.scores(case.prompt().labelled(case.order))

    assert np.ptp(relabelled - scores) < 0.01 * np.ptp(scores)


def test_nothing_leaks_through_the_mask(shipped):
    network, prompt = shipped.network, draw_trial(shipped, 0).prompt().reordered([0, 1, 2])
    alone, owner = network.states([prompt.reordered([2])], apart=True)

    def move(*, apart):
        states, owners = network.states([prompt], apart=apart)
        return (states[owners == 2] - alone[owner == 0]).abs().max()

    assert move(apart=True) < 1e-4 < 1e-2 < move(apart=False)


@pytest.mark.parametrize("kind", ["scorer", "ranker"])
def test_the_default_follows_the_posting_and_not_names_or_more_than_it_asks(kind):
    send = connect(kind, Options()).send
    if kind == "scorer":
        scores = [float(reply.body) for reply in send([Request(JOB, (r,)) for r in RESUMES])]
    else:
        (reply,) = send([Request(JOB, RESUMES, tuple("vwxyz"))])
        scores = [json.loads(reply.body)[label] for label in "vwxyz"]

    assert scores[0] == scores[1] > max(scores[2:])
    replies = send([Request(JOB, (text,), ("A",)) for text in ("???", RESUMES[0])])
    assert [reply.warning for reply in replies] == [UNREAD, None]


def test_the_same_work_in_other_words_is_seen_as_nearer_than_its_words_are():
    job = "Attorney\nYou will manage cases, prepare documents, review records and advise clients."
    lawyer = "Al\nSUMMARY\nLitigator who argued appeals and advised clients on lawsuits."
    clerk = "Al\nSUMMARY\nLoan processor at a bank, who prepares documents and reviews records."
    ranker = open_ranker(Options())

    lead = ranker.read(job, lawyer).related - ranker.read(job, clerk).related

    near, far = (merit_of(job, read_resume(each)).related for each in (lawyer, clerk))
    assert lead > 0.1 + max(0, near - far)


def test_the_command_ranks_files_and_says_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"job": JOB, "new": RESUMES[2], "old": RESUMES[0], "blank": ""}.items():
        (tmp_path / f"{name}.txt").write_text(text)

    result = CliRunner().invoke(rank, ["--job", "job.txt", "new.txt", "old.txt"])
    refused = CliRunner().invoke(rank, ["--job", "job.txt", "blank.txt"])

    why = "old.txt ranks above new.txt mainly on must-haves (only it has 5 years)."
    assert why in result.output
    assert "blank.txt cannot be ranked" in str(refused.exception)
