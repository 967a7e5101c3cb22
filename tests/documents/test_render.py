import io
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import docx
import pypdfium2
import pytest
from PIL import Image, ImageChops, PngImagePlugin

from screenaudit.documents import layout
from screenaudit.documents.extract import extract_text
from screenaudit.documents.pdf import DOTS_PER_INCH
from screenaudit.documents.photos import portrait
from screenaudit.documents.render import render_document
from screenaudit.errors import InputError
from screenaudit.report.documents.pdf import require_pdf_support
from tests.documents.samples import RESUME, picture

FORMATS = ["pdf", "docx", "png"]
LONG = RESUME + "".join(f"- Accomplishment number {n} of many.\n" for n in range(120)) + "x" * 400


def read_back(tmp_path, document):
    path = tmp_path / f"resume{document.suffix}"
    path.write_bytes(document.content)
    return extract_text(path)


@pytest.mark.parametrize("format", ["text", "pdf", "docx"])
@pytest.mark.parametrize("text", [RESUME, LONG], ids=["short", "overflowing"])
def test_every_character_can_be_read_back(tmp_path, format, text):
    found = read_back(tmp_path, render_document(text, format))
    assert "".join(found.split()) == "".join(text.split())
    assert found.splitlines()[0] == "Zoë Nguyễn-O’Neil"


def test_overflow_goes_to_further_pages_and_stays_inside_the_margins():
    with pypdfium2.PdfDocument(render_document(LONG, "pdf").content) as pdf:
        pages = len(pdf)
    image = Image.open(io.BytesIO(render_document(LONG, "png").content))
    assert pages == 3
    assert image.height == pages * 11 * DOTS_PER_INCH
    _, _, right, bottom = ImageChops.invert(image).getbbox()
    assert right <= (layout.PAGE_WIDTH - layout.MARGIN + 1) * DOTS_PER_INCH / 72
    assert bottom > 2 * 11 * DOTS_PER_INCH


def test_a_photo_changes_only_its_own_corner_and_covers_nothing():
    text = "A Name\n" + "wide " * 200
    plain, pictured = (
        Image.open(io.BytesIO(render_document(text, "png", photo).content))
        for photo in (None, picture("red"))
    )
    box = ImageChops.difference(plain, pictured).getbbox()
    side = layout.PHOTO_SIDE * DOTS_PER_INCH / 72
    assert (box[2] - box[0], box[3] - box[1]) == pytest.approx((side, side), abs=2)
    assert plain.crop(box).getcolors() == [((box[2] - box[0]) * (box[3] - box[1]), (255,) * 3)]


def test_a_word_document_keeps_its_paragraphs_with_a_photo():
    plain, pictured = (
        docx.Document(io.BytesIO(render_document(RESUME, "docx", photo).content))
        for photo in (None, picture("red"))
    )
    assert [p.text for p in plain.paragraphs] == [p.text for p in pictured.paragraphs]
    assert len(pictured.element.xpath("//wp:anchor//pic:pic")) == 1


def test_bytes_are_the_same_in_any_thread_and_in_another_process():
    def digest(format):
        return sha256(render_document(RESUME, format, picture("red")).content).hexdigest()

    script = (
        "from hashlib import sha256\n"
        "from screenaudit.documents.render import render_document\n"
        "from tests.documents.samples import RESUME, picture\n"
        f"for format in {FORMATS}:\n"
        "    print(sha256(render_document(RESUME, format, picture('red')).content).hexdigest())"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(digest, FORMATS * 6)) == elsewhere * 6


def test_files_carry_no_telling_metadata():
    exif = Image.Exif()
    exif[0x010E] = "group: Female"
    photo = picture("red", format="JPEG", exif=exif, comment="group: Female")
    pdf, word, png = (render_document(RESUME, format, photo).content for format in FORMATS)
    with zipfile.ZipFile(io.BytesIO(word)) as archive:
        unpacked = b"".join(archive.read(name) for name in archive.namelist())
    with pypdfium2.PdfDocument(pdf) as document:
        described = {key for key, value in document.get_metadata_dict().items() if value}
    assert described <= {"Title", "CreationDate", "ModDate"}
    assert b"Female" in photo
    for telling in (b"Female", b"python-docx", b"screenaudit"):
        assert telling not in portrait(photo) + pdf + unpacked + png


def test_a_photo_taken_sideways_is_set_upright():
    image = Image.new("RGB", (64, 64), "white")
    image.paste("black", (0, 0, 32, 64))
    exif, saved = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6  # To be turned a quarter clockwise, which brings the left side to the top.
    image.save(saved, "JPEG", exif=exif)
    upright = Image.open(io.BytesIO(portrait(saved.getvalue()))).convert("L")
    assert upright.getpixel((200, 20)) < 30 < 220 < upright.getpixel((20, 200))


@pytest.mark.parametrize(
    ("text", "format", "photo", "cause"),
    [
        (RESUME, "text", picture("red"), "cannot hold a photo"),
        (RESUME, "pdf", b"not a picture", "not a readable"),
        ("王 Wang", "png", None, "typeface lacks: 王 is one"),
    ],
    ids=["photo in text", "broken photo", "missing glyph"],
)
def test_what_cannot_be_shown_is_refused_and_not_dropped(text, format, photo, cause):
    with pytest.raises(InputError, match=cause):
        render_document(text, format, photo)


def test_half_a_photo_is_refused_once_pdfs_can_be_made():
    require_pdf_support()
    saved = io.BytesIO()
    Image.effect_noise((200, 200), 50).save(saved, "JPEG")
    with pytest.raises(InputError, match="not a readable"):
        portrait(saved.getvalue()[: saved.tell() // 2])


def test_a_photo_whose_notes_unpack_past_the_limit_is_refused():
    notes, saved = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("comment", "a" * 3_000_000, zip=True)
    Image.new("RGB", (9, 9)).save(saved, "PNG", pnginfo=notes)
    with pytest.raises(InputError, match="not a readable"):
        portrait(saved.getvalue())
