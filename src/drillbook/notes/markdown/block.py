"""One block of a note: a paragraph, a heading, a list, a callout or the like."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(slots=True)
class Block:
    """`start` and `end` index the masked lines. `text` is a paragraph's content, or a heading's or callout's title."""

    kind: str
    start: int
    end: int
    text: str = ""
    info: str = ""
    level: int = 0  # a heading's rank; for any other block, how many quotes it is inside
    children: list["Block"] = field(default_factory=list)

    def walk(self) -> Iterator["Block"]:
        """All the blocks inside it, in reading order."""
        for child in self.children:
            yield child
            if child.children:
                yield from child.walk()
