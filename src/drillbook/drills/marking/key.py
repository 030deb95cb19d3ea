"""What a typed answer is marked against. A card stores it as JSON, so a field may be added but never changed."""

from typing import Literal, NotRequired, TypedDict

Comparison = Literal["exact", "scale", "signs", "set", "expression", "verdict"]


class KeyPart(TypedDict):
    """One part of an answer. Its `cells` go row by row, and each is a fraction such as "-2/3", or "yes" or "no".

    A part with no cells is right when it is left empty.
    """

    name: str
    label: str
    rows: int
    columns: int
    rule: Comparison
    cells: list[str]
    origin: NotRequired[list[str]]  # from which a multiple is measured
    points: NotRequired[list[dict[str, float]]]  # at which the cells are an expression's values
    within: NotRequired[list[str]]  # by how much a decimal may miss each cell
    unit: NotRequired[str]  # plain text, such as "m/s^2" or "%"; the cells are measured in it


class KnownMistake(TypedDict):
    """The cells that a wrong method gives for the part of that name."""

    name: str
    cells: list[str]
    message: str


class AnswerKey(TypedDict):
    """The right answer of one variant of a drill, and its known mistakes."""

    parts: list[KeyPart]
    mistakes: list[KnownMistake]
    hint: NotRequired[str]  # on what may be typed
