"""Every route of the API, against everyone who must not get through it."""

from typing import NamedTuple

import pytest
from fastapi import APIRouter

from screenaudit.service import app as application
from screenaudit.service.signing_in import COOKIE
from tests.service.sites import PASSWORD, ended

RANKS = ("reader", "auditor", "admin")
PUBLIC = {"get_health", "sign_in"}


class Rule(NamedTuple):
    role: str
    body: object = None  # Text in braces is one of acme's IDs.
    shared: bool = False  # Whether a regulator may, for an audit that is shared with it.
    status: int | None = None  # For someone who is let through, where it is not a success.


# In an order in which each can succeed after those before it.
RULES = {
    "get_me": Rule("reader"),
    "create_token": Rule("reader", {"name": "CI"}),
    "list_tokens": Rule("reader"),
    "list_users": Rule("admin"),
    "add_user": Rule("admin", {"email": "new@host", "role": "admin", "password": PASSWORD}),
    "change_user": Rule("admin", {"role": "admin"}),
    "list_events": Rule("admin"),
    "list_screeners": Rule("reader"),
    "get_screener": Rule("reader"),
    "get_history": Rule("reader"),
    "watch_screener": Rule("auditor", {}),
    "stop_watching": Rule("auditor"),
    "get_spending": Rule("reader"),
    "get_choices": Rule("reader"),
    "add_upload": Rule("auditor"),
    "list_uploads": Rule("auditor"),
    "get_upload": Rule("auditor"),
    "read_upload": Rule("auditor", {}),
    "plan_audit": Rule("auditor", {"screener_id": "{screener_id}"}),
    "submit_audit": Rule("auditor", {"source": "records", "upload_id": "{upload_id}"}),
    "list_audits": Rule("reader"),
    "get_audit": Rule("reader", shared=True),
    "cancel_audit": Rule("auditor", status=409),
    "resume_audit": Rule("auditor", status=409),
    "explain_audit": Rule("auditor"),
    "download_round": Rule("auditor", status=409),
    "add_scores": Rule("auditor", status=409),
    "list_findings": Rule("reader", shared=True),
    "list_matched": Rule("reader", shared=True),
    "list_measures": Rule("reader", shared=True),
    "download_from_audit": Rule("reader", shared=True),
    "get_audit_remarks": Rule("reader", shared=True),
    "save_audit_remarks": Rule("auditor", {"revision": "0", "opinion": "Ours."}),
    "submit_engagement": Rule("auditor", {"audit_ids": ["{audit_id}", "{other_audit_id}"]}),
    "list_engagements": Rule("reader"),
    "get_engagement": Rule("reader"),
    "get_engagement_remarks": Rule("reader"),
    "save_engagement_remarks": Rule("auditor", {"revision": "0", "opinion": "Ours."}),
    "download_from_engagement": Rule("reader"),
    "delete_engagement": Rule("auditor"),
    "get_signing_key": Rule("reader"),
    "list_regulators": Rule("admin"),
    "share_audit": Rule("admin", {"regulator_id": "{regulator_id}"}, status=409),
    "list_shares": Rule("reader"),
    "submit_comparison": Rule("auditor", {"audit_ids": ["{audit_id}", "{other_audit_id}"]}),
    "list_comparisons": Rule("reader"),
    "get_comparison": Rule("reader"),
    "download_from_comparison": Rule("reader"),
    "submit_verification": Rule("auditor", {"upload_id": "{upload_id}"}),
    "list_verifications": Rule("reader"),
    "get_verification": Rule("reader"),
    "delete_verification": Rule("auditor"),
    "delete_comparison": Rule("auditor"),
    "revoke_share": Rule("admin"),
    "delete_audit": Rule("admin"),
    "delete_upload": Rule("auditor"),
    "revoke_token": Rule("reader"),
    "change_password": Rule("reader", {"current": PASSWORD, "new": f"{PASSWORD}!"}),
    "sign_out": Rule("reader"),
}
OPERATIONS = {
    operation["operationId"]: (method.upper(), path.removeprefix("/api/v1"))
    for path, methods in application.create_app(None).openapi()["paths"].items()
    for method, operation in methods.items()
}
GUARDED = sorted(OPERATIONS.keys() - PUBLIC)


@pytest.fixture(scope="module")
def own_site(make_site):
    with make_site() as site:
        yield site


@pytest.fixture(scope="module")
def ids(own_site):
    return own_site.world()


def filled(value, ids):
    if isinstance(value, dict):
        return {key: filled(each, ids) for key, each in value.items()}
    return [filled(each, ids) for each in value] if isinstance(value, list) else value.format(**ids)


