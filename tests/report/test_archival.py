import datetime
import io
import os
import shutil
import subprocess
import sys

import pypdfium2
import pytest
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko_certvalidator import ValidationContext

from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.report.documents.pages import attestation_html, summary_html
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.report.documents.signing import PASSPHRASE, pdf_signer
from screenaudit.results.files import results_bytes, write_results
from screenaudit.results.presentation import Presentation
from tests.report.audits import logo_url, page_texts, records_audit, screener_audit

NO_FONT_HAS = "\U0005fffd"  # Unassigned.
RESULTS = screener_audit(
    penalty=0,
    presentation=Presentation(
        organisation="Ελληνικό Νοσοκομείο",
        auditor="Ревизия Nguyễn",
        independence="We have <b>no</b> stake.",
        logo=logo_url(),
        paper="A4",
    ),
)


@pytest.fixture(scope="module")
def pdf():
    return to_pdf(attestation_html(RESULTS))


def certificate_file(folder, *, days=1, with_key=True):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=Example Audit LLP")
    start, end = now - datetime.timedelta(9), now + datetime.timedelta(days)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
    certificate = builder.sign(key, hashes.SHA256())
    locked = serialization.BestAvailableEncryption(b"open sesame")
    path = folder / "auditor.p12"
    path.write_bytes(
        pkcs12.serialize_key_and_certificates(
            b"", key if with_key else None, certificate, None, locked
        )
    )
    return path


def test_it_is_tagged_pdf_a_with_the_results_attached(pdf):
    root = PdfFileReader(io.BytesIO(pdf)).root
    assert root["/MarkInfo"]["/Marked"] and root["/StructTreeRoot"]["/K"] and root["/Lang"] == "en"
    assert b'pdfaid:part="3" pdfaid:conformance="A"' in root["/Metadata"].data
    document = pypdfium2.PdfDocument(pdf)
    attached = document.get_attachment(0)
    assert attached.get_name() == "results.json"
    assert bytes(attached.get_data()) == results_bytes(RESULTS)


def test_the_public_summary_does_not_publish_the_results():
    assert pypdfium2.PdfDocument(to_pdf(summary_html(records_audit()))).count_attachments() == 0


def test_it_has_the_names_the_logo_and_the_paper_of_the_spec(pdf):
    first, second = page_texts(pdf)
    assert "For Ελληνικό Νοσοκομείο · Audited by Ревизия Nguyễn" in first
    assert "We have <b>no</b> stake." in " ".join(second.split())
    page = pypdfium2.PdfDocument(pdf)[0]
    assert [round(side) for side in page.get_size()] == [595, 842]
    assert sum(isinstance(thing, pypdfium2.PdfImage) for thing in page.get_objects()) == 1


def test_another_process_in_another_place_and_time_makes_the_same_bytes(pdf, tmp_path):
    write_results(RESULTS, tmp_path)
    elsewhere = {"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "7", "SOURCE_DATE_EPOCH": "86400"}
    program = [sys.executable, "-c", "from screenaudit.cli import main; main()"]
    ran = subprocess.run(
        [*program, "report", ".", "--audience", "vendor"],
        cwd=tmp_path,
        env=os.environ | elsewhere,
        capture_output=True,
        check=True,
    )
    assert (tmp_path / "attestation.pdf").read_bytes() == pdf
    assert b"timestamp" not in ran.stderr


def test_a_letter_that_no_font_has_is_reported_and_never_drawn_as_a_box():
    heard = []
    page = attestation_html(RESULTS.model_copy(update={"title": f"Sorter {NO_FONT_HAS} Ω"}))
    assert "Sorter ? Ω" in page_texts(to_pdf(page, heard.append))[0]
    assert len(heard) == 1 and "has U+5FFFD, so" in heard[0] and "Noto" in heard[0]


def test_a_signature_covers_the_whole_file_and_breaks_when_it_changes(pdf, tmp_path):
    # Not before report.signing, which silences a notice that importing pyhanko.sign gives.
    from pyhanko.sign.validation import validate_pdf_signature

    write_results(RESULTS, tmp_path)
    arguments = ["report", tmp_path, "--audience", "vendor", "--sign", certificate_file(tmp_path)]
    ran = CliRunner().invoke(main, list(map(str, arguments)), env={PASSPHRASE: "open sesame"})
    assert ran.exit_code == 0 and "sesame" not in ran.output
    signed = (tmp_path / "attestation.pdf").read_bytes()
    assert signed.startswith(pdf)

    def status(content):
        (signature,) = PdfFileReader(io.BytesIO(content)).embedded_signatures
        trusted = ValidationContext(trust_roots=[signature.signer_cert], allow_fetching=False)
        return validate_pdf_signature(signature, trusted, skip_diff=True)

    good = status(signed)
    assert good.intact and good.valid and good.coverage.name == "ENTIRE_FILE"
    assert not status(signed.replace(b"%PDF-1.7", b"%PDF-1.6", 1)).intact


@pytest.mark.parametrize(
    ("made", "passphrase", "said"),
    [
        ({}, "wrong", PASSPHRASE),
        ({}, "", PASSPHRASE),
        ({"with_key": False}, "open sesame", "lacks a private key"),
        ({"days": -1}, "open sesame", "holds only from"),
    ],
)
def test_a_certificate_that_cannot_sign_is_refused_with_the_cause(made, passphrase, said, tmp_path):
    with pytest.raises(InputError, match=said):
        pdf_signer(certificate_file(tmp_path, **made), passphrase)


@pytest.mark.skipif(not shutil.which("verapdf"), reason="needs veraPDF on the PATH")
def test_verapdf_accepts_it_signed_or_not(pdf, tmp_path):
    (tmp_path / "plain.pdf").write_bytes(pdf)
    sign = pdf_signer(certificate_file(tmp_path), "open sesame")
    (tmp_path / "signed.pdf").write_bytes(sign(pdf))
    command = ["verapdf", "--flavour", "3a", "--format", "text", "-v", "plain.pdf", "signed.pdf"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert said.count("PASS") == 2, said
