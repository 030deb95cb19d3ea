import threading

import pytest
from playwright.sync_api import expect

from tests.asking.stand_in import NOTE, QUESTIONS, Model, Server, in_deck, text_of
from tests.preview.support import button, open_place
from tests.support.commands import running

KEY = "sk-a-secret-of-the-environment"


@pytest.fixture
def server(monkeypatch):
    for name in ("DRILLBOOK_URL", "DRILLBOOK_MODEL", "DRILLBOOK_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with Server() as server:
        yield server


@pytest.fixture
def notes(vault, server):
    vault.write("Learning/Optimisers.md", NOTE)
    vault.write("Home/Garden.md", "# Garden\n\nTomatoes need a long and warm summer to ripen.\n")
    return vault


def test_only_a_click_on_the_announcement_sends_and_the_key_stays_with_its_server(
    notes, server, monkeypatch, open_page
):
    monkeypatch.setenv("MY_KEY", KEY)
    server.answer = Model(doubts={"avoids huge": "It avoids tiny ones."})
    flags = "--url", server.url, "--model", "m", "--key-from", "MY_KEY"
    with running("preview", notes.root, "--no-open", *flags) as preview, Server() as other:
        page, replies = open_page(preview.stdout.readline().strip(), requests_may_fail=True), []
        page.on("response", lambda reply: reply.url.endswith("/api/asking") and replies.append(reply))
        open_place(page, "Learning")
        page.click("#ask")
        lines = page.locator("#ask-lines")
        expect(lines).to_contain_text(f"They go to {server.url}, for the model m, with the key from MY_KEY.")
        expect(lines).to_contain_text("2 sections of 1 note")
        notes.edit("Learning/Optimisers.md", "early steps.", "early steps. It lasts a few epochs.")
        page.click("#ask-send")
        expect(lines).to_contain_text("Nothing was sent, because the notes have changed.")
        assert server.bodies == []
        page.click("#ask-send")
        expect(lines).to_contain_text("The model wrote 3 questions")
        assert set(in_deck(notes)) == set(list(QUESTIONS)[:2])
        assert not any("Tomatoes" in text_of(body) for body in server.bodies)
        assert {headers["authorization"] for headers in server.headers} == {f"Bearer {KEY}"}

        page.fill("#ask-url", other.url)
        page.select_option("#ask-scope", "")
        expect(lines).to_contain_text(f"They go to {other.url}, for the model m, with no key.")
        page.click("#ask-send")
        expect(lines).to_contain_text("The model wrote 0 questions")
        assert other.headers and KEY not in str(other.headers)
        assert not any(KEY in reply.text() for reply in replies)

        page.click("#ask-close")
        expect(page.locator("article[data-kind=quote]")).to_have_count(3)
        button(page, "The line is right").click()
        expect(page.get_by_text("It avoids tiny ones.")).to_have_count(0)


def test_with_no_address_it_says_how_to_set_one_and_a_run_can_be_stopped(page, notes, server):
    released, model = threading.Event(), Model()
    server.answer = lambda body: released.wait(60) and model(body)
    open_place(page, "Learning", "Optimisers")
    page.click("#ask")
    expect(page.locator("#ask-lines")).to_contain_text("No address is chosen. Set DRILLBOOK_URL")
    expect(page.locator("#ask-send")).to_be_hidden()
    page.fill("#ask-url", server.url)
    page.fill("#ask-model", "m")
    page.keyboard.press("Enter")
    page.click("#ask-send")
    expect(page.locator("#ask-task")).to_have_text("Asking: 0 of 2 requests")
    page.click("#ask-stop")
    expect(page.locator("#ask-task")).to_contain_text("Stopping")
    released.set()
    expect(page.locator("#ask-lines")).to_contain_text("Stopped. Still open: 1 request.")
    assert len(server.bodies) == 1 and in_deck(notes) == {}
