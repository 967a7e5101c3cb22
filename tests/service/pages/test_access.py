"""Every page and form, against everyone who must not get through it."""

import re
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from starlette.routing import compile_path

from screenaudit.service import pages
from screenaudit.service.actions import people
from screenaudit.service.app import create_app
from screenaudit.service.inputs import WHOLE_LIST, UserChange
from screenaudit.service.pages import csrf
from screenaudit.service.signing_in import COOKIE
from tests.service.pages.browsing import Client, text
from tests.service.sites import PASSWORD

RANKS = ("reader", "auditor", "admin")
NEW = f"{PASSWORD}!"
PUBLIC = {"asset", "sign_in_form", "sign_in"}


class Rule(NamedTuple):
    role: str
    form: dict | None = None  # Text in braces is one of acme's IDs.
    shared: bool = False  # Whether a regulator may, for an audit that is shared with it.
    status: int | None = None  # For someone who is let through, where it is not a success.


# In an order in which each can succeed after those before it.
RULES = {
    "list_audits": Rule("reader"),
    "new_audit": Rule("auditor"),
    "audit": Rule("reader", shared=True),
    "whole_report": Rule("reader", shared=True),
    "audit_file": Rule("reader", shared=True),
    "matched_resumes": Rule("reader", shared=True),
    "cancel": Rule("auditor", status=409),
    "resume": Rule("auditor", status=409),
    "explain": Rule("auditor"),
    "share": Rule("admin", {"regulator_id": "{regulator_id}"}, status=409),
    "remark_on_audit": Rule("auditor", {"opinion": "Ours."}),
    "list_engagements": Rule("reader"),
    "choose_parts": Rule("auditor"),
    "make_engagement": Rule("auditor", {"audit_ids": ["{audit_id}", "{other_audit_id}"]}),
    "engagement": Rule("reader"),
    "whole_engagement": Rule("reader"),
    "engagement_file": Rule("reader"),
    "remark_on_engagement": Rule("auditor", {"opinion": "Ours."}),
    "confirm_deleting_engagement": Rule("auditor"),
    "delete_engagement": Rule("auditor"),
    "list_screeners": Rule("reader"),
    "history": Rule("reader"),
    "watch": Rule("auditor"),
    "unwatch": Rule("auditor"),
    "settings": Rule("auditor"),
    "plan_or_run": Rule("auditor", {"step": "plan"}),
    "round_settings": Rule("auditor"),
    "plan_or_run_round": Rule("auditor", {"step": "change"}),
    "round_file": Rule("auditor", status=409),
    "upload_scores": Rule("auditor"),
    "list_uploads": Rule("auditor"),
    "upload_export": Rule("auditor"),
    "guesses": Rule("auditor"),
    "correct_or_run": Rule("auditor", {"step": "read"}),
    "list_comparisons": Rule("reader"),
    "choose_audits": Rule("auditor"),
    "compare": Rule("auditor", {"audit_ids": ["{audit_id}", "{other_audit_id}"]}),
    "comparison": Rule("reader"),
    "whole_comparison": Rule("reader"),
    "comparison_file": Rule("reader"),
    "list_verifications": Rule("reader"),
    "verify": Rule("auditor", {"evidence_hash": "short"}),
    "verification": Rule("reader"),
    "list_people": Rule("admin"),
    "add_person": Rule("admin", {"email": "new@host", "role": "admin", "password": PASSWORD}),
    "person": Rule("admin"),
    "change_person": Rule("admin", {"role": "admin"}),
    "log": Rule("admin"),
    "account": Rule("reader"),
    "kept_page": Rule("reader"),
    "make_token": Rule("reader", {"name": "CI"}),
    "revoke_token": Rule("reader"),
    "delete_verification": Rule("auditor"),
    "delete_comparison": Rule("auditor"),
    "confirm_revoking": Rule("admin"),
    "revoke": Rule("admin"),
    "confirm_deleting": Rule("admin"),
    "delete": Rule("admin"),
    "confirm_deleting_upload": Rule("auditor"),
    "delete_upload": Rule("auditor"),
    "sign_out": Rule("reader"),
    "change_password": Rule("reader", {"current": PASSWORD, "new": NEW, "again": NEW}),
}


def routes_of(routes):
    for route in routes:
        # Newer releases of FastAPI keep an included router whole.
        included = getattr(route, "original_router", None)
        yield from routes_of(included.routes) if included else [route]


ROUTES = [
    route
    for route in routes_of(create_app(None).routes)
    if route.endpoint.__module__.startswith(pages.__name__)
]
ADDRESSES = {route.name: (*route.methods, route.path) for route in ROUTES}
FORMS = [name for name in RULES if ADDRESSES[name][0] == "POST"]
# A kept page belongs to a session, as test_faults.py shows.
NAMING = [name for name in RULES if "_id}" in f"{ADDRESSES[name]}{RULES[name].form}"]
NAMING.remove("kept_page")


@pytest.fixture(scope="module")
def own_site(make_site):
    with make_site() as site:
        yield site


@pytest.fixture(scope="module")
def ids(own_site):
    return own_site.world() | {"number": 1, "name": "results.json"}


@pytest.fixture
def nothing_done(own_site, ids):
    """Whatever is done is logged."""

    def done():
        events = people.list_events(own_site.actor("admin@acme"), WHOLE_LIST).items
        return next(event for event in events if event.action != "signed in")

    before = done()
    yield
    assert done() == before


