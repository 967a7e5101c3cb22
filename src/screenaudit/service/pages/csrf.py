"""Proof that a form came from one of our own pages.

The token derives from a cookie that no other site can read: the session's, or before there is one,
a visitor's. So nothing is stored, and a token is worth nothing in another session.
"""

import hmac

from fastapi import Request

from screenaudit.service.refusals import Forbidden

FIELD = "csrf"
VISITOR_COOKIE = "screenaudit_visitor"


def token(secret: str) -> str:
    return hmac.new(secret.encode(errors="replace"), b"form", "sha256").hexdigest()


def check(request: Request, cookie: str, sent: str) -> None:
    secret = request.cookies.get(cookie)
    # A neighbouring host or port can plant a cookie, but cannot set this header.
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    given = sent.encode(errors="replace")
    if foreign or not secret or not hmac.compare_digest(token(secret).encode(), given):
        raise Forbidden(
            "This form is out of date or came from another site, so nothing was done. Open the "
            "page again, with cookies allowed."
        )
