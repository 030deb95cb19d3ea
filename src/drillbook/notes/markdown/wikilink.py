"""The parts of `[[note#heading|label]]`."""

from typing import NamedTuple


class Wikilink(NamedTuple):
    target: str
    anchor: str
    options: tuple[str, ...]

    @property
    def label(self) -> str:
        if self.options and self.options[-1]:
            return self.options[-1]
        return " › ".join(part for part in (self.target, *self.anchor.split("#")) if part)


def parse_wikilink(text: str) -> Wikilink:
    # Inside a table the bar is escaped.
    address, *options = (part.strip() for part in text.replace("\\|", "|").split("|"))
    target, _, anchor = address.partition("#")
    return Wikilink(target.strip(), anchor.strip(), tuple(options))
