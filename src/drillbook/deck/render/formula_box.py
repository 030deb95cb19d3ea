"""Puts the key of a card's box into its front, where `templates/cards/formula_box.js` finds it."""

import json
from collections.abc import Mapping

from drillbook.model.rendered_card import FoundCard, RenderedCard

# As JSON escapes, these mean nothing to HTML or to Anki. Nor can Anki's normalising of Unicode change a name.
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "'<>&"}


def with_box(found: FoundCard, key: Mapping[str, object]) -> FoundCard:
    """The same card, with a hidden element at the end of its first field."""
    assert found.rendered
    front, *rest = found.rendered.fields
    data = json.dumps(key, separators=(",", ":")).translate(_ESCAPES)
    hidden = f"<span class=\"formula-key\" data-key='{data}' hidden></span>"
    return FoundCard(found.card, RenderedCard.of((front + hidden, *rest), found.card.tags, found.rendered.media))
