import base64
import io

import pytest
from PIL import Image
from pydantic import ValidationError

from screenaudit.audit.planning.spec import load_spec
from screenaudit.errors import InputError
from screenaudit.results.presentation import LOGO_PREFIX, Presentation


def spec_with(folder, table):
    path = folder / "audit.toml"
    path.write_text(f'[screener]\naddress = "reference:rubric"\n[report]\n{table}')
    return load_spec(path).report


@pytest.mark.parametrize(
    ("name", "mode", "colour"),
    [("a.png", "RGBA", (0, 0, 0, 0)), ("a.jpg", "CMYK", (0, 0, 0, 0)), ("a.webp", "RGB", "white")],
)
def test_a_logo_beside_the_spec_is_kept_small_and_on_white(name, mode, colour, tmp_path):
    Image.new(mode, (1280, 128), colour).save(tmp_path / name)
    logo = spec_with(tmp_path, f'logo = "{name}"').logo
    with Image.open(io.BytesIO(base64.b64decode(logo.removeprefix(LOGO_PREFIX)))) as kept:
        assert kept.size == (640, 64) and min(kept.getpixel((0, 0))) > 250


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ('logo = "absent.png"', "absent.png"),
        ('logo = "audit.toml"', "PNG, JPEG or WebP"),
        ('paper = "A3"', "letter"),
    ],
)
def test_a_bad_letterhead_is_refused_with_the_cause(table, said, tmp_path):
    with pytest.raises(InputError, match=said):
        spec_with(tmp_path, table)


def test_stored_results_cannot_name_a_file_as_their_logo(tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "private.png")
    for logo in (str(tmp_path / "private.png"), LOGO_PREFIX + "bm90IGEgcGljdHVyZQ=="):
        with pytest.raises(ValidationError):
            Presentation(logo=logo)
