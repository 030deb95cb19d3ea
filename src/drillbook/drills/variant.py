"""One instance of a drill, ready for a card, the terminal or JSON."""

from typing import Any, NamedTuple

from drillbook.drills.marking.key import AnswerKey

POOL_SIZE = 40
DERIVED_POOL_SIZE = 20  # of a formula or an example, of which a vault may have hundreds


class Variant(NamedTuple):
    """Text is Markdown with `$` maths. `key` is what a typed answer is marked against."""

    given: dict[str, Any]
    answer: dict[str, Any]
    question: str
    result: str
    steps: tuple[str, ...]
    check: str
    warning: str
    key: AnswerKey
    picture: str = ""

    def with_flat_columns(self) -> "Variant":
        """In a note a vector is a matrix of one column, and in JSON a plain list."""
        return self._replace(given=_flattened(self.given), answer=_flattened(self.answer))


def _flattened(values: dict[str, Any]) -> dict[str, Any]:
    def is_column(value: Any) -> bool:
        return isinstance(value, list) and isinstance(value[0], list) and len(value[0]) == 1

    return {name: [row[0] for row in value] if is_column(value) else value for name, value in values.items()}
