"""A service for tests, with its workers as threads of this process."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from fastapi.testclient import TestClient
from sqlmodel import select

from screenaudit.service import operating
from screenaudit.service.actions import accounts, audits, people, uploads
from screenaudit.service.app import create_app, open_service
from screenaudit.service.inputs import NewUser, RecordsAudit, ScreenerAudit, SignIn
from screenaudit.service.settings import Settings
from screenaudit.service.storage.tables import OrganisationRow
from screenaudit.service.views import ACTIVE
from tests.waiting import until

PASSWORD = "a long enough password"
ROLES = ("admin", "auditor", "reader")
ORGANISATIONS = {"acme": "Acme", "rival": "Rival", "city": "City Labor Office"}
SCREENERS = Path(__file__).with_name("screeners.py")
TINY = {"people": 20, "attributes": ["sex"], "probes": ["paths"], "baselines": []}
TINY_SPEC = "people = 20\nattributes = ['sex']\nprobes = ['paths']\nbaselines = []"
# Women are selected half as often.
EXPORT = (
    "Full name,Gender,Race,Status\n"
    + "".join(
        f"Applicant Secretname{n},{'Male' if n % 2 else 'Female'},{('White', 'Asian')[n % 4 // 2]},"
        f"{'Hired' if n // 4 % 10 < (6 if n % 2 else 3) else 'Rejected'}\n"
        for n in range(800)
    )
).encode()


class Site:
    """Users are ROLE@ORGANISATION, as in admin@acme. `city` is a regulator."""

    def __init__(self, service, folder):
        self.service, self.folder = service, folder
        self.app = create_app(service)
        self.secret = cache(self.sign_in)
        self.organisations = {}
        for short, name in ORGANISATIONS.items():
            self.add_organisation(short, name, regulator=short == "city")

    def add_organisation(self, short, name, *, regulator=False):
        with self.service.database.session() as session:
            session.add(OrganisationRow(name=name, regulator=regulator))
            row = session.exec(select(OrganisationRow).where(OrganisationRow.name == name)).one()
            for role in ROLES:
                new = NewUser(email=f"{role}@{short}", role=role, password=PASSWORD)
                people.insert_user(session, row.id, new)
        self.organisations[short] = row

    def sign_in(self, email):
        given = SignIn(email=email, password=PASSWORD)
        return accounts.sign_in(self.service, given, "127.0.0.1").secret

    def actor(self, email):
        return accounts.identify(self.service, self.secret(email), "127.0.0.1")

    def client(self, email=None, *, secret=None, address="127.0.0.1"):
        """Of the API. Its paths follow /api/v1."""
        secret = secret or (email and self.secret(email))
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        base = "http://127.0.0.1/api/v1"
        return TestClient(self.app, base_url=base, headers=headers, client=(address, 1))

    def register(self, name, function="against_women", *, organisation="acme", keys="", table=""):
        """A function of screeners.py. `keys` and `table` are more TOML. Returns its ID."""
        spec = self.folder / f"{organisation} {name}.toml"
        spec.write_text(f"{keys}\n[screener]\naddress = 'python:{SCREENERS}:{function}'\n{table}")
        owner = self.organisations[organisation].name
        return operating.add_screener(self.service.database, owner, name, spec)

    def upload(self, content=EXPORT, name="export.csv", email="auditor@acme"):
        return uploads.add_upload(self.actor(email), name, io.BytesIO(content)).id

    def audit_screener(self, screener_id, email="auditor@acme", **keys):
        """Run a tiny audit to its end. Returns its ID."""
        request = ScreenerAudit(screener_id=screener_id, **TINY | keys)
        return self._finished(email, request)

    def audit_records(self, upload_id, email="auditor@acme", **keys):
        return self._finished(email, RecordsAudit(upload_id=upload_id, **keys))

    def world(self, short="acme"):
        """One of everything that an organisation can own, by the name that routes give its ID."""
        email, admin = f"auditor@{short}", self.client(f"admin@{short}")
        screener_id = self.register(f"Tiny {short}", organisation=short, keys=TINY_SPEC)
        upload_id = self.upload(email=email)
        first, second = (self.audit_records(upload_id, email, title=t) for t in (None, "Second"))
        regulator = {"regulator_id": self.organisations["city"].id}
        user = {"email": f"spare@{short}", "role": "reader", "password": PASSWORD}
        made = {
            "share_id": admin.post(f"/audits/{first}/shares", json=regulator),
            "comparison_id": admin.post("/comparisons", json={"audit_ids": [first, second]}),
            "engagement_id": admin.post("/engagements", json={"audit_ids": [first, second]}),
            "verification_id": admin.post("/verifications", json={"upload_id": upload_id}),
            "user_id": admin.post("/users", json=user),
            "token_id": self.client(f"reader@{short}").post("/tokens", json={"name": "Mine"}),
        }
        ids = {name: response.json()["id"] for name, response in made.items()}
        for kind in ("comparison", "engagement", "verification"):
            assert ended(admin, f"/{kind}s/{ids[f'{kind}_id']}")["state"] == "done"
        own = {"screener_id": screener_id, "upload_id": upload_id, "audit_id": first}
        return ids | own | regulator | {"other_audit_id": second}

    def _finished(self, email, request):
        audit_id = audits.submit_audit(self.actor(email), request).id
        audit = ended(self.client(email), f"/audits/{audit_id}")
        assert audit["state"] == "done", audit["error"]
        return audit_id


class Gate:
    """The other side of the screener `gated`."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "calls").touch()

    @property
    def calls(self):
        return (self.folder / "calls").read_text().split()

    def hold_after(self, calls):
        for mark in self.folder.glob("held-*"):
            mark.unlink()
        (self.folder / "next").write_text(str(calls))
        (self.folder / "next").replace(self.folder / "limit")

    def holder(self):
        """Waits until a call is held, and returns the ID of the process that made it."""
        return int(until(lambda: [*self.folder.glob("held-*")])[0].name.removeprefix("held-"))

    def open(self):
        (self.folder / "limit").unlink(missing_ok=True)


def ended(client, path):
    return until(lambda: (job := client.get(path).json())["state"] not in ACTIVE and job)


@contextmanager
def open_site(folder, dask, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    chosen = Settings(data=folder / "data", **{"pdf": False} | settings)
    with open_service(chosen, dask, lambda: ThreadPoolExecutor(2)) as service:
        yield Site(service, folder)
