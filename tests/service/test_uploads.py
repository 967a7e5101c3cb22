import gzip

import pytest

from screenaudit import RecordsOptions, audit_records
from screenaudit.service.guards import MOST_BODY
from tests.service.sites import EXPORT

ODD = EXPORT.replace(b"Gender", b"Q7").replace(b"Hired", b"Moved on to step 2")


@pytest.fixture(scope="module")
def site(make_site):
    with make_site(upload_bytes=2 * MOST_BODY, storage_bytes=3 * MOST_BODY) as own:
        yield own


@pytest.fixture
def auditor(site):
    return site.client("auditor@acme")


def reading(client, upload_id, **layout):
    return client.post(f"/uploads/{upload_id}/reading", json={"layout": layout}).json()


def meanings(read, field):
    (column,) = (each for each in read["labels"] if each["field"] == field)
    return {label["label"]: (label["meaning"], label["rows"]) for label in column["labels"]}


def holders(site, text):
    files = [path for path in site.service.settings.data.rglob("*") if path.is_file()]
    return [path for path in files if text in path.read_bytes()]


@pytest.mark.parametrize(
    "content",
    [EXPORT, gzip.compress(EXPORT), EXPORT.decode().replace(",", ";").encode("utf-16")],
    ids=["plain", "gzip", "utf-16"],
)
def test_columns_and_labels_are_guessed(site, auditor, content):
    read = reading(auditor, site.upload(content))
    assert (read["problem"], read["rows"]) == (None, 800)
    assert read["columns"] == {"sex": "Gender", "race": "Race", "selected": "Status"}
    assert meanings(read, "selected") == {"Hired": ("yes", 360), "Rejected": ("no", 440)}


def test_corrections_lead_to_the_librarys_own_figures(site, auditor, tmp_path):
    upload = site.upload(ODD)
    read = reading(auditor, upload)
    assert "sex" not in read["columns"]
    assert meanings(read, "selected")["Moved on to step 2"] == (None, 360)
    assert "Q7" in read["problem"]
    assert "Moved on to step 2" in reading(auditor, upload, sex="Q7")["problem"]
    assert "--" not in read["problem"]
    refused = auditor.post("/audits", json={"source": "records", "upload_id": upload})
    assert (refused.status_code, refused.json()["message"]) == (422, read["problem"])

    layout = {"sex": "Q7", "labels": {"selected": {"Moved on to step 2": "yes"}}}
    assert reading(auditor, upload, **layout)["problem"] is None
    audit_id = site.audit_records(upload, layout=layout)
    (tmp_path / "export.csv").write_bytes(ODD)
    local = audit_records(tmp_path / "export.csv", RecordsOptions(**layout))
    assert auditor.get(f"/audits/{audit_id}/files/results.json").json() == local.model_dump(
        mode="json"
    )
    outcome = auditor.get(f"/audits/{audit_id}").json()["outcome"]
    assert (outcome["leading"]["group"], outcome["leading"]["value"]) == ("Female", 0.5)


def test_a_column_of_names_is_never_shown_as_labels(site, auditor):
    for header in ("Full name", "Q1"):
        upload = site.upload(EXPORT.replace(b"Full name", header.encode()))
        read = reading(auditor, upload, sex=header)
        assert read["problem"]
        assert "Secretname" not in str(read)


@pytest.mark.parametrize("content", [b"%PDF-1.7", b"PK\x03\x04junk", b"\x1f\x8bjunk", b"\0" * 99])
def test_a_file_that_is_no_table_is_explained_without_the_servers_paths(site, auditor, content):
    problem = reading(auditor, site.upload(content))["problem"]
    assert problem
    assert str(site.folder) not in problem


@pytest.mark.parametrize("name", ["../../outside.csv", "C:\\a\\b.csv", "..", "é" * 300, "a\nb"])
def test_a_files_name_cannot_lead_out_of_its_folder(site, auditor, name):
    upload = auditor.post("/uploads", files={"file": (name, b"a,b")}).json()
    (stored,) = site.service.settings.upload_folder(upload["id"]).iterdir()
    assert (stored.name, stored.read_bytes()) == (upload["name"], b"a,b")


def test_sizes_are_limited(site):
    rival, stranger = site.client("auditor@rival"), site.client()
    before = set(site.service.settings.data.rglob("*"))

    def send(client, size):
        return client.post("/uploads", files={"file": ("big.csv", b"x" * size)})

    def unmeasured(kind):  # In chunks, with no Content-Length.
        head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        chunks = iter([head, b"x" * 4 * MOST_BODY])
        return rival.post("/uploads", content=chunks, headers={"content-type": kind})

    for response in (
        send(rival, 2 * MOST_BODY + 1),
        send(rival, 4 * MOST_BODY),
        unmeasured("multipart/form-data; boundary=b"),
    ):
        assert (response.status_code, "over 2 MB" in response.text) == (413, True)
    assert rival.post("/tokens", json={"name": "x" * MOST_BODY}).status_code == 413
    assert send(stranger, 2 * MOST_BODY).status_code == 401
    assert send(rival, 0).status_code == 422
    assert set(site.service.settings.data.rglob("*")) == before

    assert send(rival, 2 * MOST_BODY).status_code == 201
    assert "exceed 3 MB" in send(rival, 2 * MOST_BODY).json()["message"]


def test_deleting_an_upload_leaves_no_applicant_on_the_server(site, auditor):
    upload = site.upload(EXPORT.replace(b"Secretname", b"Forgetme"))
    audit_id = site.audit_records(upload)
    assert len(holders(site, b"Forgetme")) == 1
    assert auditor.delete(f"/uploads/{upload}").status_code == 204
    assert holders(site, b"Forgetme") == []
    assert auditor.get(f"/uploads/{upload}").status_code == 404
    audit = auditor.get(f"/audits/{audit_id}").json()
    assert (audit["state"], audit["upload_id"]) == ("done", None)


def test_an_admin_can_delete_an_uploads_audits_with_it(site, auditor):
    upload = site.upload()
    audit_id = site.audit_records(upload)
    assert auditor.delete(f"/uploads/{upload}?audits=true").status_code == 403
    assert site.client("admin@acme").delete(f"/uploads/{upload}?audits=true").status_code == 204
    assert auditor.get(f"/audits/{audit_id}").status_code == 404
    assert not site.service.settings.job_folder(audit_id).exists()
