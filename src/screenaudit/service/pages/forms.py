"""What a browser sent, and what is wrong with it. A form is read only once its token is checked."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from screenaudit.service.actions.access import require
from screenaudit.service.actions.accounts import identify
from screenaudit.service.inputs import FIRST_PAGE, Paging
from screenaudit.service.pages import csrf
from screenaudit.service.refusals import Forbidden, NotFound, NotSignedIn, Refusal
from screenaudit.service.signing_in import COOKIE, PageActor
from screenaudit.service.wording import field_problems

MOST_FIELDS = 5000  # An export's form has one for each column and each label.
WHOLE_FORM = "request"
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


class Form:
    def __init__(self, sent: FormData | None = None) -> None:
        self.values: dict[str, list[str]] = {}
        self.problems: dict[str, str] = {}  # By the name of the field.
        self.status = 200
        self._files: dict[str, UploadFile] = {}
        for name, value in sent.multi_items() if sent else ():
            if isinstance(value, UploadFile):
                self._files[name] = value
            else:
                self.values.setdefault(name, []).append(value.replace("\r\n", "\n"))

    def raw(self, name: str) -> str:
        return self.values.get(name, [""])[0]

    def text(self, name: str) -> str:
        return self.raw(name).strip()

    def all(self, name: str) -> list[str]:
        return [text for value in self.values.get(name, ()) if (text := value.strip())]

    def lines(self, name: str) -> list[str]:
        return [text for line in self.raw(name).splitlines() if (text := line.strip())]

    def given(self, *names: str) -> dict[str, str]:
        """Those of the fields that were filled in."""
        return {name: text for name in names if (text := self.text(name))}

    def any_file(self, name: str) -> UploadFile | None:
        """A browser sends a field in which no file was chosen too."""
        file = self._files.get(name)
        return file if file and file.filename else None

    def file(self, name: str) -> UploadFile:
        if not (file := self.any_file(name)):
            raise Refusal("Choose a file first.")
        return file

    def fill(self, values: Mapping[str, str]) -> None:
        self.values |= {name: [value] for name, value in values.items()}

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Keep what the user can correct, so that the form is shown again with it."""
        try:
            yield
        except (NotSignedIn, Forbidden, NotFound):
            raise
        except Refusal as refusal:
            self.refuse(refusal)
        except ValidationError as error:
            self.status = Refusal.status
            for key, problem in field_problems(error.errors()).items():
                name = next((step for step in key.split(".") if step in self.values), WHOLE_FORM)
                self.problems.setdefault(name, problem.rstrip(".") + ".")

    def refuse(self, refusal: Refusal) -> None:
        self.status, self.problems[WHOLE_FORM] = refusal.status, refusal.message


def paging(page: int, size: int = FIRST_PAGE.limit) -> Paging:
    return Paging(limit=size, offset=(page - 1) * size)


@asynccontextmanager
async def _read(request: Request, cookie: str) -> AsyncIterator[Form]:
    async with request.form(max_files=2, max_fields=MOST_FIELDS) as sent:
        form = Form(sent)
        csrf.check(request, cookie, form.raw(csrf.FIELD))
        yield form


async def _from_user(request: Request, actor: PageActor) -> AsyncIterator[Form]:
    async with _read(request, COOKIE) as form:
        # The sender chooses how long a form takes to arrive, and may have lost the right meanwhile.
        now = await run_in_threadpool(identify, actor.service, request.cookies[COOKIE], None)
        require(now, actor.role)
        yield form


async def _from_visitor(request: Request) -> AsyncIterator[Form]:
    async with _read(request, csrf.VISITOR_COOKIE) as form:
        yield form


Posted = Annotated[Form, Depends(_from_user)]
PostedByVisitor = Annotated[Form, Depends(_from_visitor)]
