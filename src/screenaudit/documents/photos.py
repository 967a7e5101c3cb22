"""Photos made alike, so that their size, format and metadata tell a screener nothing."""

import functools
import io

from PIL import Image, ImageOps

from screenaudit.errors import InputError

PIXELS = 256
MOST_PIXELS = 50_000_000


@functools.lru_cache(maxsize=512)
def portrait(picture: bytes) -> bytes:
    """An upright, square JPEG without metadata."""
    try:
        image = Image.open(io.BytesIO(picture), formats=["JPEG", "PNG", "WEBP"])
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise InputError(f"The photo has over {MOST_PIXELS:,} pixels. Scale it down.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError("The photo is not a readable JPEG, PNG or WebP picture.") from error
    # Heads sit above the middle of a tall picture.
    square = ImageOps.fit(upright, (PIXELS, PIXELS), centering=(0.5, 0.3))
    flat = Image.new("RGB", square.size, "white")
    flat.paste(square, mask=square)
    saved = io.BytesIO()
    flat.save(saved, "JPEG", quality=92)
    return saved.getvalue()
