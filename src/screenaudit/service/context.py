"""The running service, and who is asking it."""

from dataclasses import dataclass, field
from typing import get_args

from screenaudit.service.inputs import Role
from screenaudit.service.settings import Settings
from screenaudit.service.storage.database import Database
from screenaudit.service.views import Organisation
from screenaudit.service.work.workers import Workers

ROLES: tuple[Role, ...] = get_args(Role)  # The lowest first.


@dataclass(frozen=True, slots=True)
class Service:
    settings: Settings
    database: Database
    workers: Workers


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    service: Service = field(repr=False)
    user_id: str
    email: str
    role: Role
    organisation: Organisation
    token_id: str
    is_session: bool  # Whether they gave their password, and not an API token.
    address: str | None

    def can(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)
