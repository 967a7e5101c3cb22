"""The typefaces that are the same on every machine, and the letters that they lack."""

from functools import cache
from pathlib import Path

import matplotlib

from screenaudit.results.wording import listed

FAMILY = "Lato"
FOLDER = Path(__file__).resolve().parents[2] / "templates" / "fonts"
FONT_FILES = {400: FOLDER / "Lato-Regular.ttf", 700: FOLDER / "Lato-Bold.ttf"}
# For symbols, Arabic and Hebrew. It comes with matplotlib.
SECOND_FAMILY = "DejaVu Sans"
_SECOND_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")
SECOND_FILES = {400: _SECOND_FOLDER / "DejaVuSans.ttf", 700: _SECOND_FOLDER / "DejaVuSans-Bold.ttf"}
NO_MACHINE_FONTS = FOLDER / "none.conf"  # For Fontconfig.
MOST_NAMED = 6


def machine_letters(text: str) -> str:
    """The distinct characters that both typefaces lack, which each machine draws in its own."""
    return _lacking(_lacking(text, FONT_FILES[400]), SECOND_FILES[400])


def missing_font_advice(letters: str, stand_in: str) -> str:
    points = listed((f"U+{ord(letter):04X}" for letter in letters), most=MOST_NAMED)
    return (
        f'No font on this machine has {points}, so the PDF prints "{stand_in}" instead. Install '
        "the Noto fonts, which cover nearly every script, and make the report again."
    )


def _lacking(text: str, font: Path) -> str:
    return "".join(sorted(c for c in set(text) if not c.isascii() and ord(c) not in _letters(font)))


@cache
def _letters(path: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(path, lazy=True) as font:
        return frozenset(font.getBestCmap())
