import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.jaguars import jaguars
from tests.support.server import served

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright keeps an event loop running in this thread."""
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("the browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a page on a server. A script error, a breach of the policy or a request to another host fails the test."""
    faults, contexts = [], []

    def open_page(address, **options):
        contexts.append(browser.new_context(base_url=address, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def address(tmp_path):
    with served(jaguars(tmp_path).collection) as client:
        yield str(client.base_url)
