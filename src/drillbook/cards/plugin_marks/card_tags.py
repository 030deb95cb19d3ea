"""The Flashcards plugin's `#card` and `#card-reverse`, or the tag that its settings name."""

import re
from functools import cache
from typing import NamedTuple

from drillbook.notes.markdown.spans import CLOSE, MASK, OPEN, Masked
from drillbook.notes.vault.obsidian import CardSyntax


class Tagged(NamedTuple):
    """A line that a tag such as `#card` makes a question."""

    text: str  # the line without its tags
    reverse: bool
    answer: str = ""  # where that follows the tag on the same line


class CardTags:
    """The tags that mark a card in this vault."""

    def __init__(self, syntax: CardSyntax) -> None:
        names = {"card", syntax.flashcards.tag}
        self.all = {name + ending for name in names for ending in ("", "-reverse", "/reverse")}
        self.of_prompts = {
            name + ending for name in names for ending in ("-spaced", "/spaced", "-reminder")
        }  # with no answer
        self._of_cards = self.all - set(syntax.tags)
        self._openings = re.compile(f"[#＃](?:{'|'.join(map(re.escape, names))})", re.IGNORECASE)
        # With no space before it, as Chinese is written, it is no tag to Obsidian. The plugin still reads it.
        choices = "|".join(map(re.escape, self._of_cards)) or "(?!)"
        self._unspaced = re.compile(rf"[#＃](?<![&/(\[#\\].)({choices})(?=(?:\s|{MASK.pattern})*+$)", re.IGNORECASE)

    def may_occur_in(self, text: str) -> bool:
        """A quick test that is false only if the text has none of the tags."""
        return self._openings.search(text) is not None

    def without_unspaced(self, line: str) -> tuple[str, str]:
        """The line without such a tag at its end, and that tag."""
        found = self._unspaced.search(line)
        if found is None or "://" in line[: found.start()].rpartition(" ")[2]:
            return line, ""
        return line[: found.start()] + line[found.end() :], found[1]

    def on(self, masked: Masked, line: str) -> Tagged | None:
        """What a card's tag makes of this line, or None if it has none."""
        line, unspaced = self.without_unspaced(line)
        tags = (tag.lower() for tag in (*(span.text for span in masked.spans_in(line, "tag")), unspaced))
        tag = next((tag for tag in tags if tag in self._of_cards), None)
        if tag is None:
            return None
        reverse = tag.endswith(("-reverse", "/reverse"))
        marks = [found for found in MASK.finditer(line) if masked.spans[int(found[1])].markdown.lower() == f"#{tag}"]
        before, after = (line[: marks[0].start()], line[marks[0].end() :]) if marks else (line, "")
        before, after = _without_outer_tags(masked, before), masked.without(after, "tag", "block_id", "schedule")
        if before.rstrip("*_ ").endswith(("?", "？")) and after.strip():
            return Tagged(before, reverse, after.strip())
        return Tagged(before + after, reverse)


def _without_outer_tags(masked: Masked, text: str) -> str:
    """A tag with words on both sides is one of them: "What does #include do?"."""
    parts = MASK.split(text)
    parts[1::2] = (f"{OPEN}{index}{CLOSE}" for index in parts[1::2])
    words = [at for at, part in enumerate(parts) if masked.without(part, "tag").strip(" \t#>*-")]
    first, last = (words[0], words[-1]) if words else (0, 0)
    return "".join(part if first < at < last else masked.without(part, "tag") for at, part in enumerate(parts))


card_tags = cache(CardTags)
