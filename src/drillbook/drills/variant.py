"""One instance of a drill, ready for a card, the terminal or JSON."""

from typing import Any, NamedTuple

POOL_SIZE = 40


class Variant(NamedTuple):
    """Text is Markdown with `$` maths. `key` is what a typed answer is marked against; see marking.py."""

    given: dict[str, Any]
    answer: dict[str, Any]
    question: str
    result: str
    steps: tuple[str, ...]
    check: str
    warning: str
    key: dict[str, Any]
    picture: str = ""
