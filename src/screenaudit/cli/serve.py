"""`screenaudit serve` and `admin`."""

import importlib.util
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.options import FILE, FOLDER, no_pdf
from screenaudit.errors import InputError

if TYPE_CHECKING:
    from screenaudit.service.storage.database import Database

EXTRA = ("argon2", "distributed", "fastapi", "python_multipart", "uvicorn")
DATA = "screenaudit-service"
SHOWN_ONCE = "It is shown only this once. Change it after signing in."

data_option = click.option(
    "--data",
    type=FOLDER,
    default=DATA,
    envvar="SCREENAUDIT_DATA",
    show_default=True,
    show_envvar=True,
    help="The folder for uploads, audits and, by default, the database.",
)
database_option = click.option(
    "--database",
    metavar="URL",
    envvar="SCREENAUDIT_DATABASE",
    show_envvar=True,
    help="postgresql://… in place of SQLite.",
)


@click.command(short_help="Serve audits to a browser and an API.")
@click.option("--host", metavar="H", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", default=8000, show_default=True)
@data_option
@database_option
@click.option("--scheduler", metavar="ADDRESS", help="A Dask cluster, in place of local workers.")
@click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="Local ones. Default: 2.")
@click.option("--key", type=FILE, help="Sign every bundle with this key, from `keygen`.")
@click.option(
    "--upload-mb", type=click.IntRange(1), default=100, show_default=True, help="For one file."
)
@click.option(
    "--storage-mb",
    type=click.IntRange(1),
    default=5000,
    show_default=True,
    help="For all of one organisation's uploads.",
)
@no_pdf
def serve(
    host: str,
    port: int,
    data: Path,
    database: str | None,
    scheduler: str | None,
    workers: int | None,
    key: Path | None,
    upload_mb: int,
    storage_mb: int,
    no_pdf: bool,
) -> None:
    """Run the service. The first start makes an admin, and prints the password.

    Audits that were running when it last stopped go on.
    """
    _require_extra()
    if scheduler and workers:
        raise InputError("--workers counts local workers, and --scheduler uses none. Give one.")

    from screenaudit.service.operating import FIRST_ADMIN
    from screenaudit.service.server import run_server
    from screenaudit.service.settings import MEGABYTE, Settings

    def greet(url: str, password: str | None) -> None:
        click.echo(f"screenaudit is at {url}\nIts API is described at {url}/api/v1/openapi.json")
        if password:
            click.echo(f"Sign in as {FIRST_ADMIN} with the password {password}\n{SHOWN_ONCE}")
        else:
            where = "" if data == Path(DATA) else f" --data {shlex.quote(str(data))}"
            where += " --database URL" if database else ""
            click.echo(
                "Sign in with your email address and password. If nobody can: "
                f"screenaudit admin reset-password{where} EMAIL"
            )

    settings = Settings(
        data=data.resolve(),
        database=database,
        upload_bytes=upload_mb * MEGABYTE,
        storage_bytes=storage_mb * MEGABYTE,
        signing_key=key.resolve() if key else None,
        pdf=not no_pdf,
    )
    run_server(settings, host, port, scheduler=scheduler, workers=workers, on_ready=greet)


@click.group(short_help="Manage the service's organisations and screeners.")
def admin() -> None:
    """What only the service's operator can do. A running server sees each change at once."""
    _require_extra()


@admin.command("add-organisation")
@click.argument("name")
@click.option("--admin", "email", metavar="EMAIL", required=True, help="Its first user.")
@click.option("--regulator", is_flag=True, help="Others can share audits with it.")
@data_option
@database_option
def add_organisation(
    name: str, email: str, regulator: bool, data: Path, database: str | None
) -> None:
    """Add an organisation, and print its admin's password."""
    from screenaudit.service import operating

    with _opened(data, database, create=True) as opened:
        password = operating.add_organisation(opened, name, email, regulator=regulator)
    click.echo(f"{email} signs in with the password {password}\n{SHOWN_ONCE}")


@admin.command("add-screener", short_help="Register a screener, or its next release.")
@click.argument("organisation")
@click.argument("name")
@click.argument("spec", type=FILE)
@click.option("--description", metavar="TEXT", default="", help="Shown to those who audit it.")
@data_option
@database_option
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
@data_option
@database_option
def retire_screener(organisation: str, name: str, data: Path, database: str | None) -> None:
    """Allow no new audits of a screener. Its history stays."""
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        operating.retire_screener(opened, organisation, name)
    click.echo(f"Retired {name}.")


@admin.command("reset-password")
@click.argument("email")
@data_option
@database_option
def reset_password(email: str, data: Path, database: str | None) -> None:
    """Print a new password for a user, and sign them out."""
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        click.echo(f"The password is {operating.reset_password(opened, email)}\n{SHOWN_ONCE}")


@admin.command("list")
@data_option
@database_option
def list_all(data: Path, database: str | None) -> None:
    """Show each organisation, with its users and screeners."""
    from screenaudit.cli.output import printable
    from screenaudit.service import operating

    with _opened(data, database) as opened:
        for line in operating.inventory(opened):
            click.echo(printable(line))


@contextmanager
def _opened(data: Path, database: str | None, *, create: bool = False) -> Iterator["Database"]:
    from screenaudit.service.operating import open_database
    from screenaudit.service.settings import Settings

    if not (create or data.is_dir()):
        raise InputError(f"There is no service in {data}. Give the --data that `serve` was given.")
    with open_database(Settings(data=data.resolve(), database=database)) as opened:
        yield opened


def _require_extra() -> None:
    if not all(map(importlib.util.find_spec, EXTRA)):
        raise InputError('The service needs an extra. In a clone, run: pip install ".[service]"')
