"""The typeface that ships with the package, and what to install for the letters that it lacks."""

from functools import cache
from pathlib import Path
from unicodedata import category

from screenaudit.results.wording import listed

FAMILY = "Lato"
FOLDER = Path(__file__).resolve().parents[1] / "templates" / "fonts"
FONT_FILES = {400: FOLDER / "Lato-Regular.ttf", 700: FOLDER / "Lato-Bold.ttf"}

CJK_SCRIPTS = {"Hani", "Hira", "Kana", "Hang", "Bopo"}
SHARED_SCRIPTS = {"Zyyy", "Zinh"}  # Symbols and combining marks.
UNLETTERED = ("Co", "Cn")  # Private use, and unassigned.
FIRST_EMOJI = 0x1F000
MOST_NAMED = 6


def foreign_letters(text: str) -> str:
    """The distinct characters of the text that need another font than ours."""
    return "".join(sorted(c for c in set(text) if not c.isascii() and ord(c) not in _our_letters()))


def missing_font_advice(letters: str, stand_in: str) -> str:
    fonts = dict(_font_for(letter) for letter in letters if category(letter) not in UNLETTERED)
    points = listed((f"U+{ord(letter):04X}" for letter in letters), most=MOST_NAMED)
    remedy = (
        f"Install {listed(fonts)} (on Debian or Ubuntu: sudo apt-get install "
        f"{' '.join(sorted(set(fonts.values())))}), and make the report again."
        if fonts
        else "They are private or unassigned code points, so remove them from the text."
    )
    return f'No font on this machine has {points}, so the PDF prints "{stand_in}" instead. {remedy}'


def _font_for(letter: str) -> tuple[str, str]:
    """A free font that has the letter, and its Debian package."""
    from fontTools import unicodedata

    scripts = unicodedata.script_extension(letter)
    if scripts & CJK_SCRIPTS or "Fullwidth" in unicodedata.block(letter):
        return "Noto Sans CJK", "fonts-noto-cjk"
    if scripts <= SHARED_SCRIPTS:
        if ord(letter) >= FIRST_EMOJI:
            return "Symbola", "fonts-symbola"
        return "Noto Sans Symbols", "fonts-noto-core"
    if scripts & {"Latn", "Grek", "Cyrl"}:
        return "Noto Sans", "fonts-noto-core"
    return f"Noto Sans {unicodedata.script_name(min(scripts))}", "fonts-noto-core"


@cache
def _our_letters() -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(FONT_FILES[400], lazy=True) as font:
        return frozenset(font.getBestCmap())
