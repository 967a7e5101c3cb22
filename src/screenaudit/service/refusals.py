"""Why the service will not do something. Each message gives the cause and the remedy."""

from screenaudit.errors import InputError


class Refusal(InputError):  # noqa: N818
    status = 422
    code = "invalid"

    def __init__(self, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NotSignedIn(Refusal):
    status, code = 401, "not_signed_in"


class Forbidden(Refusal):
    status, code = 403, "forbidden"


class NotFound(Refusal):
    """Also for what belongs to another organisation, whose existence is its own business."""

    status, code = 404, "not_found"


class Conflict(Refusal):
    status, code = 409, "conflict"


class TooLarge(Refusal):
    status, code = 413, "too_large"


class TooMany(Refusal):
    status, code = 429, "too_many"
