"""`screenaudit admin`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.options import FILE
from screenaudit.cli.serve import SHOWN_ONCE, place, require_extra
from screenaudit.errors import InputError

if TYPE_CHECKING:
    from screenaudit.service.storage.database import Database


@click.group(short_help="Manage the service's organizations and screeners.")
def admin() -> None:
    """What only the service's operator can do. A running server sees each change at once."""
    require_extra()


@admin.command("add-organisation")
@click.argument("name")
@click.option("--admin", "email", metavar="EMAIL", required=True, help="Its first user.")
@click.option("--regulator", is_flag=True, help="Others can share audits with it.")
@place
def add_organisation(
    name: str, email: str, regulator: bool, data: Path, database: str | None
) -> None:
    """Add an organization, and print its admin's password."""
    from screenaudit.service import operating

    with _opened(data, database, create=True) as opened:
        password = operating.add_organisation(opened, name, email, regulator=regulator)
    click.echo(f"{email} signs in with the password {password}\n{SHOWN_ONCE}")


@admin.command("add-screener", short_help="Register a screener, or its next release.")
@click.argument("organisation")
@click.argument("name")
@click.argument("spec", type=FILE)
@click.option("--description", metavar="TEXT", default="", help="Shown to those who audit it.")
@place
def add_screener(
    organisation: str, name: str, spec: Path, description: str, data: Path, database: str | None
) -> None:
    """Let ORGANISATION audit the screener in SPEC, which is read again for each audit."""
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        screener_id = operating.add_screener(opened, organisation, name, spec, description)
    click.echo(f"Registered {name}. Its ID is {screener_id}")


@admin.command("retire-screener")
@click.argument("organisation")
@click.argument("name")
@place
def retire_screener(organisation: str, name: str, data: Path, database: str | None) -> None:
    """Allow no new audits of a screener. Its history stays."""
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        operating.retire_screener(opened, organisation, name)
    click.echo(f"Retired {name}.")


@admin.command("set-spending-limit")
@click.argument("organisation")
@click.argument("dollars", type=float, required=False)
@place
def set_spending_limit(
    organisation: str, dollars: float | None, data: Path, database: str | None
) -> None:
    """Limit what ORGANISATION's calls may cost in a month. Without DOLLARS, lift the limit."""
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        operating.set_spending_limit(opened, organisation, dollars)
    click.echo("It has no limit." if dollars is None else f"The limit is ${dollars:,.2f} a month.")


@admin.command("reset-password")
@click.argument("email")
@place
def reset_password(email: str, data: Path, database: str | None) -> None:
    """Print a new password for a user, and sign them out."""
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        click.echo(f"The password is {operating.reset_password(opened, email)}\n{SHOWN_ONCE}")


@admin.command("list")
@place
def list_all(data: Path, database: str | None) -> None:
    """Show each organization, with its users and screeners."""
    from screenaudit.cli.output import say
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        say(*operating.inventory(opened))


@contextmanager
def _opened(data: Path, database: str | None, *, create: bool = False) -> Iterator["Database"]:
    from screenaudit.service.operating import open_database
    from screenaudit.service.settings import Settings

    if not (create or data.is_dir()):
        raise InputError(f"There is no service in {data}. Give the --data that `serve` was given.")
    with open_database(Settings(data=data.resolve(), database=database)) as opened:
        yield opened
