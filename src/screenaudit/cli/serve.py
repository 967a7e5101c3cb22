"""`screenaudit serve`."""

import importlib.util
import shlex
from pathlib import Path

import click

from screenaudit.cli.options import FILE, FOLDER, no_pdf, taking
from screenaudit.errors import InputError

EXTRA = ("argon2", "distributed", "fastapi", "python_multipart", "uvicorn")
DATA = "screenaudit-service"
SHOWN_ONCE = "It is shown only this once. Change it after signing in."

_data = click.option(
    "--data",
    type=FOLDER,
    default=DATA,
    envvar="SCREENAUDIT_DATA",
    show_default=True,
    show_envvar=True,
    help="The folder for uploads, audits and, by default, the database.",
)
_database = click.option(
    "--database",
    metavar="URL",
    envvar="SCREENAUDIT_DATABASE",
    show_envvar=True,
    help="postgresql://… in place of SQLite.",
)
place = taking(_data, _database)


@click.command(short_help="Serve audits to a browser and an API.")
@click.option("--host", metavar="H", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", default=8000, show_default=True)
@place
@click.option("--scheduler", metavar="ADDRESS", help="A Dask cluster, in place of local workers.")
@click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="Local ones. Default: 2.")
@click.option("--key", type=FILE, help="One key, from `keygen`, in place of each organization's.")
@click.option(
    "--upload-mb", type=click.IntRange(1), default=100, show_default=True, help="For one file."
)
@click.option(
    "--storage-mb",
    type=click.IntRange(1),
    default=5000,
    show_default=True,
    help="For all of one organization's uploads.",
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
    require_extra()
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


def require_extra() -> None:
    if not all(map(importlib.util.find_spec, EXTRA)):
        raise InputError('The service needs an extra. In a clone, run: pip install ".[service]"')
