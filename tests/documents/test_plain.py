import io
import json

import docx
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from screenaudit.documents.plain import plain_text, read_document
from screenaudit.documents.user_files import decode_text, read_text_file
from screenaudit.errors import InputError
from screenaudit.report.documents.pdf import require_pdf_support

TITLE = "Café Manager – Austin, TX"
ABOUT = (
    "We’re a busy café that roasts its own coffee & bakes its own bread, and we want a manager who "
    "will run the morning shift, order supplies and train new baristas at all three of the "
    "Lakeside Roasters counters."
)
ITEMS = [
    "3+ years of experience in a restaurant, a bakery or a hotel, with at least one of those years "
    "spent as the person in charge, and experience with Toast, Square, Lightspeed or Clover",
    "ServSafe certification",
]
LINES = [TITLE, ABOUT, "Requirements", *(f"- {item}" for item in ITEMS)]
TEXT = "\n".join(LINES)
BODY = (
    f"<h1>{TITLE}</h1><p>{ABOUT.replace('&', '&amp;')}</p>\n<h2><b>Require</b>ments</h2>"
    f"<ul>\n<li><p>{ITEMS[0]}</p></li>\n<li>ServSafe\n  <a href='/x'>certification</a></ul>"
)
PAGE = (
    "<!DOCTYPE html><html><head><title>Jobs</title><style>p {color: red}</style></head><body>"
    "<header><a>Sign in</a></header><nav><ul><li>Home</li></ul></nav><!-- note -->"
    f"<div class='cookie-banner'>We use cookies</div><form>{BODY}<button>Apply</button></form>"
    "<p hidden>Unseen</p><script>track('<p>x</p>')</script><footer>Terms</footer></body></html>"
)


def rtf():
    def escaped(text):
        return "".join(c if c.isascii() else f"\\'{c.encode('cp1252').hex()}" for c in text)

    items = "".join(f"{{\\listtext\\f1\\'b7\\tab}}{item}\\par\n" for item in ITEMS)
    return (
        "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0 Arial;}{\\f1 Symbol;}}\n"
        f"{{\\b {escaped(TITLE)}}}\\par\n{escaped(ABOUT)}\\par\nRequirements\\par\n{items}}}"
    ).encode()


def word():
    document = docx.Document()
    document.add_heading(TITLE)
    document.add_paragraph(ABOUT)
    heading, items = document.add_table(1, 2).rows[0].cells
    heading.text = "Requirements"
    for item in ITEMS:
        items.add_paragraph(item, "List Bullet")
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def pdf(**options):
    styles = getSampleStyleSheet()
    story = [
        Paragraph(TITLE, styles["Heading1"]),
        Paragraph(ABOUT.replace("&", "&amp;"), styles["Normal"]),
        Paragraph("Requirements", styles["Normal"]),
        *(Paragraph(item, styles["Bullet"], bulletText="•") for item in ITEMS),
    ]
    SimpleDocTemplate(saved := io.BytesIO(), **options).build(
        story, onFirstPage=lambda canvas, _: canvas.drawString(280, 40, "Page 1 of 1")
    )
    return saved.getvalue()


def printed_page():
    require_pdf_support()
    from weasyprint import HTML

    return HTML(string=BODY).write_pdf()


def scan():
    canvas = Canvas(saved := io.BytesIO())
    canvas.rect(50, 50, 400, 600, fill=1)
    canvas.save()
    return saved.getvalue()


def filled_in_by_script():
    data = json.dumps(
        {"@type": "JobPosting", "title": TITLE, "description": BODY.partition("</h1>")[2]}
    )
    return f"<html><script type='application/ld+json'>{data}</script><p>Loading</p>".encode()


FILES = {
    "utf-8.txt": TEXT.encode,
    "notepad.txt": lambda: TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows.txt": lambda: TEXT.replace("\n- ", "\r\n•\t").encode("cp1252"),
    "unicode.txt": lambda: TEXT.encode("utf-16"),
    "posting.md": lambda: (
        f"# {TITLE}\n\n{ABOUT}\n\n**Requirements**\n\n* {ITEMS[0]}\n"
        "* ServSafe [certification](https://example.com)\n"
    ).encode(),
    "page.html": PAGE.encode,
    "windows.htm": lambda: PAGE.encode("cp1252"),
    "page.txt": PAGE.encode,
    "page.doc": lambda: PAGE.encode("utf-16"),
    "script.html": filled_in_by_script,
    "posting.rtf": rtf,
    "rtf.txt": rtf,
    "rtf.doc": rtf,
    "posting.docx": word,
    "posting.pdf": pdf,
    "printed.pdf": printed_page,
    "pdf-with-no-ending": pdf,
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_lines_of_the_clean_file(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name]())
    assert list(filter(None, read_document(tmp_path / name, "posting").splitlines())) == LINES


REFUSALS = {
    "scan.pdf": (scan, "A scan needs text recognition"),
    "locked.pdf": (lambda: pdf(encrypt=StandardEncryption("secret")), "needs a password"),
    "cut.pdf": (lambda: pdf()[:300], "damaged"),
    "cut.docx": (lambda: word()[:2000], "damaged"),
    "cut.rtf": (lambda: rtf()[:200], "cut short"),
    "old.doc": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "old format.*Save it as"),
    "photo.txt": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(20), "not a document"),
    "empty.txt": (lambda: b"\n", "empty"),
    "long.txt": (lambda: b"word " * 11_000, "longer than 50,000 characters"),
    "tags.html": (lambda: b"<i></i>" * 60_000, "more than 50,000 HTML tags"),
    "huge.txt": (lambda: b" " * 10_000_001, "over 10 MB"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_cannot_be_read_is_refused_with_its_name_and_the_cause(tmp_path, name):
    content, cause = REFUSALS[name]
    (tmp_path / name).write_bytes(content())
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_document(tmp_path / name, "posting")


def test_angle_brackets_in_plain_text_are_not_markup():
    text = "Cook at <Company>\nAges <18 and >65 are welcome"
    assert plain_text(text.encode(), "posting.txt") == text


def test_tags_that_are_never_closed_do_not_exhaust_the_stack():
    assert plain_text(b"<div>" * 3000 + b"Cook", "posting.html") == "Cook"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_in_each_encoding(tmp_path, encoding):
    content = TEXT.replace("\n", "\r\n").encode(encoding)
    (tmp_path / "prompt.txt").write_bytes(content)
    assert decode_text(content) == TEXT.replace("\n", "\r\n")
    assert read_text_file(tmp_path / "prompt.txt", "prompt") == TEXT


def test_a_heading_is_not_joined_to_a_full_line_above_it():
    canvas = Canvas(saved := io.BytesIO())
    full = "- Keep the books of the company, and see that its bills are paid in full and on time."
    for at, line in enumerate([full, "Required Qualifications", "- Excel"]):
        canvas.drawString(72, 700 - 14 * at, line)
    canvas.save()
    assert plain_text(saved.getvalue(), "a.pdf") == f"{full}\nRequired Qualifications\n- Excel"
