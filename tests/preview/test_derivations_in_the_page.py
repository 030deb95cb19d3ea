from playwright.sync_api import expect

from tests.support.commands import running
from tests.support.derivations import STEPS


def test_a_derivation_is_uncovered_by_click_and_key_and_flipped(vault, open_page):
    vault.write("drillbook.toml", 'kinds = ["derivation"]')
    vault.write("Note.md", STEPS)
    with running("preview", vault.root, "--no-open", "--drills", "none") as preview:
        page = open_page(preview.stdout.readline().strip())
        card = page.frame_locator("article[data-kind=derivation] iframe")
        expect(card.get_by_text("Expand the squares")).to_be_hidden()
        card.get_by_role("button", name="Hint").click()
        expect(card.get_by_text("Expand the squares")).to_be_visible()
        page.keyboard.press("n")
        expect(card.get_by_text("It sorts the powers.")).to_be_visible()
        expect(card.get_by_text("Set it to zero")).to_be_hidden()
        page.keyboard.press("f")
        expect(card.get_by_text("Set it to zero")).to_be_visible()


def test_the_key_n_on_a_marked_tile_uncovers_one_line(vault, open_page):
    vault.write("drillbook.toml", 'kinds = ["derivation"]')
    vault.write("Note.md", STEPS)
    with running("preview", vault.root, "--no-open", "--drills", "none") as preview:
        page = open_page(preview.stdout.readline().strip())
        card = page.frame_locator("article[data-kind=derivation] iframe")
        expect(card.get_by_role("button", name="Hint")).to_be_visible()
        page.keyboard.press("j")
        page.keyboard.press("n")
        expect(card.get_by_text("Expand the squares")).to_be_visible()
        expect(card.get_by_text("It sorts the powers.")).to_be_hidden()
