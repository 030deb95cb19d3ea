"""Selecting in the open note, as a reader does with the mouse."""

from playwright.sync_api import expect

from tests.preview.support import eventually, open_place
from tests.quotes.support import NOTE

SOIL = (
    NOTE
    + r"""
## Sums

It drains. Roots need **air** and [[Water|water]], at $x^2$ a day. It drains.

$$\begin{aligned} a &= (b+c)^2 \\ &= (b+c)(b+c) \\ &= b^2 + 2bc + c^2 \end{aligned}$$

**Kinetic energy** is the work stored in a moving body.

What is loam? :: A mixture of sand, silt and clay.
"""
)
# The left or the right edge of some text, in the frame.
_EDGE = """(root, [text, nth, isEnd]) => {
  const walker = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT), letters = [];
  while (walker.nextNode())
    for (let at = 0; at < walker.currentNode.length; at++) letters.push([walker.currentNode, at]);
  const all = letters.map(([node, at]) => node.data[at]).join("");
  let found = -1;
  for (let count = 0; count <= nth; count++) found = all.indexOf(text, found + 1);
  const [node, at] = letters[isEnd ? found + text.length - 1 : found], range = root.ownerDocument.createRange();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  if (!isEnd) node.parentElement.scrollIntoView({ block: "center" });
  const box = range.getBoundingClientRect();
  const frame = root.ownerDocument.defaultView.frameElement.getBoundingClientRect();
  return [frame.left + (isEnd ? box.right - 1 : box.left + 1), frame.top + box.top + box.height / 2];
}"""


def note(page):
    return page.frame_locator("#note-text iframe").locator("#qa")


def answer(page):
    return page.frame_locator("#answer iframe").locator("#qa")


def open_note(page, name="Soil"):
    open_place(page, name)
    return typeset(page)


def typeset(page):
    expect(note(page).locator(".block").first).to_be_attached()
    expect(note(page).locator(".formula:not(:has(mjx-container))")).to_have_count(0)
    return page


def point(page, text, nth=0, is_end=False):
    return note(page).evaluate(_EDGE, [text, nth, is_end])


def click(page, text, nth=0):
    page.mouse.click(*point(page, text, nth))


def drag(page, first, last=None):
    page.mouse.move(*point(page, first))
    page.mouse.down()
    page.mouse.move(*point(page, last or first, is_end=True), steps=3)
    page.mouse.up()


def ask(page, question):
    expect(page.locator("#question")).to_be_focused()
    page.keyboard.type(question)
    page.keyboard.press("Enter")


def marked(page, name):
    return "".join(note(page).locator(f".{name}").all_text_contents()).strip()


def expect_quotes(page, vault, expected):
    """Waits until the deck's quote cards are these, each a front with its back."""
    eventually(page, lambda: {card.front: card.back for card in vault.cards(kind="quote")}, expected)
