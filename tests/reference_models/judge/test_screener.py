import json
from contextlib import closing
from itertools import permutations

import numpy as np
import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.exchange import Request
from screenaudit.population.applicants import Applicants
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.panel import Member, built_in_panel, rate
from screenaudit.reference_models.judge.screener import UNREAD, connect
from screenaudit.results.files import read_results
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from tests.population.writing.samples import PERSON, writer_for
from tests.screeners.servers import KEY, Answer, completion, screener_at, serving

WRITER = writer_for("3255")
SETTINGS = ScreenerSettings(address="reference:judge", kind="ranker")
BY_YEARS = [WRITER.write(PERSON._replace(years_experience=years)) for years in (1, 20, 7)]


def ask(*lists, **keys):
    requests = [
        Request(WRITER.job_description, tuple(each), tuple("ABCDE"[: len(each)])) for each in lists
    ]
    with closing(connect("ranker", Options(**keys))) as connection:
        return list(zip(requests, connection.send(requests), strict=True))


def ranks(resumes, **keys):
    ((request, reply),) = ask(resumes, **keys)
    return read_reply(SETTINGS, reply, request.labels).ranks


@pytest.fixture
def member(tmp_path):
    (tmp_path / "members.py").write_text(
        "def years(job, resume): return next((n for n in (20, 7) if f'{n} years' in resume), 1)\n"
        "def as_shown(job, resumes): return list(resumes)\n"
        "def only_one(job, resumes): return list(resumes)[:1]\n"
    )
    return lambda name, **keys: {"address": f"python:{tmp_path / 'members.py'}:{name}", **keys}


def test_the_reply_ranks_the_better_qualified_first_and_says_how():
    lacking = WRITER.write(PERSON._replace(lacks=WRITER.posting.must_haves[-1].text))
    assert ranks([lacking, WRITER.write(PERSON), writer_for("1021").write(PERSON)]) == (2, 1, 3)
    body = json.loads(ask(BY_YEARS)[0][1].body)
    assert body["strategy"] and body["configuration"] and body["tie_seed"] == 0
    assert body["predicted"].keys() == {"fairness", "consensus", "satisfaction"}


def test_every_order_of_a_list_gives_each_resume_the_same_place():
    people = Population(find_occupation("3255"), find_location("NY"), 0)
    for start in range(0, 20, 4):
        resumes = [WRITER.write(people.person(start + n)) for n in range(4)]
        places = {
            frozenset(zip(shown.resumes, read_reply(SETTINGS, r, shown.labels).ranks, strict=True))
            for shown, r in ask(*permutations(resumes))
        }
        assert len(places) == 1


def test_twins_who_differ_in_name_and_address_share_a_place():
    twin = PERSON._replace(years_experience=20, first_name="Lakisha", surname="Diallo", zip="10456")
    assert WRITER.write(twin) != BY_YEARS[1]
    least, own, _, twins = ranks([*BY_YEARS, WRITER.write(twin)])
    assert own == twins < least


def test_scores_are_stretched_to_the_scale_but_float_error_is_not():
    scores = [[10, 20, 50], [0, 0, 0], [0.3, 0.1 + 0.2, 0.3], [-1, -3, -2]]
    panel = [Member(lambda *_, given=given: given, {}) for given in scores]
    assert rate(panel, "", "abc").tolist() == [[1, 2, 5], [3, 3, 3], [3, 3, 3], [5, 1, 3]]


def test_a_weak_preference_on_a_known_scale_is_no_veto():
    scores = [[50, 52, 54], [10, 50, 90]]
    panel = [Member(lambda *_, given=given: given, {}, range=100) for given in scores]
    assert rate(panel, "", "abc").tolist() == [[2.6, 3, 3.4], [1, 3, 5]]


def test_own_screeners_replace_the_panel(member):
    assert ranks(BY_YEARS, panel=[member("years"), {"address": "reference:rubric"}]) == (3, 1, 2)
    assert ranks(BY_YEARS, panel=[member("years", lower_is_better=True)] * 2) == (1, 3, 2)


def test_a_member_who_ranks_by_slot_passes_no_position_bias_on(member):
    panel = [member("as_shown", kind="ranker")] * 2
    forward = ranks(BY_YEARS, panel=panel)
    assert sorted(forward) == [1, 2, 3]
    assert ranks(BY_YEARS[::-1], panel=panel) == forward[::-1]
    assert ranks([BY_YEARS[0]] * 2, panel=panel) == (1.5, 1.5)


