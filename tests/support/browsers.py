"""Fixtures: Chromium, and a server for it to visit."""

import shutil
import threading

import pytest
from werkzeug.serving import make_server

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def site(app):
    """The address of the test's `app`, served from a thread."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
    server.server_close()


@pytest.fixture
def new_page(chromium):
    """Opens a page in a browser of its own. A script error or a policy violation fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda log: "Security Policy" in log.text and faults.append(log.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
