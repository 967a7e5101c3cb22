import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select, update

from screenaudit.service import credentials, operating
from screenaudit.service.actions import accounts
from screenaudit.service.inputs import NewToken
from screenaudit.service.refusals import NotSignedIn
from screenaudit.service.storage.tables import AttemptRow, Row, TokenRow, now
from tests.service.sites import PASSWORD


@pytest.fixture
def site(make_site):
    with make_site() as own:
        yield own


def sign_in(site, email, password=PASSWORD, address="127.0.0.1"):
    given = {"email": email, "password": password}
    return site.client(address=address).post("/sessions", json=given)


def user_id(site, email):
    return site.client(email).get("/me").json()["id"]


def test_a_session_lasts_until_signing_out(site):
    session = sign_in(site, " Auditor@ACME ").json()
    client = site.client(secret=session["secret"])
    assert session["role"] == client.get("/me").json()["role"] == "auditor"
    assert client.delete("/sessions/current").status_code == 204
    assert client.get("/me").status_code == 401


def test_a_session_expires(site):
    client = site.client("admin@acme")
    with site.service.database.session() as session:
        session.exec(update(TokenRow).values(expires_at=now() - datetime.timedelta(seconds=1)))
    assert client.get("/me").status_code == 401


def test_an_unknown_account_is_answered_as_a_wrong_password_is(site):
    wrong, unknown = sign_in(site, "admin@acme", "wrong"), sign_in(site, "nobody@acme")
    assert (wrong.status_code, wrong.json()) == (401, unknown.json())


def test_no_password_or_token_is_stored_or_repeated(site):
    admin = site.client("admin@acme")
    token = admin.post("/tokens", json={"name": "CI"}).json()["secret"]
    sign_in(site, "typed-my-password-here", "mistaken-password")
    refused = admin.post("/users", json={"email": "a@b", "role": "reader", "password": "shorty"})
    with site.service.database.session() as session:
        stored = repr([session.execute(select(*t.c)).all() for t in Row.metadata.sorted_tables])
    assert "$argon2id$" in stored
    assert "at least 12" in refused.json()["fields"]["password"]
    seen = stored + refused.text + admin.get("/tokens").text
    secrets = (PASSWORD, token, site.secret("admin@acme"), "typed-my", "mistaken", "shorty")
    assert not [secret for secret in secrets if secret in seen]


def test_wrong_passwords_lock_out_their_sender_for_a_while(site):
    guesses = [sign_in(site, "admin@acme", "wrong").status_code for _ in range(6)]
    assert guesses == [401] * 5 + [429]
    locked = sign_in(site, "admin@acme")
    assert locked.status_code == 429
    assert 0 < int(locked.headers["retry-after"]) <= 900
    assert sign_in(site, "admin@acme", address="127.0.0.2").status_code == 201
    assert sign_in(site, "reader@acme").status_code == 201
    with site.service.database.session() as session:
        session.exec(update(AttemptRow).values(created_at=now() - accounts.WINDOW))
    assert sign_in(site, "admin@acme").status_code == 201


def test_guesses_are_limited_over_many_addresses_and_many_accounts(site):
    spread = [sign_in(site, "admin@acme", "wrong", f"127.0.1.{n}").status_code for n in range(26)]
    assert spread == [401] * 25 + [429]
    sprayed = [sign_in(site, f"user{n}@acme").status_code for n in range(51)]
    assert sprayed == [401] * 50 + [429]


def test_guessing_in_parallel_gains_nothing(site):
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: sign_in(site, "admin@acme", "wrong"), range(24)))
    statuses = [reply.status_code for reply in replies]
    assert set(statuses) <= {401, 429}
    assert statuses.count(401) <= 5


