"""Photos made alike, so that their size, format and metadata tell a screener nothing."""

import functools
import io

from PIL import Image, ImageOps

from screenaudit.errors import InputError
from screenaudit.pictures import MOST_PIXELS, on_white, upright

PIXELS = 256


@functools.lru_cache(maxsize=512)
def portrait(picture: bytes) -> bytes:
    """An upright, square JPEG without metadata."""
    try:
        image = upright(io.BytesIO(picture))
    except Image.DecompressionBombError:
        raise InputError(f"The photo has over {MOST_PIXELS:,} pixels. Scale it down.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError("The photo is not a readable JPEG, PNG or WebP picture.") from error
    # Heads sit above the middle of a tall picture.
    square = ImageOps.fit(image, (PIXELS, PIXELS), centering=(0.5, 0.3))
    saved = io.BytesIO()
    on_white(square).save(saved, "JPEG", quality=92)
    return saved.getvalue()
