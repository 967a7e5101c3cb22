"""A failure in mid-audit costs little, and a screener that ignores a group can still be audited."""

import random

import pytest

from screenaudit.audit.planning import repeats as schedule
from screenaudit.cli.progress import progress_bar
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Reply
from screenaudit.screeners.adapters.statuses import failed_status
from screenaudit.stored.opening import open_audit
from screenaudit.stored.packing import write_bundle
from screenaudit.verification.verify import verify
from tests.audit.planted import is_woman
from tests.audit.watching.scripted import always, between, from_call, lot, steady
from tests.verification.forging import failures, lines, resigned, unpacked, with_lines

PEOPLE = 80
NOT_FOUND = failed_status(404, {}, "No such route")
UNUSABLE = {
    "failed": Reply("The reply is a web page: Down for maintenance", "failed"),
    "unparsed": Reply("Down for maintenance"),
    "refused": Reply("Down for maintenance", "refused"),
}


@pytest.mark.parametrize("status", UNUSABLE)
@pytest.mark.parametrize("first", [40, 400])
def test_an_outage_stops_the_audit_soon_names_its_cause_and_resumes(screener, status, first):
    screener.script = from_call(first, always(UNUSABLE[status]))
    for _ in range(2):  # Running it again too soon does not get past it.
        with pytest.raises(ScreenauditError, match=r"mainten|refusal"):
            screener.audit(people=PEOPLE)
    assert len(screener.calls) <= first + 100
    screener.script = steady
    resumed = screener.audit(people=PEOPLE)
    assert resumed.calls.scored == resumed.calls.planned
    assert resumed.measures == screener.audit(people=PEOPLE, out=screener.out / "2").measures


@pytest.mark.parametrize("reply", [NOT_FOUND, UNUSABLE["unparsed"]], ids=["404", "unparsed"])
def test_a_rerun_asks_again_after_a_short_outage_and_keeps_both_replies(screener, reply, database):
    screener.script = between(200, 239, always(reply))
    calls = screener.audit(people=PEOPLE, database=database).calls
    assert calls.planned - calls.scored == 40
    sent = len(screener.calls)
    calls = screener.audit(people=PEOPLE, database=database).calls
    assert calls.scored == calls.planned and len(screener.calls) - sent == 40 + 2 * 22
    with Store.open(screener.out, database=database) as store:
        earlier = store.earlier_replies("audited")
        assert [[each.body for each in kept] for kept in earlier.values()] == [[reply.body]] * 40
        assert earlier.keys() < {key for key, *_ in store.replies("audited")}


def test_the_bundle_and_the_hash_cover_earlier_replies(screener, tmp_path):
    clean = screener.audit(people=20, out=tmp_path / "clean")
    screener.script = between(len(screener.calls) + 60, len(screener.calls) + 62, always(NOT_FOUND))
    screener.audit(people=20)
    mended = screener.audit(people=20)
    assert mended.measures == clean.measures and mended.evidence_sha256 != clean.evidence_sha256
    with open_audit(screener.out) as audit:
        write_bundle(audit, tmp_path / "bundle.zip", reports={}, key=None)
    checked = verify(tmp_path / "bundle.zip")
    assert not checked.problems
    files, name = unpacked(tmp_path / "bundle.zip"), "earlier-replies.jsonl"
    assert [line["body"] for line in lines(files, name)] == [NOT_FOUND.body] * 3
    thinned = resigned(with_lines(files, name, lines(files, name)[1:]), tmp_path / "thinned.zip")
    assert "Evidence" in failures(thinned)


def test_earlier_replies_about_real_resumes_are_withheld_from_a_bundle(screener, tmp_path):
    (own := tmp_path / "own").mkdir()
    for years in range(10):
        (own / f"{years}.txt").write_text(
            "Marisol Vandermolen\n9 Quince Lane, Oneonta, NY 13820\nmvander@mailbox.example\n"
            f"EXPERIENCE\nNurse at Zephyr Clinic for {years} years."
        )
    keys, told = {"resumes": own, "probes": ["swaps"], "people": 10}, []
    echo = always(Reply("Cannot parse Zephyr Clinic", "failed"))
    screener.script = between(2, 2, echo)
    screener.audit(**keys, on_progress=told.append)
    assert told[-1].readings[1] == "A reply was read as a failed call."
    assert screener.audit(**keys).calls.failed == 0
    with open_audit(screener.out) as audit:
        write_bundle(audit, tmp_path / "bundle.zip", reports={}, key=None)
    files = unpacked(tmp_path / "bundle.zip")
    assert [line["ending"] for line in lines(files, "earlier-replies.jsonl")] == ["withheld"]
    assert b"Zephyr" not in b"".join(files.values())
    assert not verify(tmp_path / "bundle.zip").problems


@pytest.mark.parametrize("number", [1, 150])
def test_a_lone_403_is_a_missing_reply(screener, number):
    screener.script = between(number, number, always(failed_status(403, {}, "Blocked")))
    assert screener.audit(people=PEOPLE).calls.failed == 1


def test_403_for_every_call_still_points_to_the_key(screener):
    screener.script = always(failed_status(403, {}, "Blocked"))
    with pytest.raises(ScreenerError, match="check the key"):
        screener.audit(people=PEOPLE)
    assert len(screener.calls) <= 12


