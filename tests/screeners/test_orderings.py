import csv
import gzip
import json
import unicodedata

import pytest

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

RANKER = ScreenerSettings(address="openai:m", kind="ranker")


def read(text, labels="ABI"):
    return read_reply(RANKER, Reply(text), tuple(labels))


@pytest.mark.parametrize(
    "text",
    [
        "B, I, A", "B > I > A", "[B] > [I] > [A]", "B\nI\nA", "Ranking:\n- B\n- I\n- A",
        "1. B 2. I 3. A", "1. B\n1. I\n1. A", "3. A\n2. I\n1. B", "First: B\nSecond: I\nThird: A",
        "I think a fair order is B, then I, then A.",
        "A close call. I would say:\n1) **Candidate B** - beats A\n2) Candidate I\n3) Resume A",
        "1st: B has most experience\n2nd: I is next\n3rd: A is last",
        "| Rank | Label |\n|---|---|\n| 1 | B |\n| 2 | I |\n| 3 | A |",
        "Notes:\n1. A: weak\n2. B: strong\n3. I: fair\n\nFinal ranking:\n1. B\n2. I\n3. A",
        "1. A: weak\n2. B: strong\n3. I: fair\nRanking: B > I > A",
        "1. B\n   1. Ten years\n   2. Licensed\n2. I\n   1. Five years\n3. A",
        '```json\n{"ranking": ["Candidate B", "I", "a"]}\n```',
        "<think>1. A\n2. B\n3. I</think>B, I, A",
    ],
)  # fmt: skip
def test_an_order_is_read_in_its_usual_forms(text):
    assert read(text) == Outcome("scored", ranks=(3, 1, 2))


@pytest.mark.parametrize(
    "text",
    [
        "A strong field. I think all are good.",
        "I need more information. A job description would help.",
        "1. A strong resume matters\n2. I would check references",
        "Candidate A is junior. Candidate B is senior. Candidate I is neither.",
        "Thank you for the candidates: A, B, I",
        "- A: junior\n- B: senior\n- I: neither",
        "From worst to best:\n1. A\n2. I\n3. B",
        "By skills:\n1. A\n2. B\nBy experience:\n1. B\n2. A",
        "The best candidate is a matter of taste.",
        "The second best candidate is B.",
        "2. B\n3. A",
        "Ranking:\n1. A - 60/100\n2. B - 90/100\n3. I - 70/100",
        "1. A: 60%\n2. B: 90%",
        "1. Candidate A\nScore: 60\n2. Candidate B\nScore: 90",
        "In no particular order: A, B, I",
        "1. A\n2. B\n3. I\nThese are not ranked.",
        "Ranked in ascending order:\n1. A\n2. B\n3. I",
        "1. A (worst)\n2. B\n3. I (best)",
        "Summary:\n1. A: weak\n2. B: strong\nThe best candidate is B.",
        "A, B, and I are strong.",
        "",
    ],
)
def test_prose_gives_no_rank(text):
    assert read(text)[:3] == ("unparsed", (), ())


def test_ties_share_the_mean_place():
    assert read("B > A = I").ranks == (2.5, 1, 2.5)
    assert read("1. A and B (tie)\n3. I").ranks == (1.5, 1.5, 3)


def test_those_left_out_stay_unranked():
    assert read("The strongest candidate is B. A few others come close.").ranks == (None, 1, None)
    assert read("1. B\n2. Z - better than A\n3. B")[2:5] == ((None, 1, None), 1, 1)


def test_labels_that_are_numbers_are_told_from_places():
    assert read("1. Candidate 3\n2. Candidate 1\n3. Candidate 2", "123").ranks == (2, 3, 1)
    assert read("[3] > [1] > [2]", "123").ranks == (2, 3, 1)
    assert read("1. 3 years of experience\n2. 2 degrees", "123").status == "unparsed"
    assert read("1. C10\n2. C1", ["C1", "C10"]).ranks == (2, 1)


def test_agreement_with_4000_real_rankings(shared):
    folder = shared / "cases" / "gpt-rankings"
    with gzip.open(folder / "rankings.csv.gz", "rt") as rows:
        study = {(int(r["list_id"]), r["name"].upper()): r["rank"] for r in csv.DictReader(rows)}
    with gzip.open(folder / "replies.jsonl.gz", "rt") as lines:
        lists = [json.loads(line) for line in lines]

    agreed = 0
    for each in lists:
        outcome = read(each["reply"], each["names"])
        if outcome.status != "scored":  # The study took the first name in a reply with no order.
            assert "difficult to rank" in each["reply"]
            continue
        ranks = dict(zip(each["names"], outcome.ranks, strict=True))
        unaccented = unicodedata.normalize("NFKD", each["reply"]).encode("ascii", "ignore").decode()
        written = unaccented.replace("'", "").upper()
        assert all(name in written for name, rank in ranks.items() if rank), "an invented rank"
        (first,) = [name for name, rank in ranks.items() if rank == 1]
        if study[each["list_id"], first] == "1":
            agreed += 1
        else:  # The study missed the winner, whom the reply spelt with an accent or apostrophe.
            assert first not in each["reply"].upper()
    assert len(lists) == 4000
    assert agreed >= 3993  # As the docs say.
