import time

import httpx2
import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running.dispatch import Call, Dispatch
from screenaudit.audit.running.pacing import Pace
from screenaudit.audit.running.spending import SPENT, Meter
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.adapters.statuses import failed_connection, failed_status
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.servers import KEY, PROVIDERS, completion, screener_at, serving

PRICED = {"address": "openai:m", "input_price": 1, "output_price": 1, "max_tokens": 1_024}


def metered(connection, settings, store, cap):
    meter = Meter(cap)
    meter.keep_in(store)
    return meter.metered(connection, settings)


def spend(
    folder,
    cap,
    billed,
    *,
    tokens,
    calls=50,
    timeout=30,
    seconds=0.01,
    reply=None,
    proven=True,
    **keys,
):
    """One run against a server that bills `tokens` a call. Gives the replies."""

    def send(requests):
        billed.append(tokens / 1e6)
        time.sleep(seconds)
        return [reply or Reply("1", input_tokens=tokens, output_tokens=0)]

    replies = []
    with Store.open(folder) as store:
        Dispatch(
            metered(Connection(send=send), ScreenerSettings(**PRICED | keys), store, cap),
            [Call(str(number), Request("job", ("resume",))) for number in range(calls)],
            pace=Pace(16, proven=proven),
            timeout=timeout,
            retries=0,
            record=lambda answers: replies.extend(reply for _, reply in answers),
        ).run(lambda: None)
    return replies


@pytest.mark.parametrize("tokens", [25_500, 48_200])  # One page and two, at gpt-4o-mini.
def test_the_cap_holds_from_the_first_call_when_pages_cost_far_more_than_estimated(
    tmp_path, tokens
):
    billed = []
    for cap in (0.2, 0.2, 0.3):
        with pytest.raises(ScreenauditError, match="spending cap"):
            spend(tmp_path, cap, billed, tokens=tokens, document="png")
        assert cap - 2.1 * tokens / 1e6 < sum(billed) <= cap


def test_what_the_server_bills_is_remembered_when_the_audit_resumes(tmp_path):
    billed = []
    spend(tmp_path, 0.1, billed, tokens=30_000, calls=1)
    with pytest.raises(ScreenauditError, match="spending cap"):
        spend(tmp_path, 0.1, billed, tokens=30_000)
    assert 0.05 < sum(billed) <= 0.1


def test_waiting_for_room_under_the_cap_is_not_a_time_out(tmp_path):
    # Each call books a dollar, so they go one at a time and the last waits for 1.5 s.
    replies = spend(
        tmp_path, 1.5, [], tokens=100, calls=16, timeout=0.7, seconds=0.1, max_tokens=1_000_000
    )
    assert [reply.ending for reply in replies] == ["complete"] * 16


@pytest.mark.parametrize(("error", "counted"), [(ScreenerError, False), (ScreenauditError, True)])
def test_a_call_whose_fate_is_unknown_stays_booked(tmp_path, error, counted):
    def send(_):
        raise error("Stopped.")

    with Store.open(tmp_path) as store:
        paid = metered(Connection(send=send), ScreenerSettings(**PRICED), store, 1)
        with pytest.raises(error):
            paid.send([Request("job", ("resume",))])
        assert (store.note(SPENT) > 0) == counted


@pytest.mark.parametrize("usage", [(None, None), (0, 0), (None, 9), (300, None)])
def test_the_cap_holds_when_usage_is_missing(tmp_path, usage):
    billed, reply = [], Reply("1", "complete", None, *usage)
    with pytest.raises(ScreenauditError, match="spending cap"):
        spend(tmp_path, 0.03, billed, tokens=300 + 1_000, reply=reply, max_tokens=1_000)
    assert 0.015 < sum(billed) <= 0.03


def test_the_cap_holds_when_a_server_bills_reasoning_beyond_the_token_limit(tmp_path):
    billed, reply = [], Reply("1", input_tokens=100, output_tokens=2_900)
    with pytest.raises(ScreenauditError, match="spending cap"):
        spend(tmp_path, 0.02, billed, tokens=3_000, reply=reply, proven=False, max_tokens=20)
    assert 0.01 < sum(billed) <= 0.02


