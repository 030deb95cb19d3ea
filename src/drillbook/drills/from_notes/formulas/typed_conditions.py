"""Reads conditions as a learner types them, by bringing them into the form that a `drill` block has after "need"."""

import html
import operator
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from drillbook.drills import values
from drillbook.drills.blocks.names import BlockNames
from drillbook.drills.blocks.reading import BlockLine, DrillBlock, read_condition
from drillbook.drills.from_notes.formulas.conditions import RESULT
from drillbook.drills.from_notes.formulas.places import OF_ANGLES, is_an_angle
from drillbook.drills.from_notes.formulas.quantities import Quantity, quantity_leaves, replaced
from drillbook.drills.from_notes.formulas.typed_ranges import CannotUse, with_decimal_points
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax import lexicon, tex
from drillbook.maths.syntax.macros import Macros
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Binder, Call, Function, Integral, Node, is_call
from drillbook.model.problems import Refused, shorten

_RELATIONS = {"=": "=", "<": "<", ">": ">", "≠": r"\ne", "≤": r"\le", "≥": r"\ge"}
_HOLDS = dict(
    zip(_RELATIONS, (operator.eq, operator.lt, operator.gt, operator.ne, operator.le, operator.ge), strict=True)
)
_GREEK = {name[1:]: html.unescape(f"&{name[1:].removeprefix('var')};") for name in lexicon.GREEK - {r"\infty"}}
_SPELLED = {letter: name.removeprefix("var") for name, letter in _GREEK.items()} | {"∂": "d", "¬": "not"}
_LOOK_ALIKES = str.maketrans("µϵϕ∆₀₁₂₃₄₅₆₇₈₉", "μεφΔ0123456789")
_ACCENT = re.compile(r"\\(?:wide)?(bar|overline|hat|tilde|d?dot)(?![a-z]) *(?:\{([^{}]*)\}|(\w))")
_FONT = re.compile(r"\\(?:text[a-z]*|math[a-z]+|operatorname|vec|boldsymbol|bm)(?![a-z]) *(?:\{([^{}]*)\}|(\w))")
_FUNCTIONS = "sqrt abs exp ln log sin cos tan min max det floor ceil norm gcd pi".split()


class TypedCondition(NamedTuple):
    """A condition of the learner's, on one entry of each list that it names."""

    typed: str
    sides: Sequence[Node]  # in the members of the quantities, and RESULT
    relations: Sequence[str]
    tex: str  # for the question. Empty if it is on the result, which it would give away

    def is_met_by(self, numbers: Sequence[Value]) -> bool:
        """By these values of its sides, entry by entry. They are exact, so 0.1 + 0.2 is not more than 0.3."""
        sides = [list(map(values.as_fraction, cells(side))) for side in numbers]
        entries = max(map(len, sides))
        return all(len(side) in (1, entries) for side in sides) and all(
            _HOLDS[mark](left[at % len(left)], right[at % len(right)])
            for mark, left, right in zip(self.relations, sides, sides[1:], strict=False)
            for at in range(entries)
        )


def plain_name(name: str) -> str:
    """A symbol as it is shown beside its range, and as it may be typed: σ_x, x bar, P(A|B)."""
    plain = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", _without_tex(name))
    return " ".join(re.sub(r"\\\W|[\\{}]", "", plain).split()).replace(" |", "|")


def _without_tex(text: str) -> str:
    """As far as that is a part of names."""
    signs = _GREEK | {"partial": "∂", "neg": "¬", "cap": "∩", "cup": "∪", "mid": "|", "left": "", "right": ""}
    text = re.sub(r"\\([A-Za-z]+) ?", lambda command: signs.get(command[1], command[0]), text)
    text = _FONT.sub(lambda font: font[1] or font[2] or "", text.translate(_LOOK_ALIKES))
    text = _ACCENT.sub(lambda accent: f"{accent[2] or accent[3]} {accent[1].replace('overline', 'bar')}", text)
    return re.sub(r"_\{([^{}]*)\}", r"_\1", text)


