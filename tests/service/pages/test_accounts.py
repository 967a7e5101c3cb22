import pytest

from screenaudit.service.pages import csrf
from screenaudit.service.pages.kept import Kept, KeptPages
from screenaudit.service.signing_in import COOKIE
from tests.service.pages.browsing import Client, chosen, text
from tests.service.sites import PASSWORD

ADMIN = {"email": "admin@acme", "password": PASSWORD}


@pytest.fixture(scope="module")
def own_site(make_site):
    with make_site() as site:
        yield site


def test_signing_in_returns_to_the_page_that_was_wanted(own_site):
    client = Client(own_site)
    page = client.open("/log?page=1")
    page = client.submit(page, "Sign in", ADMIN | {"password": "not the password"}, status=422)
    assert "The email address or the password is wrong" in text(page)
    assert page.find(id="email")["value"] == "admin@acme"
    assert "not the password" not in str(page)
    assert client.submit(page, "Sign in", ADMIN).url.endswith("/log?page=1")


def test_a_failed_sign_in_redirects_to_an_answer_that_only_its_sender_sees(own_site):
    client = Client(own_site)
    token = client.open("/sign-in").find(attrs={"name": csrf.FIELD})["value"]
    wrong = {"email": "typo@acme", "password": "a guess", csrf.FIELD: token}
    answer = client.post("/sign-in", data=wrong).headers["location"]
    assert "typo" not in answer
    for _ in range(6):  # Reloading it is no further guess.
        assert "password is wrong" in text(client.read(client.get(answer), 422))
    assert "typo" not in str(Client(own_site).open(answer))


def test_visitors_cannot_fill_the_servers_memory():
    kept = KeptPages(most=3)
    ids = [kept.add(f"visitor {n}", Kept("A page", 422, None)) for n in range(5)]
    left = [bool(kept.take(f"visitor {n}", page_id)) for n, page_id in enumerate(ids)]
    assert left == [False, False, True, True, True]


@pytest.mark.parametrize(
    "wanted", ["//other.example", "/\\other.example", "https://other.example", "/\t/other.example"]
)
def test_signing_in_never_leads_to_another_site(own_site, wanted):
    client = Client(own_site)
    token = client.open("/sign-in").find(attrs={"name": csrf.FIELD})["value"]
    response = client.post("/sign-in", params={"next": wanted}, data=ADMIN | {csrf.FIELD: token})
    assert response.headers["location"] == "/"


def test_signing_in_needs_a_csrf_token_too(own_site):
    stranger, client = Client(own_site), Client(own_site)
    theirs = stranger.open("/sign-in").find(attrs={"name": csrf.FIELD})["value"]
    assert client.post("/sign-in", data=ADMIN | {csrf.FIELD: csrf.token("")}).status_code == 403
    client.open("/sign-in")
    for token in ("", theirs):
        assert client.post("/sign-in", data=ADMIN | {csrf.FIELD: token}).status_code == 403
    assert COOKIE not in client.cookies


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_kept_from_scripts_and_other_sites(own_site, scheme):
    client = Client(own_site, base_url=f"{scheme}://127.0.0.1")
    token = client.open("/sign-in").find(attrs={"name": csrf.FIELD})["value"]
    cookie = client.post("/sign-in", data=ADMIN | {csrf.FIELD: token}).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
    assert ("Secure" in cookie.split("; ")) == (scheme == "https")


def test_too_many_wrong_passwords_are_explained(own_site):
    client, wrong = Client(own_site), {"email": "nobody@acme", "password": "a guess"}
    page = client.open("/sign-in")
    for _ in range(5):
        client.submit(page, "Sign in", wrong, status=422)
    assert "Try again in 15 min" in text(client.submit(page, "Sign in", wrong, status=429))


def test_signing_out_ends_the_session_on_the_server(own_site):
    client = Client(own_site, "reader@acme")
    secret = client.cookies[COOKIE]
    client.submit(client.open("/"), "Sign out")
    assert own_site.client(secret=secret).get("/me").status_code == 401


def test_a_token_is_shown_once_and_can_be_revoked(own_site):
    client = Client(own_site, "auditor@acme")
    page = client.submit(client.open("/account"), "Make a token", {"name": "CI"})
    secret = page.find(id="secret")["value"]
    assert own_site.client(secret=secret).get("/me").json()["role"] == "reader"
    page = client.open("/account")
    assert secret not in str(page)
    client.submit(page, "Revoke")
    assert own_site.client(secret=secret).get("/me").status_code == 401


def test_a_mistyped_new_password_changes_nothing(own_site):
    client, new = Client(own_site, "reader@rival"), " another long password "
    page, typed = client.open("/account"), {"current": PASSWORD, "new": new, "again": "typo"}
    assert "differ" in text(client.submit(page, "Change the password", typed, status=422))
    client.submit(page, "Change the password", typed | {"again": new})
    again = Client(own_site)
    given = {"email": "reader@rival", "password": new}
    assert text(again.submit(again.open("/"), "Sign in", given).h1) == "Audits"


def test_an_admin_changes_a_role_and_disables_a_person(own_site):
    admin, person = Client(own_site, "admin@city"), Client(own_site, "reader@city")
    address = admin.open("/people").find("a", string="reader@city")["href"]
    admin.submit(admin.open(address), "Save the changes", {"role": "Auditor"})
    assert person.get("/new").status_code == 200
    page = admin.open(address)
    assert chosen(page, "role") == "Auditor"
    admin.submit(page, "Save the changes", {"active": "Disabled"})
    assert text(person.open("/").h1) == "Sign in"


def test_a_problem_is_shown_at_its_field(own_site):
    admin, given = Client(own_site, "admin@acme"), {"email": "dana", "password": PASSWORD}
    page = admin.submit(admin.open("/people"), "Add the person", given, status=422)
    assert page.find(id="email")["aria-invalid"] == "true"
    assert text(page.find(id="email-hint")) == "Give an email address."


@pytest.mark.parametrize(
    ("path", "status"),
    [("/nowhere", 404), ("/?page=0", 422), ("/static/..", 404), ("/sign-out", 405)],
)
def test_a_wrong_address_gets_a_page(own_site, path, status):
    client = Client(own_site, "reader@acme")
    assert "There is no page" in text(client.read(client.get(path.replace("..", "%2E%2E")), status))
