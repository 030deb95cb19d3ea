"""Gives each card its deck and its tags."""

from bisect import bisect_right
from collections.abc import Mapping

from msgspec.structs import replace

from drillbook.cards.deck_names import anki_tag, deck_path
from drillbook.cards.page import CardInRows, Page, has_tag
from drillbook.model import limits
from drillbook.model.card import Placement
from drillbook.model.schema import kind_tag


class Placer:
    """Reads what a note says of decks and tags."""

    def __init__(self, page: Page) -> None:
        self.page = page
        cards_deck = page.note.frontmatter.properties.get("cards-deck")
        self.named = deck_path(
            page.settings.deck or (cards_deck if isinstance(cards_deck, str) else "") or page.target_deck
        )
        self.folder = deck_path(page.note.source.rpartition("/")[0])

    def place(self) -> list[CardInRows]:
        """The page's cards in reading order."""
        page = self.page
        own_rows = page.written_rows
        on_cards: dict[int, list[str]] = {}
        for row, tag in page.tags_by_row:
            on_cards.setdefault(row, []).append(tag)
        note_tags = [*page.note.frontmatter.tags, *page.file_tags]
        loose_rows = [row for row in on_cards if row not in own_rows]
        shared_tags = self._anki_tags([*note_tags, *(tag for row in loose_rows for tag in on_cards[row])])
        # So many tags are about parts of the note. On every card they would fill memory, and find nothing.
        by_part = len(shared_tags) > limits.TAGS_OF_A_NOTE
        shared_tags = self._anki_tags(note_tags[: limits.TAGS_OF_A_NOTE]) if by_part else shared_tags
        # A tag on a card's own line of text is that card's alone; one on a line of its own holds from there on.
        deck_tags = [(row, tag) for row, tag in page.tags_by_row if self._is_deck(tag)]
        running = [
            (row, tag) for row, tag in deck_tags if row not in own_rows or not page.plain(page.document.lines[row])
        ]
        running_rows = [row for row, _ in running]
        first = next(filter(self._is_deck, [*page.note.frontmatter.tags, *(t for _, t in running + deck_tags)]), "")
        placed = []
        settled: dict[tuple[str, ...], tuple[tuple[str, ...], tuple[str, ...]]] = {}
        for start, end, card in sorted(page.cards, key=lambda entry: entry[0]):
            own = [tag for row in range(start, end) for tag in on_cards.get(row, ())] if on_cards else []
            if by_part and (above := bisect_right(loose_rows, start)):
                own += [
                    tag for tag in on_cards[loose_rows[above - 1]][: limits.TAGS_OF_A_NOTE] if not self._is_deck(tag)
                ]
            earlier = bisect_right(running_rows, start)
            nearest = running[bisect_right(running_rows, running_rows[earlier - 1] - 1)][1] if earlier else first
            if (key := (card.kind, nearest, *own, "", *card.tags)) not in settled:
                tags = {*shared_tags, *self._anki_tags([*own, *card.tags]), kind_tag(card.kind)}
                settled[key] = self.deck(next(filter(self._is_deck, own), nearest)), tuple(sorted(tags))
            placement = Placement(card.tier, card.doubt, *settled[key])
            placed.append(CardInRows(start, end, replace(card, placement=placement)))
        self.note_deck = self.deck(first)
        return placed

    def deck(self, tag: str) -> tuple[str, ...]:
        """The deck, below the root deck, of a card that stands under this tag."""
        by_tag = () if self.page.syntax.folders_are_decks else deck_path(tag)
        by_tag = by_tag[1:] if by_tag and by_tag[0].lower() == "flashcards" else by_tag
        return self.named or _renamed(by_tag or self.folder, self.page.settings.decks)

    def _is_deck(self, tag: str) -> bool:
        return has_tag([tag], self.page.syntax.tags)

    def _anki_tags(self, tags: list[str]) -> set[str]:
        kept = (tag for tag in tags if not self._is_deck(tag) and tag.lower() not in self.page.card_tags.all)
        return set(map(anki_tag, kept)) - {""}


def _renamed(deck: tuple[str, ...], names: Mapping[str, str]) -> tuple[str, ...]:
    for length in range(len(deck) if names else 0, 0, -1):
        for separator in ("/", "::"):
            if (name := names.get(separator.join(deck[:length]).lower())) is not None:
                return deck_path(name) + deck[length:]
    return deck
