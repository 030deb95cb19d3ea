"""What the ledger knows a card by, and the guid that a new card gets."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Container

from drillbook.history.ledger.model import Entry
from drillbook.history.migrations import worded_front
from drillbook.model.card import Card
from drillbook.model.card_content import BLANK_MARKS, Cloze, Quote
from drillbook.model.schema import BUILT_IN, KEPT_OF_A_LONG_TEXT, ClozeDeletion

CardText = tuple[str, str, str]  # its kind, front and back, as the ledger has them
Address = tuple[int, tuple[str, ...]]


def identity_text(markdown: str) -> str:
    """On one line, and with a digest in place of the middle of a long text."""
    is_one_line = markdown.isprintable() and "  " not in markdown
    text = markdown.strip() if is_one_line else " ".join(markdown.split())
    if not is_abridged(text):
        return text
    start, end = parts_of(text)
    return f"{start} …{hashlib.sha256(text.encode()).hexdigest()[:8]}… {end}"


def parts_of(text: str) -> tuple[str, ...]:
    """Of an identity text: itself, or its two ends."""
    return (text[:KEPT_OF_A_LONG_TEXT], text[-KEPT_OF_A_LONG_TEXT:]) if is_abridged(text) else (text,)


def is_abridged(text: str) -> bool:
    """Whether a text is so long that the ledger keeps only its ends."""
    return len(text) > 2 * KEPT_OF_A_LONG_TEXT


def describe(card: Card) -> Entry:
    """The card as an entry that has no guid yet. Its clozes are numbered in reading order."""
    content, location = card.content, card.location
    front, back = card.identity or (content.question, content.back)
    deletions: tuple[ClozeDeletion, ...] = ()
    ordinals: tuple[int, ...] = (0, 1) if card.is_two_way else (0,)
    if isinstance(content, Cloze):
        front = location.whole_text or BLANK_MARKS.sub("", content.marked)
        deletions = tuple(
            ClozeDeletion(number, identity_text(sibling.answer), sibling.before, sibling.after)
            for number, sibling in enumerate(content.siblings, 1)
        )
        ordinals = tuple(range(len(deletions)))
    front, back = identity_text(front), identity_text(back)
    text = (content.kind, location.source, location.heading, front, back, location.block_id)
    return Entry("", *text, ordinals=ordinals, siblings=deletions, anchor=location.anchor)


def text_of(entry: Entry) -> CardText:
    """By this a card is asked for among those of its note."""
    return entry.kind, entry.front, entry.back


def address_of(card: Card) -> Address:
    """The same for a card in every reading of one text of its note, and another for each other card."""
    return card.line, describe(card).text


def front_in_format_1(card: Card, described: Entry) -> str:
    """The front with our prompts in it, from which a guid is derived."""
    return identity_text(worded_front(card)) if card.prompts else described.front


class Guids:
    """Derives guids from what a card is, so that a lost ledger duplicates no untouched card."""

    def __init__(self, root: str, taken: Container[str], is_anothers: Callable[[str, Entry], bool]) -> None:
        self.root, self.taken, self.is_anothers = root, taken, is_anothers
        self.attempts: dict[str, int] = defaultdict(int)

    def derive(self, card: Card, described: Entry, has_twin: bool) -> str:
        """`has_twin`: its note asks the same question twice."""
        if isinstance(card.content, Quote):
            return card.content.id
        if described.key.startswith(BUILT_IN):
            parts = [described.key]
        else:
            parts = [described.source, described.kind, front_in_format_1(card, described)]
        if has_twin:
            parts.append(described.back)
        seed = "\x1f".join([self.root, *parts])
        while True:
            digest = hashlib.sha256(f"{seed}\x1f{self.attempts[seed]}".encode()).digest()
            self.attempts[seed] += 1
            # Lower case and digits only, since Anki's search ignores case and gives meaning to punctuation.
            if (guid := digest[:8].hex()) not in self.taken and not self.is_anothers(guid, described):
                return guid
