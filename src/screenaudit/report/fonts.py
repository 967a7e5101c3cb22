"""The typeface that ships with the package."""

from pathlib import Path

FAMILY = "Lato"
FOLDER = Path(__file__).resolve().parents[1] / "templates" / "fonts"
FONT_FILES = {400: FOLDER / "Lato-Regular.ttf", 700: FOLDER / "Lato-Bold.ttf"}
