"""Styles, the script and the report's fonts. No other file can be asked for."""

import hashlib
from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from screenaudit.report.drawing import fonts

STATIC = Path(__file__).with_name("static")
FILES = {
    path.name: path
    for path in (
        *map(fonts.FOLDER.with_name, ("report.css", "remarks.css")),
        *fonts.FONT_FILES.values(),
        *STATIC.iterdir(),
    )
}
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
router = APIRouter()


@cache
def asset_url(name: str) -> str:
    """It changes with the file, so a browser can keep its copy."""
    return f"/static/{name}?v={hashlib.sha256(FILES[name].read_bytes()).hexdigest()[:10]}"


@router.get("/static/{name}")
async def asset(name: str) -> FileResponse:
    if not (path := FILES.get(name)) or path.suffix not in MEDIA_TYPES:
        raise HTTPException(404)
    kept = {"cache-control": "public, max-age=604800"}
    return FileResponse(path, media_type=MEDIA_TYPES[path.suffix], headers=kept)
