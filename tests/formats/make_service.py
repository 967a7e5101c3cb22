"""Write a small service's data folder, as service.tar.gz in the folder named for this release.

    python -m tests.formats.make_service

Run it for each release, after make.py.
"""

import tarfile
import tempfile
from pathlib import Path

from distributed import Client
from sqlmodel import update

from screenaudit.service import operating
from screenaudit.service.storage.tables import ScreenerRow
from screenaudit.version import __version__
from tests.service.sites import ended, open_site

SPEC = '[screener]\naddress = "python:screenaudit.reference_models.example:score"'
# Large, or made again from the results.
LEFT_OUT = ("*.html", "*.lock", "bundle.zip", "evidence.sqlite*", "measures.csv")


def fill(site) -> None:
    (spec := site.folder / "scorer.toml").write_text(SPEC)
    audit_ids = []
    for title in ("First release", "Second release"):
        screener_id = operating.add_screener(site.service.database, "Acme", "Scorer", spec)
        audit_ids.append(site.audit_screener(screener_id, title=title, people=3))
    records = site.audit_records(site.upload(), title="Applicants", screener_id=screener_id)
    admin, regulator = site.client("admin@acme"), site.client("auditor@city")
    for audit_id in (*audit_ids, records):
        share = {"regulator_id": site.organisations["city"].id}
        admin.post(f"/audits/{audit_id}/shares", json=share).raise_for_status()
    comparison = regulator.post("/comparisons", json={"audit_ids": audit_ids}).json()
    assert ended(regulator, f"/comparisons/{comparison['id']}")["state"] == "done"
    with site.service.database.session() as session:  # So that it names no path of this machine.
        session.exec(update(ScreenerRow).values(spec_file="/etc/screenaudit/scorer.toml"))


def kept(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if any(map(Path(entry.name).match, LEFT_OUT)):
        return None
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    local = {"processes": False, "n_workers": 1, "host": "127.0.0.1", "protocol": "tcp://"}
    local["dashboard_address"] = "127.0.0.1:0"
    with tempfile.TemporaryDirectory() as folder, Client(**local) as dask:
        with open_site(Path(folder), dask) as site:
            fill(site)
        out = Path(__file__).with_name(__version__) / "service.tar.gz"
        with tarfile.open(out, "w:gz") as archive:
            archive.add(Path(folder, "data"), "data", filter=kept)