def read_conditions(typed: str, quantities: Sequence[Quantity], left: str) -> list[TypedCondition]:
    """`left` is the TeX of the result's name. Raises CannotUse."""
    named: dict[str, Quantity | None] = {plain_name(left): None, "answer": None}
    named |= {plain_name(name): each for each in quantities for name in (each.name, tex_of(each.written))}
    text = re.sub(r"\band\b|&&?", ";", typed).replace("<>", "!=").replace("°", "")
    parts = tex.split_at(with_decimal_points(_with_stand_ins(_without_tex(text), list(named))), (";", ","))[::2]
    return [condition for part in parts if part.strip() for condition in _conditions_in(part.strip(), named)]


def _conditions_in(text: str, named: Mapping[str, Quantity | None]) -> list[TypedCondition]:
    """In the text, a symbol stands in for each name. None is the result."""
    block, typed = DrillBlock(BlockNames(Macros())), text
    meant: dict[Node | None, Quantity | None] = {}
    for place, name in enumerate(named):
        meant[block.names.symbol_for(_stand_in(place))], typed = named[name], typed.replace(_stand_in(place), name)
    quoted = f'"{shorten(typed, 40)}"'
    try:
        line = read_condition(BlockLine("need", 0, text), text, block)
    except Refused:
        line = None
    if not line or not line.relations or " or " in typed or any(node.holds(Binder, Integral) for node in line.nodes):
        raise CannotUse(f'{quoted} cannot be read. Write a comparison, such as "a < b", "x != 0" or "0 < p < 1".')
    leaves = [leaf for node in line.nodes for leaf in quantity_leaves(node)]
    if not leaves or not meant.keys() >= set(leaves):
        raise CannotUse(f"{quoted} must be about the symbols of this formula: {', '.join(named)}.")
    givens = [quantity for leaf in leaves if (quantity := meant[leaf])]

    def in_members(node: Node, place: int, is_in_radians: bool = False) -> Node:
        if node not in meant:
            return node.with_parts(lambda part: in_members(part, place, is_in_radians or is_call(node, *OF_ANGLES)))
        if not (quantity := meant[node]):
            return RESULT
        member = quantity.members[place if quantity.index else 0]
        return Call(Function.DEGREES, (member,)) if is_in_radians and is_an_angle(quantity) else member

    stated = ""
    if len(givens) == len(leaves):
        written = {leaf: quantity.written for leaf, quantity in zip(leaves, givens, strict=True)}
        first, *others = (tex_of(replaced(node, written.get)) for node in line.nodes)
        stated = first + "".join(
            f" {_RELATIONS[mark]} {side}" for mark, side in zip(line.relations, others, strict=True)
        )
    places = range(max((len(quantity.members) for quantity in givens), default=1))
    return [
        TypedCondition(typed, [in_members(node, at) for node in line.nodes], line.relations, stated) for at in places
    ]


def _stand_in(place: int) -> str:
    return rf"{{\mathit{{N{place}}}}}"


def _with_stand_ins(text: str, ours: Sequence[str]) -> str:
    """A Greek letter may be spelled out, and a subscript needs no mark. The longest name wins, so `mu` is not m u."""

    def pattern(name: str) -> str:
        letters = (letter for letter in name if letter not in " _")
        return "[ _]*".join(f"(?:{each}|{_SPELLED[each]})" if each in _SPELLED else re.escape(each) for each in letters)

    stand_ins = {name: _stand_in(place) for place, name in enumerate(ours)}
    names = sorted([*stand_ins, *_FUNCTIONS], key=lambda name: -sum(len(_SPELLED.get(each, each)) for each in name))
    either = "|".join(f"({pattern(name) if name in stand_ins else name})" for name in names)
    return re.sub(
        rf"\\[A-Za-z]+|{either}",
        lambda found: stand_ins.get(names[found.lastindex - 1], found[0]) if found.lastindex else found[0],
        text,
    )
