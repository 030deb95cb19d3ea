"""The names of decks and tags, as Anki stores them."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def deck_path(name: str) -> tuple[str, ...]:
    """Anki trims spaces and colons from each part of a name, and drops control characters."""
    parts = (" ".join(re.sub(r"[\x00-\x1f]", " ", part).split()).strip(": ") for part in re.split("::|/", name))
    return tuple(filter(None, parts))


def anki_tag(tag: str) -> str:
    """A tag of Obsidian as Anki writes it, with `::` between its levels."""
    return "::".join(part.replace(" ", "_") for part in deck_path(tag.replace('"', "")))
