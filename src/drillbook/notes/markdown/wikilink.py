"""The parts of `[[note#heading|label]]`."""

from typing import NamedTuple


class Wikilink(NamedTuple):
    """`[[target#anchor|option|option]]`."""

    target: str
    anchor: str
    options: tuple[str, ...]

    @property
    def label(self) -> str:
        """The words that Obsidian shows for it."""
        if self.options and self.options[-1]:
            return self.options[-1]
        return " › ".join(part for part in (self.target, *self.anchor.split("#")) if part)


def parse_wikilink(text: str) -> Wikilink:
    """`text` is what stands between the brackets."""
    # Inside a table the bar is escaped.
    address, *options = (part.strip() for part in text.replace("\\|", "|").split("|"))
    target, _, anchor = address.partition("#")
    return Wikilink(target.strip(), anchor.strip(), tuple(options))
