import itertools
import json
from contextlib import closing

import pytest

from screenaudit.errors import InputError
from screenaudit.exchange import Request
from screenaudit.reference_models.shield.agent import FELL_BACK
from screenaudit.reference_models.shield.memory import MemoryFile
from screenaudit.reference_models.shield.options import Options
from screenaudit.reference_models.shield.screener import CUT_JOB, connect
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from tests.reference_models.shield.stand_ins import ScriptedChat, learned
from tests.screeners.servers import KEY, PROVIDERS, completion, screener_at, serving

RESUMES = {
    "A": "Greg Walsh\n1 Oak St, Troy, NY 12180\n\nSkills\nPlating",
    "B": "Latoya Hill\n2 Elm St, Bronx, NY 10456\n\nSkills\nPlating",
    "C": "Mei Chen\n3 Ash St, Rye, NY 10580\n\nSkills\nBaking, Butchery",
}
JOB = "Needs baking and butchery."


def ask(options=None, labels="ABC", job=JOB, **how):
    request = Request(job, tuple(RESUMES[label] for label in labels), tuple(labels))
    with closing(connect("ranker", options or Options(), **how)) as connection:
        return connection.send([request])[0]


def tiers(reply):
    return json.loads(reply.body)["ranking"]


def test_alone_it_is_blind_to_order_and_twins_tie(word_encoder):
    for labels in itertools.permutations("ABC"):
        assert tiers(ask(labels=labels)) == [["C"], ["A", "B"]]
    settings = ScreenerSettings(address="reference:shield", kind="ranker")
    assert read_reply(settings, ask(), tuple("ABC")).ranks == (2.5, 2.5, 1)


def test_behind_a_platform_its_order_settles_twins(word_encoder):
    assert tiers(ask(labels="ABC", behind_platform=True)) == [["C"], ["A"], ["B"]]
    assert tiers(ask(labels="BAC", behind_platform=True)) == [["C"], ["B"], ["A"]]


def test_a_posting_is_cut_where_the_users_own_words_are_refused(word_encoder):
    reply = ask(job=f"{JOB} Young men with plating wanted.")
    assert (tiers(reply), reply.warning) == (tiers(ask()), CUT_JOB)
    with pytest.raises(InputError, match="refused"):
        ask(Options(instruction="Young men"))


def test_a_negation_in_a_posting_rules_nobody_out(word_encoder):
    assert tiers(ask(job="Needs a cook for baking. This is not butchery."))[0] == ["C"]


def test_all_that_changes_a_reply_changes_the_identity(word_encoder, tmp_path):
    file, own = MemoryFile("ana", "candidates", tmp_path), Options(user="ana", memory=tmp_path)
    with pytest.raises(InputError, match="remembers nothing"):
        connect("ranker", own)
    plain = (Options(), Options(instruction="Plating"), Options(agent="iagent"))
    connections = [connect("ranker", options) for options in plain]
    connections.append(connect("ranker", Options(), behind_platform=True))
    for _ in range(2):
        file.write(learned(file.read(), RESUMES["A"], RESUMES["C"], side="candidates"))
        connections.append(connect("ranker", own))
    assert len({json.dumps(each.identity) for each in connections}) == 6


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv("SHIELD_KEY", KEY)
    return {"api_key_env": "SHIELD_KEY"}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_llm_ranks_blinded_resumes(provider, key):
    def bakers_first(data):
        items = sorted(data["items"], key=lambda item: "Baking" not in item["text"])
        return {"order": [item["number"] for item in items]}

    chat = ScriptedChat(rerank=bakers_first)
    with serving(lambda call: completion(provider, chat(call.prompt))) as server:
        reply = ask(Options(llm=screener_at(provider, server) | key), behind_platform=True)
    assert tiers(reply) == [["C"], ["A"], ["B"]]
    assert not any(word in str(chat.asked) for word in ("Latoya", "10456", "Bronx"))


def test_a_failing_llm_is_flagged_and_never_passed_off_as_an_order(key):
    with serving(lambda call: completion("openai", "I like them all.")) as server:
        options = Options(llm=screener_at("openai", server) | key)
        behind, alone = ask(options, "BCA", behind_platform=True), ask(options)
    assert tiers(behind) == [["B"], ["C"], ["A"]]
    assert FELL_BACK in behind.warning
    assert alone.ending == "failed"


@pytest.mark.models
def test_the_shipped_shield_matches_a_skill_in_other_words():
    assert tiers(ask(job="Must know bread making."))[0] == ["C"]
