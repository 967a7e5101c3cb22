import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement

from screenaudit.documents import extract
from screenaudit.documents.extract import extract_text
from screenaudit.documents.render import render_document
from screenaudit.errors import InputError


def test_text_from_windows_reads_like_clean_text(tmp_path):
    path = tmp_path / "CV.TXT"
    path.write_bytes("\ufeffJose\u0301\xa0Ruiz \r\n\uf0b7 Of\ufb01ce\r\n\r\n".encode())
    assert extract_text(path) == "José Ruiz\n• Office"


def test_word_headers_footers_tables_and_lists_are_read_in_order(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Ann Lee"
    document.sections[0].footer.paragraphs[0].text = "Troy, NY"
    document.add_paragraph("Nurse")
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "2020", "Harbor Clinic"
    document.add_paragraph("Triage", "List Bullet")
    document.save(tmp_path / "cv.docx")
    lines = extract_text(tmp_path / "cv.docx").splitlines()
    assert lines == ["Ann Lee", "Nurse", "2020", "Harbor Clinic", "• Triage", "Troy, NY"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\x89PNG\0\0", "not a text file"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", b"x" * (extract.MOST_CHARACTERS + 1), "longer than"),
        ("a.txt", b"x" * (extract.MOST_BYTES + 1), "larger than"),
        ("a.pdf", b"plain words", "not a PDF"),
        ("a.docx", b"plain words", "not a DOCX"),
        ("a.doc", b"plain words", "not a .txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_are_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        extract_text(tmp_path / name)


def test_a_resume_saved_by_notepad_keeps_its_accents(tmp_path):
    (tmp_path / "cv.txt").write_bytes("José Peña".encode("cp1252"))
    assert extract_text(tmp_path / "cv.txt") == "José Peña"


def test_documents_past_the_limits_are_refused(tmp_path):
    (tmp_path / "a.pdf").write_bytes(render_document("line\n" * 1200, "pdf").content)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(extract.MOST_UNPACKED_BYTES + 1))
    for name, cause in (("a.pdf", "more than 20 pages"), ("a.docx", "unpacks to")):
        with pytest.raises(InputError, match=cause):
            extract_text(tmp_path / name)


def test_an_odd_word_file_is_read_or_refused_without_a_crash(tmp_path):
    document = docx.Document()
    document.add_paragraph("Ann Lee")
    document.part.relate_to("elsewhere.xml", RELATIONSHIP_TYPE.HEADER, is_external=True)
    document.save(tmp_path / "a.docx")
    assert extract_text(tmp_path / "a.docx") == "Ann Lee"
    document.element.body.extend(OxmlElement("w:p") for _ in range(extract.MOST_PARAGRAPHS))
    document.save(tmp_path / "a.docx")
    with pytest.raises(InputError, match="5,000 paragraphs"):
        extract_text(tmp_path / "a.docx")
