import pytest
from playwright.sync_api import expect

from tests.preview.support import write_machines
from tests.support.commands import running

expect.set_options(timeout=30_000)


@pytest.fixture
def notes(vault):
    return write_machines(vault)


@pytest.fixture
def address(notes):
    with running("preview", notes.root, "--no-open") as preview:
        yield preview.stdout.readline().strip()


@pytest.fixture
def open_page(chromium):
    """Call it with an address. No script may fail, and nothing may be fetched from another address."""
    context, troubles = chromium.new_context(viewport={"width": 1280, "height": 900}), []

    def open_at(address, requests_may_fail=False):
        def on_console(message):
            is_expected = requests_may_fail and "Failed to load resource" in message.text
            has_outlived_its_server = "ERR_CONNECTION_REFUSED" in message.text  # at the end of a test
            if message.type == "error" and not (is_expected or has_outlived_its_server):
                troubles.append(message.text)

        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", on_console)
        page.on("request", lambda request: request.url.startswith(address) or troubles.append(request.url))
        page.goto(address)
        expect(page).not_to_have_title("Drillbook")
        return page

    yield open_at
    context.close()
    assert troubles == []


@pytest.fixture
def page(address, open_page):
    return open_page(address)