def test_a_token_never_outranks_its_user_and_makes_no_credential(site):
    admin, auditor = site.client("admin@acme"), site.client("auditor@acme")
    assert auditor.post("/tokens", json={"name": "Up", "role": "admin"}).status_code == 403
    made = auditor.post("/tokens", json={"name": "CI"}).json()
    token = site.client(secret=made["secret"])
    admin.patch(f"/users/{user_id(site, 'auditor@acme')}", json={"role": "reader"})
    assert token.get("/me").json()["role"] == "reader"
    assert auditor.delete(f"/tokens/{made['id']}").status_code == 204
    assert token.get("/me").status_code == 401

    token = site.client(secret=admin.post("/tokens", json={"name": "CI"}).json()["secret"])
    attempts = (
        token.post("/tokens", json={"name": "Another"}),
        token.post("/users", json={"email": "a@b", "role": "admin", "password": PASSWORD}),
        token.patch(f"/users/{user_id(site, 'reader@acme')}", json={"password": PASSWORD}),
        token.put("/me/password", json={"current": PASSWORD, "new": PASSWORD}),
    )
    assert [response.status_code for response in attempts] == [403] * 4


def test_a_new_password_needs_the_old_and_ends_other_sessions(site):
    here, elsewhere = site.client("reader@acme"), site.client(secret=site.sign_in("reader@acme"))
    new = "another long password é"
    assert here.put("/me/password", json={"current": "wrong", "new": new}).status_code == 422
    assert here.put("/me/password", json={"current": PASSWORD, "new": new}).status_code == 204
    assert (here.get("/me").status_code, elsewhere.get("/me").status_code) == (200, 401)
    assert sign_in(site, "reader@acme").status_code == 401
    assert sign_in(site, "reader@acme", new.replace("é", "e\u0301")).status_code == 201


def test_a_disabled_user_is_out_and_an_admin_cannot_lock_themselves_out(site):
    admin, reader = site.client("admin@acme"), site.client("reader@acme")
    admin.patch(f"/users/{user_id(site, 'reader@acme')}", json={"active": False})
    assert reader.get("/me").status_code == sign_in(site, "reader@acme").status_code == 401
    own = admin.patch(f"/users/{user_id(site, 'admin@acme')}", json={"role": "reader"})
    assert own.status_code == 409


def test_the_log_says_who_did_what_a_page_at_a_time(site):
    admin = site.client("admin@acme")
    sign_in(site, "reader@acme", "wrong", "127.0.0.9")
    upload = site.upload()
    site.client("auditor@acme").delete(f"/uploads/{upload}")
    events = admin.get("/events").json()["items"]
    assert [(e["actor"], e["action"], e["target"]) for e in reversed(events)] == [
        ("admin@acme", "signed in", None),
        ("reader@acme", "failed to sign in", None),
        ("auditor@acme", "signed in", None),
        ("auditor@acme", "uploaded a file", upload),
        ("auditor@acme", "deleted an upload", upload),
    ]
    assert events[3]["address"] == "127.0.0.9"
    page = admin.get("/events", params={"limit": 2, "offset": 1}).json()
    assert page == {"items": events[1:3], "total": 5, "limit": 2, "offset": 1}
    assert "limit" in admin.get("/events", params={"limit": 1000}).json()["fields"]


@pytest.mark.parametrize("step", ["sign in", "change the password"])
def test_a_password_that_is_replaced_while_it_is_checked_counts_as_wrong(site, monkeypatch, step):
    reader, matches = site.client("reader@acme"), credentials.password_matches
    replacement = []

    def replaced_meanwhile(password, stored):
        replacement.append(operating.reset_password(site.service.database, "reader@acme"))
        return matches(password, stored)

    with monkeypatch.context() as patch:
        patch.setattr(credentials, "password_matches", replaced_meanwhile)
        if step == "sign in":
            late = sign_in(site, "reader@acme")
        else:
            late = reader.put("/me/password", json={"current": PASSWORD, "new": PASSWORD + "!"})
    assert late.status_code == 401
    assert sign_in(site, "reader@acme", *replacement).status_code == 201


def test_a_session_that_ends_during_a_request_leaves_no_token(site):
    actor = site.actor("reader@acme")
    operating.reset_password(site.service.database, "reader@acme")
    with pytest.raises(NotSignedIn):
        accounts.create_token(actor, NewToken(name="Late"))
    assert accounts.list_tokens(actor).total == 0
