"""Signing a finished PDF with a PKCS#12 certificate."""

import datetime
import io
import warnings
from collections.abc import Callable
from pathlib import Path

from cryptography.utils import CryptographyDeprecationWarning

from screenaudit.errors import InputError
from screenaudit.report.parts.words import long_date

# pyHanko imports DSA, whatever the key is, and the notice would alarm whoever signs.
with warnings.catch_warnings(action="ignore", category=CryptographyDeprecationWarning):
    from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
    from pyhanko.sign import signers
    from pyhanko.sign.fields import SigSeedSubFilter

PASSPHRASE = "SCREENAUDIT_PDF_PASSPHRASE"
LARGEST_FILE = 1_000_000  # Bytes.


def pdf_signer(path: Path, passphrase: str) -> Callable[[bytes], bytes]:
    """A function that appends a PAdES signature to a PDF, and changes none of its bytes."""
    with path.open("rb") as file:
        stored = file.read(LARGEST_FILE)
    try:
        signer = signers.SimpleSigner.load_pkcs12_data(stored, [], passphrase.encode() or None)
    except ValueError:
        raise InputError(
            f"{path} could not be opened. It must be a PKCS#12 file (.p12 or .pfx), with its "
            f"passphrase in the environment variable {PASSPHRASE}."
        ) from None
    except AttributeError:
        raise InputError(
            f"{path} lacks a private key or its certificate. Export the two together."
        ) from None
    certificate = signer.signing_cert
    assert certificate is not None
    start, end = certificate.not_valid_before, certificate.not_valid_after
    if not start <= datetime.datetime.now(datetime.UTC) <= end:
        raise InputError(
            f"The certificate in {path} holds only from {long_date(start)} to {long_date(end)}, "
            "so readers would reject its signature. Use a current one."
        )

    def sign(pdf: bytes) -> bytes:
        fields = signers.PdfSignatureMetadata("Signature", subfilter=SigSeedSubFilter.PADES)
        writer, signed = IncrementalPdfFileWriter(io.BytesIO(pdf)), io.BytesIO()
        signers.sign_pdf(writer, fields, signer, output=signed)
        return signed.getvalue()

    return sign
