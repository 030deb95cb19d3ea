"""The Flashcards plugin's `#card` and `#card-reverse`, or the tag that its settings name."""

import re
from functools import cache
from typing import NamedTuple

from drillbook.syntax.spans import MASK, Masked
from drillbook.vault.obsidian import CardSyntax


class Tagged(NamedTuple):
    text: str  # the line without its tags
    reverse: bool


class CardTags:
    def __init__(self, syntax: CardSyntax) -> None:
        names = {"card", syntax.flashcards.tag}
        self.all = {name + ending for name in names for ending in ("", "-reverse", "/reverse")}
        self.of_prompts = {name + ending for name in names for ending in ("-spaced", "/spaced")}  # with no answer
        self._of_cards = self.all - set(syntax.tags)
        self._openings = re.compile(f"[#＃](?:{'|'.join(map(re.escape, names))})", re.IGNORECASE)
        # With no space before it, as Chinese is written, it is no tag to Obsidian. The plugin still reads it.
        choices = "|".join(map(re.escape, self._of_cards)) or "(?!)"
        self._unspaced = re.compile(rf"[#＃](?<![&/(\[#\\].)({choices})(?=(?:\s|{MASK.pattern})*+$)", re.IGNORECASE)

    def may_occur_in(self, text: str) -> bool:
        return self._openings.search(text) is not None

    def without_unspaced(self, line: str) -> tuple[str, str]:
        """The line without such a tag at its end, and that tag."""
        found = self._unspaced.search(line)
        if found is None or "://" in line[: found.start()].rpartition(" ")[2]:
            return line, ""
        return line[: found.start()] + line[found.end() :], found[1]

    def on(self, masked: Masked, line: str) -> Tagged | None:
        line, unspaced = self.without_unspaced(line)
        tags = (tag.lower() for tag in (*(span.text for span in masked.spans_in(line, "tag")), unspaced))
        tag = next((tag for tag in tags if tag in self._of_cards), None)
        return None if tag is None else Tagged(masked.without(line, "tag"), tag.endswith(("-reverse", "/reverse")))


card_tags = cache(CardTags)