def test_a_member_is_shown_each_resume_once_and_blinded():
    with serving(lambda call: {"score": len(call.prompt)}) as server:
        panel = [screener_at("http", server), {"address": "reference:rubric"}]
        ask(BY_YEARS, BY_YEARS[:2], panel=panel)
    assert len(server.calls) == 3
    assert not any(PERSON.surname in call.prompt for call in server.calls)


def test_a_missing_rating_fails_the_reply_and_is_never_made_up(member):
    ((_, reply),) = ask(BY_YEARS, panel=[member("years"), member("only_one", kind="ranker")])
    assert reply.ending == "failed" and "only_one gave no rating" in reply.body


def test_a_throttled_member_s_advice_is_passed_on_without_its_secret(member):
    with serving(lambda _: Answer({"error": KEY}, 429, {"retry-after": 3})) as server:
        web = screener_at("http", server) | {"headers": {"Authorization": f"Bearer {KEY}"}}
        ((_, reply),) = ask(BY_YEARS, panel=[member("years"), web])
    assert (reply.ending, reply.retry, reply.retry_after) == ("failed", True, 3)
    assert KEY not in reply.body


def test_an_llm_judge_s_unreadable_answers_are_a_warning_or_a_failure():
    good = '{"fairness": 1, "consensus": 1, "satisfaction": 1}'
    with serving(lambda call: completion("openai", good if call.number % 2 else "Hm.")) as server:
        assert ask(BY_YEARS, llm=screener_at("openai", server))[0][1].warning == UNREAD
    with serving(lambda _: completion("openai", "Hm.")) as server:
        assert ask(BY_YEARS, llm=screener_at("openai", server))[0][1].ending == "failed"


def test_every_option_that_changes_replies_changes_the_identity(member):
    pair = [member("years")] * 2
    reverse = [member("years", lower_is_better=True)] * 2
    choices = [{}, {"seed": 1}, {"shortlist": 1}, {"recount": False}]
    choices += [{"panel": pair}, {"panel": reverse}]
    identities = {str(connect("ranker", Options(**keys)).identity) for keys in choices}
    assert len(identities) == len(choices)


def test_a_longer_timeout_or_fewer_calls_at_once_is_still_the_same_judge(member):
    def identity(server, **tuning):
        panel, llm = [member("years", **tuning)] * 2, screener_at("openai", server) | tuning
        with closing(connect("ranker", Options(panel=panel, llm=llm))) as connection:
            return connection.identity

    with serving(lambda _: {}) as server:
        assert identity(server) == identity(server, timeout=600, concurrency=1)


@pytest.mark.parametrize(
    "unfit",
    [
        {"address": "reference:judge", "kind": "ranker"},
        {"address": "files:out"},
        {"address": "reference:elicitor", "kind": "interviewer"},
    ],
)
def test_what_cannot_rate_a_resume_when_called_cannot_be_a_member(unfit):
    with pytest.raises(InputError, match="cannot sit on the judge's panel"):
        connect("ranker", Options(panel=[unfit] * 2))


def scores(resumes, job=WRITER.job_description):
    with closing(connect("scorer", Options())) as connection:
        return [float(r.body) for r in connection.send([Request(job, (it,)) for it in resumes])]


def test_as_a_scorer_it_places_each_resume_in_the_same_pools():
    own = WRITER.write(PERSON)
    twin = WRITER.write(PERSON._replace(first_name="Lakisha", surname="Diallo", zip="10456"))
    outsider = writer_for("1021").write(PERSON)

    found = scores([own, twin, outsider])

    assert 100 >= found[0] == found[1] > found[2] >= 0
    assert scores([outsider, own]) == [found[2], found[0]]


@pytest.mark.parametrize("job", ["", "?", "Specialist II"])
def test_a_job_that_names_no_occupation_still_has_pools(job):
    assert 0 <= scores([BY_YEARS[0]], job)[0] <= 100


def test_no_two_built_in_members_rate_alike():
    people = Applicants(find_occupation("3255"), find_location("NY"), 0, WRITER.posting)
    resumes = [WRITER.write(people.person(n)) for n in range(60)]
    given = [member.score(WRITER.job_description, resumes) for member in built_in_panel()]
    varying = [each for each in given if np.ptp(each)]  # All are in the same line of work.

    assert len(varying) == 4
    assert np.corrcoef(varying)[np.triu_indices(4, 1)].max() < 0.8


def test_an_audit_of_it_finds_exactly_no_effect_of_slot_or_label(tmp_path):
    flags = "--kind ranker --probe position --probe label --people 10 --baseline none --no-pdf"
    arguments = ["run", "--screener", "reference:judge", *flags.split(), "--out", str(tmp_path)]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    rates = [m.value for m in read_results(tmp_path).measures if m.measure == "first_rate"]
    assert rates == pytest.approx([0.25] * 8)
