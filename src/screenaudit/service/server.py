"""Running the service until it is told to stop."""

import ipaddress
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import uvicorn
from filelock import FileLock, Timeout

from screenaudit.audit.cluster.client import open_cluster
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.keys import read_private_key
from screenaudit.service.app import create_app, open_service
from screenaudit.service.context import Service
from screenaudit.service.operating import open_database, set_up
from screenaudit.service.settings import DATA, HOST, PORT, Settings
from screenaudit.service.work.helpers import ignore_interrupts

LOCAL_WORKERS = 2
GRACE = 10  # Seconds for requests in progress to finish.


class _Server(uvicorn.Server):
    def __init__(self, service: Service) -> None:
        app = create_app(service)
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", server_header=False, timeout_graceful_shutdown=GRACE
            )
        )
        self._service = service

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._service.workers.lost


def run_server(
    settings: Settings,
    host: str,
    port: int,
    *,
    scheduler: str | None,
    workers: int | None,
    on_ready: Callable[[str, str | None], None],
) -> None:
    """`on_ready` is told the address and, on the first start, the admin's password."""
    from screenaudit.report.documents.pdf import require_pdf_support

    if settings.signing_key:
        read_private_key(settings.signing_key)
    if settings.pdf and not scheduler:
        require_pdf_support(instead="for HTML reports alone")
    # uvicorn raises the signal again once it has stopped, and the workers must still be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        stack.enter_context(_alone(settings))
        with open_database(settings):
            pass  # Its faults show before any worker is started.
        client = stack.enter_context(open_cluster(scheduler, workers=workers or LOCAL_WORKERS))
        if not scheduler:
            client.register_worker_callbacks(setup=ignore_interrupts)
        service = stack.enter_context(open_service(settings, client))
        server = _Server(service)
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            logging.getLogger(__name__).warning(
                "Warning: this is plain HTTP. Let other machines reach it only through a TLS proxy."
            )
        shown = f"[{host}]" if ":" in host else host
        on_ready(f"http://{shown}:{port}", set_up(service.database, settings))
        server.run([listener])
        if service.workers.lost:
            raise ScreenauditError(
                "The Dask scheduler was lost. Start it and the server again, and audits will go on."
            )


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Give another {HOST} or {PORT}."
        ) from None


@contextmanager
def _alone(settings: Settings) -> Iterator[None]:
    """Two servers would each start the other's audits."""
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(settings.data / "server.lock").acquire(timeout=1)
    except Timeout:
        raise InputError(
            f"Another server is using {settings.data}. Stop it, or give another {DATA}."
        ) from None
    with held:
        yield
