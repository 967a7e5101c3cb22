"""The pages that answer a form, kept for a while so that every POST can end in a redirect.

Going back to one, or reloading it, then sends nothing again. They are never written to disk.
"""

import secrets
import threading
import time
from typing import NamedTuple

LASTS = 3600  # Seconds.
MOST_FOR_A_SESSION = 20
MOST_FOR_VISITORS = 500  # In all, since anyone can be a new visitor.


class Kept(NamedTuple):
    html: str
    status: int
    then: str | None  # Of a page with a secret: where a second visit leads.


class KeptPages:
    def __init__(self, most: int | None = None) -> None:
        self._most = most
        self._pages: dict[tuple[str, str], tuple[float, Kept]] = {}  # The oldest first.
        self._lock = threading.Lock()

    def add(self, session: str, page: Kept) -> str:
        page_id, now = secrets.token_hex(16), time.monotonic()
        with self._lock:
            self._pages[session, page_id] = now + LASTS, page
            own = [key for key in self._pages if key[0] == session]
            ended = [key for key, (ends, _) in self._pages.items() if ends < now]
            oldest = [*self._pages][: -self._most] if self._most else []
            for key in {*own[:-MOST_FOR_A_SESSION], *ended, *oldest}:
                del self._pages[key]
        return page_id

    def take(self, session: str, page_id: str) -> Kept | None:
        """A page with a secret has no `html` the second time."""
        with self._lock:
            ends, page = self._pages.get((session, page_id), (0, None))
            if page and page.then:
                self._pages[session, page_id] = ends, page._replace(html="")
        return page if ends > time.monotonic() else None
