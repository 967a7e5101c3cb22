"""What an HTTP status means for an audit."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

import httpx2

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Reply
from screenaudit.screeners.redaction import hide_in_url, with_variables

_THROTTLING = (429, 503, 529)
_WANTS_A_CERTIFICATE = re.compile(r"ALERT_(?:CERTIFICATE_\w+|UNKNOWN_CA|BAD_CERTIFICATE)")
_HEADER_NAME = re.compile(r"(?i)(?!content-length$|transfer-encoding$)[\w!#$%&'*+.^`|~-]+")


class FailedCallError(Exception):
    """Carries a call's failure out of the code, an SDK's included, in which it came to light."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def check_url(url: str, what: str) -> None:
    """The message leaves the URL out: in a malformed one, a password cannot be told apart."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx2.URL(url).raw_host.decode().encode("idna")  # Else the first call would raise.
    except (ValueError, httpx2.InvalidURL):
        is_valid = False
    if not is_valid or not url.isprintable():
        raise InputError(
            f"{what} is not a valid URL. Write it like https://host:8443/path, with any "
            "special character in a password percent-encoded."
        )


def filled_headers(headers: Mapping[str, str]) -> dict[str, str]:
    filled = {name: with_variables(text).strip() for name, text in headers.items()}
    for name, text in filled.items():
        if not _HEADER_NAME.fullmatch(name):
            raise InputError(
                'screener.headers has a name that cannot be sent. Write { Name = "value" }, and '
                "leave out Content-Length and Transfer-Encoding."
            )
        if not ((name + text).isascii() and (name + text).isprintable()):
            raise InputError(
                f"The header {name!r} holds a line break or a character outside ASCII. "
                "Check it, and any environment variable that it names."
            )
    return filled


def failed_status(status: int, headers: Mapping[str, str], text: str) -> Reply:
    """Raises ScreenerError where every further call would get the same answer."""
    if status in (401, 407):
        raise ScreenerError(
            f"The screener refused access (HTTP {status}). Check the key and its permissions, "
            f"then run again. The server said: {text}"
        )
    if status == 402:
        raise out_of_credit(status, text)
    if status == 403:  # A firewall may object to one resume. A bad key fails every call.
        return Reply(
            "The screener refused access (HTTP 403). If it refuses every call, check the key and "
            f"its permissions. The server said: {text}",
            "failed",
            unbilled=True,
            forbidden=True,
        )
    if 300 <= status < 400:
        return Reply(
            f"HTTP {status}: a redirect to {hide_in_url(headers.get('location', 'nowhere'))}. "
            "Redirects are not followed, since they could carry keys elsewhere. If that is the "
            "screener, use it as the address.",
            "failed",
            unbilled=True,
        )
    is_passing = status in (408, 409, 425, 429) or (status >= 500 and status not in (501, 505))
    return Reply(
        f"HTTP {status}: {text}",
        "failed",
        retry={"true": True, "false": False}.get(headers.get("x-should-retry", ""), is_passing),
        throttled=status in _THROTTLING,
        retry_after=retry_after(headers),
        unbilled=400 <= status < 499 and status != 408,  # Those two can follow the work.
    )


def out_of_credit(status: int, text: str) -> ScreenerError:
    return ScreenerError(
        f"The account's credit or quota is spent (HTTP {status}). Add to it or wait for it to "
        f"renew, then run again. The server said: {text}"
    )


def failed_connection(error: BaseException) -> Reply:
    """Raises the ScreenerError of a sign-in that was refused on the way."""
    if isinstance(error, ScreenerError):
        raise error from None
    if isinstance(error, FailedCallError):
        return error.reply
    cause = f"{type(error).__name__}: {error}"
    if "Timeout" in type(error).__name__:
        return Reply(f"No reply in time ({cause}). Raise screener.timeout.", "failed", retry=True)
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        remedy = "To trust a private authority, add it to the system's store or set SSL_CERT_FILE."
        return Reply(f"{cause}. {remedy}", "failed", unbilled=True)
    if _WANTS_A_CERTIFICATE.search(cause):
        remedy = "The server wants a certificate that it trusts, in screener.client_certificate."
        return Reply(f"{cause}. {remedy}", "failed", unbilled=True)
    if isinstance(error, httpx2.ProxyError):
        remedy = "Check HTTPS_PROXY and NO_PROXY, and any sign-in that the proxy needs."
        return Reply(f"The proxy refused ({cause}). {remedy}", "failed", retry=True, unbilled=True)
    return Reply(
        f"The connection failed ({cause}). Check the address, and that the server is running.",
        "failed",
        retry=True,
        unbilled=isinstance(error, httpx2.ConnectError),  # Nothing was sent.
    )


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            if 0 <= (seconds := float(headers.get(name, "")) * unit) < math.inf:
                return seconds
        except ValueError:
            continue
    date = parsedate_tz(headers.get("retry-after"))
    return max(0.0, mktime_tz(date) - time.time()) if date and date[0] <= 9999 else None
