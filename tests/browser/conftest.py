import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitors import PATIENCE_MS, PHONE, PLAIN_HOST, SIDEWAYS, Visitor

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


# Automatic, so that it comes first and a skip starts no server.
@pytest.fixture(scope="session", autouse=True)
def chromium():
    named = os.environ.get("NINELIVES_CHROMIUM")
    program = next(filter(None, map(shutil.which, [named] if named else PROGRAMS)), None)
    if named and not program:
        pytest.fail(f"NINELIVES_CHROMIUM is {named!r}, which is not a program", pytrace=False)
    if not program:
        missing = "the browser tests need Chromium: put it on PATH, or name it in NINELIVES_CHROMIUM"
        if os.environ.get("CI"):
            pytest.fail(missing, pytrace=False)
        pytest.skip(missing)
    return program


# Playwright runs an event loop in this thread, so it must not outlast these tests.
@pytest.fixture(scope="package")
def browser(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(params=[PHONE, SIDEWAYS], ids=["upright", "sideways"])
def size(request):
    """A phone, each way up."""
    return request.param


@pytest.fixture
def visit(browser, service):
    """Opens a route in a browser profile of its own. Anything amiss in any of them fails the test."""
    visitors = []

    def open_route(route="", player=None, url=service.url, **options):
        visitors.append(Visitor(browser, url, player, **options))
        return visitors[-1] if route is None else visitors[-1].go(route)

    yield open_route
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def own(new_service, visit):
    """A service whose lists hold nothing from other tests. Its pages close before it does."""
    service, visitors = new_service(), []

    def open_route(*arguments, **options):
        visitors.append(visit(*arguments, url=service.url, **options))
        return visitors[-1]

    service.visit = open_route
    yield service
    for visitor in visitors:
        visitor.page.close()
