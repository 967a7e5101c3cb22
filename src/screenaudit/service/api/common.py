"""What the routes share."""

from typing import Annotated, Any

from fastapi import Depends, Header, Query, Response
from fastapi.responses import FileResponse

from screenaudit.service.actions.jobs import MEDIA_TYPES
from screenaudit.service.inputs import FIRST_PAGE, MOST_ITEMS, MOST_OFFSET, Paging
from screenaudit.service.views import Download, Problem

PREFIX = "/api/v1"
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Refused. The message gives the cause."}
}
FILE: dict[str, Any] = {
    "response_class": FileResponse,
    "responses": {200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
}


async def _paging(
    limit: Annotated[int, Query(ge=1, le=MOST_ITEMS)] = FIRST_PAGE.limit,
    offset: Annotated[int, Query(ge=0, le=MOST_OFFSET)] = 0,
) -> Paging:
    return Paging(limit=limit, offset=offset)


Paged = Annotated[Paging, Depends(_paging)]
Words = Annotated[
    str,
    Query(max_length=200, pattern=r"^[^\x00]*$", description="Each must be in what is listed."),
]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description="Any text of yours. Sent again with the same body, it starts nothing new.",
    ),
]


def attachment(file: Download) -> Response:
    return file_response(file, {"content-disposition": f'attachment; filename="{file.name}"'})


def file_response(file: Download, headers: dict[str, str]) -> Response:
    if file.content is None:
        return FileResponse(file.path, media_type=file.media_type, headers=headers)
    return Response(file.content, media_type=file.media_type, headers=headers)
