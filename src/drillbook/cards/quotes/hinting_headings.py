"""A model's question names its own subject, so its card can do without a heading that hints at the answer."""

from collections.abc import Container

from msgspec.structs import replace

from drillbook.cards.page import Page
from drillbook.model.card_content import Quote

_ROOT = 5  # letters, by which "Uniqueness" is known in "unique"


def drop_hinting_headings(page: Page, guids: Container[str]) -> None:
    """From those quote cards of the page. The note's name counts as a heading."""

    def roots(text: str) -> set[str]:
        return {word[:_ROOT] for word in page.language.telling_words(text)}

    for place, placed in enumerate(page.cards):
        card = placed.card
        if isinstance(card.content, Quote) and card.content.id in guids:
            asked, answered, context = roots(card.question), roots(card.back), card.location.context
            told = ((heading, roots(heading) - asked) for heading in context)
            kept = (heading for heading, new in told if not new or 2 * len(new & answered) < len(new))
            location = replace(card.location, context=tuple(kept))
            page.cards[place] = placed._replace(card=replace(card, location=location))