def call(client, name, ids):
    (method, path), body = OPERATIONS[name], RULES[name].body
    ids = ids | {"number": 1, "name": "results.json"}
    content = {"files": {"file": ("a.csv", b"x")}} if name in ("add_upload", "add_scores") else {}
    if body is not None:
        content = {"json": filled(body, ids)}
    return client.request(method, path.format(**ids), **content)


def names_something(name):
    return "_id}" in f"{OPERATIONS[name][1]}{RULES[name].body}"


def test_every_route_has_a_rule_and_none_is_hidden_from_the_description():
    assert sorted(RULES) == GUARDED
    routers = [getattr(module, "router", None) for module in vars(application).values()]
    names = [route.name for each in routers if isinstance(each, APIRouter) for route in each.routes]
    assert sorted(names) == sorted(OPERATIONS)


@pytest.mark.parametrize("name", GUARDED)
def test_without_sign_in(own_site, ids, name):
    with_cookie = own_site.client()  # Another site's page can make a browser send that.
    with_cookie.cookies.set(COOKIE, own_site.secret("admin@acme"))
    for client in (own_site.client(), own_site.client(secret="sa_wrong"), with_cookie):
        response = call(client, name, ids)
        assert (response.status_code, response.json()["code"]) == (401, "not_signed_in")


@pytest.mark.parametrize("name", [name for name in RULES if RULES[name].role != "reader"])
def test_with_too_low_a_role(own_site, ids, name):
    admin = own_site.client("admin@acme")
    for role in RANKS[: RANKS.index(RULES[name].role)]:
        token = admin.post("/tokens", json={"name": "Lesser", "role": role}).json()["secret"]
        for client in (own_site.client(f"{role}@acme"), own_site.client(secret=token)):
            response = call(client, name, ids)
            assert response.status_code == 403
            assert f"needs the {RULES[name].role} role" in response.json()["message"]


@pytest.mark.parametrize("name", GUARDED)
def test_from_another_organisation(own_site, ids, name):
    own_site.add_organisation(name, name)  # A fresh one, since some routes sign it out.
    stranger = own_site.client(f"admin@{name}")
    if names_something(name):
        response = call(stranger, name, ids)
        unknown = call(stranger, name, {key: f"{n:032}" for n, key in enumerate(ids)})
        assert (response.status_code, response.json()) == (404, unknown.json())
    elif name == "add_user":
        user = RULES[name].body | {"email": "theirs@host"}
        assert stranger.post("/users", json=user).status_code == 201
        assert "theirs@host" not in own_site.client("admin@acme").get("/users").text
    else:
        response = call(stranger, name, ids)
        assert response.is_success
        private = ["acme", "Acme", *(ids[key] for key in ids if key != "regulator_id")]
        assert not [word for word in private if word in response.text]


def test_another_organisations_things_cannot_be_mixed_with_ones_own(own_site, ids):
    rival, upload = own_site.client("admin@rival"), own_site.upload(email="admin@rival")
    theirs = own_site.audit_records(upload, "admin@rival")
    records = {"source": "records", "upload_id": upload, "screener_id": ids["screener_id"]}
    attempts = (
        rival.post("/audits", json=records),
        rival.post("/audits", json={"source": "screener", "screener_id": ids["screener_id"]}),
        rival.post("/comparisons", json={"audit_ids": [theirs, ids["audit_id"]]}),
        rival.delete(f"/audits/{theirs}/shares/{ids['share_id']}"),
        rival.post(
            f"/audits/{theirs}/shares", json={"regulator_id": own_site.organisations["acme"].id}
        ),
    )
    assert [response.status_code for response in attempts] == [404] * len(attempts)


@pytest.mark.parametrize("name", list(filter(names_something, RULES)))
def test_a_regulator_only_reads_and_only_what_was_shared(own_site, ids, name):
    regulator = own_site.client("admin@city")
    assert call(regulator, name, ids).status_code in ((200,) if RULES[name].shared else (403, 404))
    unshared = ids | {"audit_id": ids["other_audit_id"], "other_audit_id": ids["audit_id"]}
    assert call(regulator, name, unshared).status_code == 404


def test_the_least_role_of_the_owner_gets_through_each(own_site):
    """So the refusals above were not of requests that could never have worked."""
    own_site.add_organisation("control", "Control")
    ids = own_site.world("control")
    for name, rule in RULES.items():
        client = own_site.client(f"{rule.role}@control")
        response = call(client, name, ids)
        assert response.status_code == rule.status or response.is_success, (name, response.text)
        if response.status_code == 202:
            jobs = OPERATIONS[name][1].partition("/{")[0]
            ended(client, f"{jobs}/{response.json()['id']}")
