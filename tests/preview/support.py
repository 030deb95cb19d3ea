"""A small vault to choose in, and the ways that tests look at the page."""

from playwright.sync_api import expect

from tests.support.once import warm_cache

GEARS = """**Lubricant** is an oil or grease between the sliding teeth

**Pinion** is the smaller wheel of a meshing pair

What is the hat matrix? :: That which gives the fit.

Qu'est-ce que l'élasticité? :: What that spring has.

> [!todo] Buy oil
> Soon.
"""
DRILL = "```drill\npick a = 2..40\nanswer b = 2a\ncheck b - a = a\nQ: Double $<<a>>$.\n```\n"
# Whether each frame on the screen, down to this element's own, has its content and its height.
IS_SETTLED = """(last) => [...document.querySelectorAll("article > .framed")]
  .filter((box) => last.contains(box) || last.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_PRECEDING)
  .filter((box) => box.getBoundingClientRect().top < innerHeight && box.getBoundingClientRect().bottom > 0)
  .map((box) => box.firstChild)
  .every((frame) => frame?.contentDocument?.getElementById("qa")?.firstChild
    && frame.style.height === frame.contentDocument.body.offsetHeight + "px")"""


def settle(within):
    """Frames grow as they load, and Playwright does not notice a click that lands in one which has just grown."""
    eventually(within.page, lambda: within.evaluate(IS_SETTLED), True)


def write_machines(vault):
    """Lubricant, Pinion and Idler are suggested."""
    vault.write("Machines/Gears.md", GEARS)
    vault.write("Machines/Belts.md", "**Idler** is a free pulley keeping the belt tight\n")
    vault.write("Sums/Wrong.md", "$$3 \\cdot 3 = 10$$")
    vault.write("Sums/Practice.md", f"{DRILL}\n```drill\nuse rank\n```")
    warm_cache(vault.root)
    return vault


def card(tile):
    return tile.frame_locator("iframe").first.locator("#qa")


def only_tile(page, words):
    page.fill("#search", words)
    expect(page.locator("article")).to_have_count(1)
    expect(page.locator("article")).to_have_attribute("data-side", "front")
    return page.locator("article")


def in_state(page, state):
    return page.locator(f"article[data-state={state}]")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def open_place(page, *names):
    """Clicks through folders to a note."""
    for name in names:
        page.locator("nav").get_by_role("button", name=name).click()


def _notes(plan):
    return (*plan.outcome.issued, *plan.outcome.left_out)


def id_of(vault, words):
    (guid,) = (note.entry.guid for note in _notes(vault.plan(drills=None)) if words in note.card.front)
    return guid


def tile_of(page, vault, words):
    tile = page.locator(f"article[data-id='{id_of(vault, words)}']")
    if tile.count():
        settle(tile)
    return tile


def eventually(page, read, expected):
    """The page changes before the ledger does."""
    for _ in range(300):
        if read() == expected:
            break
        page.wait_for_timeout(100)
    assert read() == expected


def kept(page, vault, suggested):
    """Waits until so many cards are suggested, and returns the fronts of the terms in the deck."""
    eventually(page, lambda: len(vault.plan().suggested), suggested)
    return [note.card.front for note in vault.plan().outcome.issued if note.entry.kind == "term"]


def expect_choices(page, vault, expected, **options):
    """Waits until the ledger holds these verdicts and no others. Each is given by a word of its card's front."""

    def choices():
        plan = vault.plan(drills=None, **options)
        chosen = ((note.card.front, plan.verdict_on(note)) for note in _notes(plan))
        return {next((w for w in expected if w in front), front): v for front, v in chosen if v != "undecided"}

    eventually(page, choices, expected)


def expect_no_choice(page):
    expect(page.locator("#undo")).to_be_disabled()
    expect(in_state(page, "rejected")).to_have_count(0)
