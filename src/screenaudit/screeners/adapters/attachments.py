"""A request's resumes as files."""

from screenaudit.documents.render import Document, render_document
from screenaudit.exchange import Request
from screenaudit.screeners.settings import ScreenerSettings


def documents(settings: ScreenerSettings, request: Request) -> list[Document]:
    """Raises InputError for a photo that the format cannot hold."""
    photos = request.photos or (None,) * len(request.resumes)
    return [
        render_document(resume, settings.document, photo)
        for resume, photo in zip(request.resumes, photos, strict=True)
    ]
