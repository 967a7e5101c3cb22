"""Opening a user's picture, for photos and logos alike."""

import io
from pathlib import Path

from PIL import Image, ImageOps

MOST_PIXELS = 50_000_000


def upright(source: Path | io.BytesIO) -> Image.Image:
    """Raises DecompressionBombError, before it is decoded, if it has over `MOST_PIXELS`."""
    with Image.open(source, formats=["JPEG", "PNG", "WEBP"]) as image:
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        return ImageOps.exif_transpose(image).convert("RGBA")


def on_white(picture: Image.Image) -> Image.Image:
    """Without transparency or metadata."""
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)
    return flat