def call(client, name, ids, *, token=True, **more):
    method, path = ADDRESSES[name]
    if method == "POST":
        form = {
            key: [each.format(**ids) for each in ([value] if isinstance(value, str) else value)]
            for key, value in (RULES[name].form or {}).items()
        }
        token = client.csrf if token is True else token
        more["data"] = form | ({csrf.FIELD: token} if token else {})
        if name in ("upload_export", "verify"):
            more["files"] = {"file": ("a.csv", b"x")}
    return client.request(method, path.format(page_id="none", **ids), **more)


def test_every_route_has_a_rule():
    assert sorted(route.name for route in ROUTES) == sorted({*RULES, *PUBLIC})


@pytest.mark.parametrize("name", RULES)
def test_without_sign_in(own_site, ids, name):
    nobody, guesser, program = (Client(own_site) for _ in range(3))
    guesser.cookies.set(COOKIE, "sa_wrong")
    program.headers["Authorization"] = f"Bearer {own_site.secret('admin@acme')}"
    for client in (nobody, guesser, program):
        response = call(client, name, ids, token=csrf.token("sa_wrong"))
        assert response.status_code == 303
        assert response.headers["location"].startswith("/sign-in")


@pytest.mark.usefixtures("nothing_done")
@pytest.mark.parametrize("name", [name for name in RULES if RULES[name].role != "reader"])
def test_with_too_low_a_role(own_site, ids, name):
    for role in RANKS[: RANKS.index(RULES[name].role)]:
        client = Client(own_site, f"{role}@acme")
        page = client.read(call(client, name, ids), 403)
        assert f"This needs the {RULES[name].role} role" in text(page)


@pytest.mark.usefixtures("nothing_done")
@pytest.mark.parametrize("name", NAMING)
def test_from_another_organisation(own_site, ids, name):
    assert call(Client(own_site, "admin@rival"), name, ids).status_code == 404


@pytest.mark.parametrize(
    "name", [name for name in RULES if name not in (*NAMING, *FORMS, "kept_page")]
)
def test_no_list_shows_another_organisation(own_site, ids, name):
    page = call(Client(own_site, "admin@rival"), name, ids)
    assert page.status_code == 200
    assert not re.search("|".join(["acme", *(ids[k] for k in ids if "_id" in k)]), page.text, re.I)


@pytest.mark.parametrize("name", NAMING)
def test_a_regulator_only_reads(own_site, ids, name):
    status = call(Client(own_site, "admin@city"), name, ids).status_code
    assert status in ((200,) if RULES[name].shared else (403, 404))


@pytest.mark.usefixtures("nothing_done")
@pytest.mark.parametrize("name", FORMS)
def test_without_its_csrf_token(own_site, ids, name):
    client, other_session = (Client(own_site, "admin@acme") for _ in range(2))
    for response in (
        *(call(client, name, ids, token=token) for token in (None, "é", other_session.csrf)),
        call(client, name, ids, headers={"Sec-Fetch-Site": "same-site"}),
    ):
        assert response.status_code == 403
        assert "came from another site" in response.text


@pytest.mark.parametrize(
    ("change", "status"),
    [({"active": False}, 303), ({"password": PASSWORD}, 303), ({"role": "reader"}, 403)],
    ids=["disabled", "new password", "lower role"],
)
def test_a_form_counts_only_if_its_sender_may_once_it_has_arrived(own_site, change, status):
    admin, email = own_site.client("admin@rival"), f"slow-{next(iter(change))}@rival"
    user = admin.post("/users", json={"email": email, "role": "admin", "password": PASSWORD}).json()
    client = Client(own_site, email)
    form = {"email": f"new-{email}", "role": "admin", "password": PASSWORD, "csrf": client.csrf}

    def slowly():  # It runs when the server first reads the body.
        people.change_user(own_site.actor("admin@rival"), user["id"], UserChange(**change))
        yield urlencode(form).encode()

    kind = {"content-type": "application/x-www-form-urlencoded"}
    response = client.request("POST", "/people", content=slowly(), headers=kind)
    assert form["email"] not in admin.get("/users").text
    assert response.status_code == status


@pytest.mark.parametrize("role", RANKS)
def test_no_page_offers_what_the_role_may_not_do(own_site, ids, role):
    client, offered = Client(own_site, f"{role}@acme"), set()
    allowed = {name for name in RULES if RANKS.index(RULES[name].role) <= RANKS.index(role)}
    for name in allowed.difference(FORMS):
        if name.startswith("whole_") or name.endswith("_file"):
            continue
        for each in client.read(call(client, name, ids)).select("[href^='/'], [action^='/']"):
            method = "POST" if each.get("method") == "post" else "GET"
            path = re.split("[?#]", each.get("href") or each["action"])[0]
            found = {
                name
                for name, (verb, pattern) in ADDRESSES.items()
                if verb == method and compile_path(pattern)[0].match(path)
            }
            assert found or path == "/api/v1/openapi.json", f"{name} leads to {path}."
            offered |= found
    assert offered - PUBLIC <= allowed
    assert "audit_file" in offered


def test_the_lowest_role_that_may_gets_through(own_site):
    own_site.add_organisation("spare", "Spare")
    ids = own_site.world("spare") | {"number": 1, "name": "results.json"}
    for name, rule in RULES.items():
        response = call(client := Client(own_site, f"{rule.role}@spare"), name, ids)
        if rule.status and name in FORMS:
            response = client.get(response.headers["location"])
        usual = 303 if name in (*FORMS, "kept_page") else 200  # Every form ends in a redirect.
        assert response.status_code == (rule.status or usual), name
        if response.is_redirect and name != "sign_out":
            assert not response.headers["location"].startswith("/sign-in"), name
        if response.headers.get("content-type", "").startswith("text/html"):
            assert response.headers["content-security-policy"].startswith("default-src 'none'")