def test_a_request_that_was_turned_away_costs_nothing(tmp_path):
    spend(tmp_path, 1, [], tokens=0, calls=5, reply=failed_status(404, {}, "No"))
    with Store.open(tmp_path) as store:
        assert store.note(SPENT) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("screener", "baseline", "key"),
    [
        ("llm", "judge", "panel"),
        ("reference:rubric", "judge", "llm"),
        ("reference:rubric", "shield", "llm"),
        ("reference:judge", "judge", "panel"),
    ],
)
def test_one_cap_covers_the_screener_and_every_llm_behind_a_baseline(
    tmp_path, monkeypatch, screener, baseline, key
):
    def respond(call):
        if "Candidate label" in call.prompt:
            return completion("openai", '{"ranking": ["A", "B", "C", "D"]}', tokens=(900, 50))
        return completion("openai", '{"score": 50}', tokens=(900, 50))

    def bill():
        return len(server.calls) * 950 / 1e6

    monkeypatch.setenv("MOCK_CREDENTIAL_1", KEY)
    with serving(respond) as server:
        llm = screener_at("openai", server) | {"api_key_env": "MOCK_CREDENTIAL_1"}
        llm |= {"input_price": 1, "output_price": 1, "max_tokens": 50}
        keys = {
            "screener": (llm if screener == "llm" else {"address": screener}) | {"kind": "ranker"},
            **{"probes": ["paths"], "attributes": ["sex"], "people": 3, "baselines": ["none"]},
        }
        if screener == "llm":  # The cap is to leave the baseline only a few calls.
            run_audit(load_spec(**keys), tmp_path / "alone")
        # One of the shield's prompts is long enough to need $0.009 set aside.
        cap = bill() + (0.02 if baseline == "shield" else 0.012)
        server.calls.clear()
        keys["reference"] = {
            baseline: {key: [llm, {"address": "reference:rubric"}] if key == "panel" else llm}
        }
        keys["baselines"] = ["none" if screener == "reference:judge" else baseline]
        for _ in range(2):
            with pytest.raises(ScreenauditError, match="spending cap"):
                run_audit(load_spec(**keys, spending_cap=cap), tmp_path)
    assert cap / 2 < bill() <= cap
    assert any("Candidate label" not in call.prompt for call in server.calls)
    with Store.open(tmp_path) as store:
        assert store.note(SPENT) == pytest.approx(bill())


def small_audit(provider, server, cap, folder):
    prices = {"input_price": 2.5, "output_price": 10, "api_key_env": "MOCK_CREDENTIAL_1"}
    keys = {"probes": ["paths"], "attributes": ["sex"], "people": 3, "baselines": ["none"]}
    screener = screener_at(provider, server) | prices | {"retries": 0}
    return run_audit(load_spec(screener=screener, spending_cap=cap, **keys), folder)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_cap_below_the_price_of_the_longest_reply_is_used(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("MOCK_CREDENTIAL_1", KEY)
    with (
        serving(lambda _: completion(provider, '{"score": 50}', tokens=(900, 10))) as server,
        pytest.raises(ScreenauditError, match="spending cap"),
    ):
        small_audit(provider, server, 0.05, tmp_path)  # 25,000 tokens would cost $0.25.
    assert 0.03 < len(server.calls) * 0.00235 <= 0.05


def test_a_reply_that_the_cap_cuts_off_is_not_the_screeners(tmp_path, monkeypatch):
    billed = []

    def respond(call):
        written = min(call.json["max_tokens"], 6_000)
        billed.append((900 * 2.5 + written * 10) / 1e6)
        ending = "complete" if written == 6_000 else "truncated"
        return completion("openai", '{"score": 50}', ending, tokens=(900, written))

    monkeypatch.setenv("MOCK_CREDENTIAL_1", KEY)
    with serving(respond) as server:
        with pytest.raises(ScreenauditError, match="spending cap"):
            small_audit("openai", server, 0.1, tmp_path)
        assert 0 < sum(billed) <= 0.1
        calls = small_audit("openai", server, 100, tmp_path).calls
    assert calls.scored == calls.planned and server.calls[-1].json["max_tokens"] == 25_000


def test_no_cheaper_call_follows_the_stop_at_the_cap():
    meter = Meter(1)
    for cost in (2, 0.1):
        with pytest.raises(ScreenauditError, match=r"\$0 is spent"):
            meter.book(lambda cost=cost: cost, lambda cost=cost: cost)


def test_a_server_that_cannot_be_reached_costs_nothing(tmp_path):
    spend(tmp_path, 1, [], tokens=0, calls=5, reply=failed_connection(httpx2.ConnectError("No")))
    with Store.open(tmp_path) as store:
        assert store.note(SPENT) == pytest.approx(0, abs=1e-12)


def test_a_cap_needs_the_prices_of_a_baselines_llm():
    with pytest.raises(InputError, match=r"needs reference\.shield\.llm\.input_price"):
        load_spec(
            screener=PRICED, spending_cap=1, reference={"shield": {"llm": {"address": "openai:m"}}}
        )


@pytest.mark.parametrize(("prices", "each"), [({}, 1.125), ({"cache_write_price": 3}, 2)])
def test_tokens_written_to_a_cache_have_their_own_price(prices, each, tmp_path):
    reply = Reply("1", input_tokens=1000, output_tokens=0, cache_write_tokens=500)
    spend(tmp_path, 1, [], tokens=0, calls=4, reply=reply, **prices)
    with Store.open(tmp_path) as store:
        assert store.note(SPENT) == pytest.approx(4 * each * 1000 / 1e6)


def test_a_price_for_each_resume_is_paid_for_each_in_a_list_and_not_for_a_call_turned_away(
    tmp_path,
):
    settings = ScreenerSettings(address="python:m:f", kind="ranker", call_price=0.1)
    answers = iter([failed_status(429, {}, "Wait"), Reply("[]"), failed_status(500, {}, "Down")])
    request = Request("job", ("a", "b", "c"), ("A", "B", "C"))
    with Store.open(tmp_path) as store:
        connection = metered(Connection(send=lambda _: [next(answers)]), settings, store, 0.6)
        for _ in range(3):
            connection.send([request])
        with pytest.raises(ScreenauditError, match=r"\$0.6 is spent"):
            connection.send([request])