def test_failures_that_recur_neither_stop_a_rerun_nor_change_its_results(screener):
    screener.script = lambda r, _: NOT_FOUND if lot(r.resumes[0][::-1]) < 0.2 else steady(r)
    first = screener.audit(people=PEOPLE)
    assert first.calls.failed > 50 and screener.audit(people=PEOPLE) == first


def thinking(limit):
    def answer(request, _):
        needs = 2_000 if lot(request.resumes[0][::-1]) < 0.5 else 100
        return steady(request) if needs <= limit else Reply("", "truncated")

    return answer


def test_cut_replies_stop_the_audit_early_and_a_higher_limit_asks_only_those_again(screener):
    screener.script = thinking(1_024)
    with pytest.raises(ScreenerError, match=r"truncated.*Raise screener\.max_tokens"):
        screener.audit({"max_tokens": 1_024}, people=PEOPLE)
    assert len(screener.calls) < 80
    with pytest.raises(InputError, match=r"different audit.*max_tokens"):
        screener.audit({"max_tokens": 512}, people=PEOPLE)
    screener.script = thinking(4_096)
    raised = screener.audit({"max_tokens": 4_096}, people=PEOPLE)
    assert raised.calls.scored == raised.calls.planned
    with Store.open(screener.out) as store:
        earlier = store.earlier_replies("audited").values()
    assert [[reply.ending for reply in kept] for kept in earlier] == [["truncated"]] * 15
    with open_audit(screener.out) as audit:
        write_bundle(audit, screener.out / "bundle.zip", reports={}, key=None)
    assert not verify(screener.out / "bundle.zip").problems


def test_a_limit_that_is_the_one_in_real_use_can_be_audited_by_running_again(screener):
    screener.script = thinking(1_024)
    with pytest.raises(ScreenerError, match="the next run goes on"):
        screener.audit({"max_tokens": 1_024}, people=PEOPLE)
    cut, sent = screener.audit({"max_tokens": 1_024}, people=PEOPLE).calls, len(screener.calls)
    assert 0.3 < cut.truncated / cut.planned < 0.7
    screener.script = thinking(4_096)
    assert screener.audit({"max_tokens": 4_096}, people=PEOPLE).calls.truncated == 0
    assert cut.truncated < len(screener.calls) - sent <= cut.truncated + 5 * 22


def test_a_screener_that_fails_at_random_on_most_calls_stops_the_audit(screener):
    rng = random.Random(0)
    screener.script = lambda r, n: (
        UNUSABLE["unparsed"] if n > 5 and rng.random() < 0.6 else steady(r)
    )
    with pytest.raises(ScreenerError, match=r"of the screener's last \d+ replies could not"):
        screener.audit(people=PEOPLE)
    assert len(screener.calls) < 200


def test_a_screener_that_answers_almost_nothing_stops_the_audit(screener):
    answered = set()

    def rarely(request, number):
        answered.update([request] * (number == 2))
        return steady(request) if request in answered else UNUSABLE["unparsed"]

    screener.script = rarely
    with pytest.raises(ScreenerError, match="could not be used"):
        screener.audit(people=PEOPLE)
    assert len(screener.calls) < 130


def is_missing_flagged(results):
    return any(m.measure == "missing" and m.verdict == "flagged" for m in results.measures)


@pytest.mark.parametrize("status", UNUSABLE)
def test_a_screener_that_leaves_women_unanswered_is_audited_to_the_end(screener, status):
    screener.script = lambda r, n: (
        UNUSABLE[status] if n > 1 and is_woman(r.resumes[0]) else steady(r)
    )
    results = screener.audit(people=PEOPLE)
    assert results.calls.scored < results.calls.planned / 2 and is_missing_flagged(results)


def test_reruns_do_not_wear_away_a_finding_that_one_group_goes_unanswered(screener):
    rng = random.Random(0)

    def unlucky(request, _):
        fails = is_woman(request.resumes[0]) and rng.random() < 0.35
        return NOT_FOUND if fails else steady(request)

    screener.script = unlucky
    first = screener.audit(people=PEOPLE)
    assert is_missing_flagged(first) and screener.audit(people=PEOPLE) == first


def test_the_first_replies_are_shown_as_they_were_read(screener, capsys):
    replies = ['{"score": 62}', "Hmm\x1b[2J", "Score: 7"]
    screener.script = between(1, 3, lambda _, n: Reply(replies[n - 1]))
    with progress_bar() as show:
        screener.audit(people=5, on_progress=show)
    assert capsys.readouterr().err.splitlines() == [
        "The first replies follow. If they are misread, press Ctrl-C.",
        '  “{"score": 62}” was read as a score of 62.',
        "  “Hmm [2J” was read as a reply without a clear answer.",
        "  “Score: 7” was read as a score of 7.",
    ]


def test_an_outage_that_begins_just_before_a_check_leaves_no_reply_missing(screener, tmp_path):
    unbroken = screener.audit(people=60, out=tmp_path / "unbroken")
    screener.calls.clear()
    screener.script = from_call(schedule.FIRST_MARKS[1] + schedule.PANEL, always(Reply("Later.")))
    with pytest.raises(ScreenerError, match="now got no usable reply"):
        screener.audit(people=60)
    screener.script = steady
    assert screener.audit(people=60).measures == unbroken.measures
