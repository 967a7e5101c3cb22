"""Whether a PDF is the one that an audit's results give, with the remarks that it carries."""

import io
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2

from screenaudit.documents.pdf import LOCK
from screenaudit.errors import InputError
from screenaudit.report.documents.pages import DOCUMENTS, document
from screenaudit.report.documents.pdf import ATTACHED_REMARKS, DRAWN_WITH, to_pdf
from screenaudit.report.drawing.fonts import machine_letters
from screenaudit.report.remarks.audits import printed_in
from screenaudit.report.remarks.file import read_remarks
from screenaudit.report.remarks.model import NO_REMARKS, Remarks
from screenaudit.results.files import parse_results
from screenaudit.results.model import Results
from screenaudit.verification.outcome import Mismatch

ROOM = 2**20  # Bytes, for a signature or another machine's fonts.
SHADES_APART = 64  # Of 255, at 72 dots an inch. A changed digit is further, and smoothing nearer.
OF_A_SIGNATURE = {"/AcroForm", "/Extensions", "/Version", "/Annots"}
FONTS = "They have letters that each machine draws in its own fonts."


def reports_in(folder: Path, results: Results) -> dict[str, bytes]:
    """The folder's PDFs, by name. Raises InputError if one was made from earlier results."""
    paths = [folder / f"{stem}.pdf" for stem in DOCUMENTS]
    found = {path.name: path.read_bytes() for path in paths if path.is_file()}
    remarks = read_remarks(folder)
    for name, content in found.items():
        try:
            with LOCK, pypdfium2.PdfDocument(content) as given:
                outdated = "" if _attaches_only(given, results) else "results"
        except pypdfium2.PdfiumError:
            outdated = "results"
        if not outdated and remarks_in(content) != printed_in(Path(name).stem, remarks):
            outdated = "remarks"
        if outdated:
            raise InputError(
                f"{folder / name} was not made from the folder's present {outdated}. Remove it, or "
                "make it again with `screenaudit report`."
            )
    return found


def remarks_in(pdf: bytes) -> Remarks:
    """Those that it says that it prints. Any that cannot be read count as none."""
    try:
        with LOCK, pypdfium2.PdfDocument(pdf) as given:
            stated = [data for name, data in _attachments(given) if name == ATTACHED_REMARKS]
        return Remarks.model_validate_json(stated[0]) if stated else NO_REMARKS
    except (pypdfium2.PdfiumError, ValueError):
        return NO_REMARKS


def report_problem(results: Results, name: str, content: bytes) -> Mismatch | None:
    """A signature or other libraries change the bytes, so then the pages are compared."""
    stem = name.removesuffix(".pdf")
    try:
        page = document(stem, results, remarks_in(content)) if stem in DOCUMENTS else None
    except InputError:
        return Mismatch(f"{name} has remarks that were not written for these results.")
    if page is None:
        return Mismatch(f"{name} is not a document that these results give.")
    if content == (due := to_pdf(page, lambda _: None)):
        return None
    if len(content) > 2 * len(due) + ROOM:
        return Mismatch(f"{name} is far larger than the document that the results give.")
    opening = f"{name} is not what the results give"
    try:
        with LOCK, pypdfium2.PdfDocument(content) as given, pypdfium2.PdfDocument(due) as made:
            if not _attaches_only(given, results):
                return Mismatch(f"{opening}: its attached results differ.", in_any_release=True)
            difference = _difference(given, made)
            cause = _innocent_cause(given, made, page.html)
    except pypdfium2.PdfiumError:
        return Mismatch(f"{opening}: it cannot be opened.", in_any_release=True)
    if added := _addition(content, due):
        return Mismatch(f"{opening}: {added}.", None if cause == FONTS else cause)
    return None if difference is None else Mismatch(f"{opening}: {difference}.", cause)


def _innocent_cause(given: Any, made: Any, html: str) -> str | None:
    theirs, ours = (
        each.get_metadata_value("Creator").partition(DRAWN_WITH)[2] for each in (given, made)
    )
    if theirs and (other := [tool for tool in theirs.split(", ") if tool not in ours.split(", ")]):
        return f"By their own account they were drawn with {', '.join(other)!r:.120}, unlike here."
    return FONTS if machine_letters(html) else None


def _difference(given: Any, made: Any) -> str | None:
    for number in range(min(len(given), len(made))):
        pages = given[number], made[number]
        lines = [page.get_textpage().get_text_range().splitlines() for page in pages]
        for said, due in zip_longest(*lines, fillvalue=""):
            if said.split() != due.split():
                return f"page {number + 1} says {said!r:.120} in place of {due!r:.120}"
        if pages[0].get_size() != pages[1].get_size() or not _look_alike(*pages):
            return f"page {number + 1} has the same words, but looks different"
    if len(given) != len(made):
        return f"it has {len(given):,} pages in place of {len(made):,}"
    names = [[name for name, _ in _attachments(each)] for each in (given, made)]
    return None if names[0] == names[1] else "its attachments differ"


def _addition(given: bytes, made: bytes) -> str | None:
    """A script, a layer or a stamp can change what is seen in another viewer, or on paper."""
    due = set(_parts(made))
    try:
        added = next((part for part in _parts(given) if part not in due), None)
    except Exception:  # A damaged file can make the reader raise anything.
        return "it cannot be opened"
    return added and f"it has {added:.120} added"


def _parts(pdf: bytes) -> Iterator[str]:
    """All that a viewer acts on, besides the pages' content and an invisible signature."""
    from pyhanko.pdf_utils.reader import PdfFileReader

    root = PdfFileReader(io.BytesIO(pdf), strict=False).root
    yield from sorted(root.keys() - OF_A_SIGNATURE)
    yield from (f"/Names{key}" for key in _under(root, "/Names"))
    yield from sorted(set(_under(root, "/AcroForm")) - {"/Fields", "/SigFlags", "/DA", "/DR"})
    left, seen = [root["/Pages"]], set()
    while left:
        if id(node := left.pop()) in seen:
            continue
        seen.add(id(node))
        left += [kid.get_object() for kid in _under(node, "/Kids")]
        yield from (f"{key} on a page" for key in sorted(node.keys() - OF_A_SIGNATURE))
        for note in (each.get_object() for each in _under(node, "/Annots")):
            kind, actions = note.get("/FT") or note["/Subtype"], note.keys() & {"/A", "/AA"}
            if kind != "/Sig" or actions or any(note["/Rect"]):
                drawn = sorted(note.keys() & {"/AP", "/AA"})
                yield f"an annotation {kind} {''.join(drawn)}{_under(note, '/A') or ''}".strip()


def _under(table: Any, key: str) -> Any:
    return table[key] if key in table else ()  # noqa: SIM401  (`get` does not follow references.)


def _look_alike(*pages: Any) -> bool:
    one, other = (page.render().to_numpy().astype(np.int16) for page in pages)
    return bool(np.abs(one - other).max() <= SHADES_APART)


def _attachments(pdf: Any) -> list[tuple[str, bytes]]:
    files = map(pdf.get_attachment, range(pdf.count_attachments()))
    return [(file.get_name(), bytes(file.get_data())) for file in files]


def _attaches_only(pdf: Any, results: Results) -> bool:
    """By their meaning, since an earlier release wrote the same results in other bytes."""
    stated = [data for name, data in _attachments(pdf) if name != ATTACHED_REMARKS]
    try:
        return all(parse_results(data, "") == results for data in stated)
    except (ValueError, InputError):
        return False
