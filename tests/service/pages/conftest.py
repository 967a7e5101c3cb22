import os
import shutil
import socket
import threading

import pytest
import uvicorn

from tests.service.pages.browsing import Visit
from tests.service.sites import until

# No name resolves, so the browser can reach nothing but the server under test.
QUIET = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--disable-gpu",
]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        absent = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        absent("needs Chromium on PATH (on Debian: apt-get install chromium)")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield (launched := playwright.chromium.launch(executable_path=program, args=QUIET))
        launched.close()


@pytest.fixture(scope="module")
def served(browser, make_site):
    """A site that makes PDFs, at `served.url`."""
    with make_site(pdf=True) as site, socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(site.app, log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        until(lambda: server.started)
        site.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        yield site
        server.should_exit = True
        thread.join()


@pytest.fixture
def visit(browser, served):
    """`visit(email)` is a browser of one's own, signed in."""
    visits = []

    def start(email, **options):
        visits.append(Visit(browser.new_context(base_url=served.url, **options), served.url))
        return visits[-1].sign_in(email)

    yield start
    for each in visits:
        each.page.context.close()
    assert [fault for each in visits for fault in each.faults] == []
