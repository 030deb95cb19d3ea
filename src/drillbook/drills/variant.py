"""One instance of a drill, ready for a card, the terminal or JSON."""

from typing import NamedTuple

from drillbook.drills.marking.key import AnswerKey

POOL_SIZE = 40
DERIVED_POOL_SIZE = 20  # of a formula or an example, of which a vault may have hundreds
Json = str | bool | list["Json"]  # a number is a string, a vector a list, and a matrix a list of rows


class Variant(NamedTuple):
    """Text is Markdown with `$` maths. `key` is what a typed answer is marked against."""

    given: dict[str, Json]
    answer: dict[str, Json]
    question: str
    result: str
    steps: tuple[str, ...]
    check: str
    warning: str
    key: AnswerKey
    picture: str = ""

    @property
    def solution_markdown(self) -> str:
        """The back of a drill's card, as `cards` lists it."""
        return "\n\n".join((self.result, *self.steps))

    def with_flat_columns(self) -> "Variant":
        """In a note a vector is a matrix of one column, and in JSON a plain list."""
        return self._replace(given=_flattened(self.given), answer=_flattened(self.answer))


def _flattened(values: dict[str, Json]) -> dict[str, Json]:
    return {name: _as_a_list(value) for name, value in values.items()}


def _as_a_list(value: Json) -> Json:
    rows = [row for row in value if isinstance(row, list)] if isinstance(value, list) else []
    return [row[0] for row in rows] if rows and len(rows[0]) == 1 else value
