"""What the equations around a formula say of its symbols: what one stands for, or that some depend on each other."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Set
from typing import NamedTuple

from drillbook.drills.typed_formulas.asked import AskedFormula
from drillbook.drills.typed_formulas.names import is_compound, known_symbol, names_in
from drillbook.maths.evaluation.evaluate import CONSTANTS
from drillbook.maths.syntax.tree import Application, Matrix, Node, Number, Row, Symbol, free_symbols
from drillbook.notes.analysis.chains import Chain
from drillbook.notes.analysis.note_maths import NoteMaths

_CHAINS_AROUND = 40  # on either side
_FORMULAS_AFTER = 4  # in which a condition may follow its formula
_MOST_DEFINITIONS, _MOST_OTHERS = 6, 3


class NoteDefinition(NamedTuple):
    """What a symbol stands for. One that is not `is_sure` can only prevent a Wrong."""

    subject: Node  # a letter, a compound, or a function applied to letters
    body: Node
    is_sure: bool

    @property
    def name(self) -> str:
        """That of the symbol or the function."""
        return name_defined(self.subject)

    @property
    def parameters(self) -> list[str]:
        """The names of a function's."""
        is_a_function = isinstance(self.subject, Application) and not is_compound(self.subject)
        return [known_symbol(each).name for each in self.subject.parts()[1:]] if is_a_function else []

    @property
    def needs(self) -> set[str]:
        """The symbols in terms of which it is given."""
        return names_in(self.body).difference(self.parameters)


class Relations(NamedTuple):
    """All that may make another form of the answer equal to it."""

    definitions: list[NoteDefinition]
    equations: list[tuple[Node, Node]]  # that hold here, and define nothing
    others: list[Node]  # that the note gives for the same left side


def name_defined(node: Node | None) -> str:
    """The name to which an equation with this side gives a meaning; empty if the side is none."""
    if node and node not in CONSTANTS and (isinstance(node, Symbol) or is_compound(node)):
        return known_symbol(node).name
    if isinstance(node, Application) and all(type(a) is Symbol and a not in CONSTANTS for a in node.arguments):
        return known_symbol(node.function).name
    return ""


def relations_of(asked: AskedFormula, names: Set[str], maths: NoteMaths, doubted: Set[int]) -> Relations:
    """`names` are those of the answer, and `doubted` the ids of formulas that we do not rely on."""
    here, left = asked.formula.id, asked.left.node if asked.left else None
    at = bisect_left(maths.chains, here, key=lambda chain: chain.formula.id)
    near = maths.chains[max(0, at - _CHAINS_AROUND) : at + _CHAINS_AROUND]
    own = [side.node for side in asked.rights]
    definitions: list[NoteDefinition] = []
    equations, others = list[tuple[Node, Node]](), list[Node]()
    for chain in sorted(near, key=lambda chain: abs(chain.formula.id - here)):
        formula, sides = chain.formula, list(_general_sides(chain))
        if len(sides) < 2 or not formula.is_asserted:
            continue
        is_given = formula.id <= here or formula.id in asked.formula_ids
        is_close = formula.id in asked.formula_ids or (formula.scope == asked.formula.scope and is_given)
        subject, *bodies = sides[::-1] if name_defined(sides[-1]) and not name_defined(sides[0]) else sides
        is_defining = bool(name_defined(subject)) and name_defined(subject) not in names_in(*bodies)
        if left and subject == left:
            others += (body for body in bodies if body not in own and formula.id not in doubted)
        elif is_defining:
            is_sure = is_given and doubted.isdisjoint(side.formula.id for side in chain.sides)
            is_sure = is_sure and chain.sides[0].node is subject and set(chain.relations) <= {"=", r"\coloneqq"}
            general = [body for body in bodies if _is_general(body)] or (bodies if is_close else [])
            definitions += (NoteDefinition(subject, body, is_sure and _explains(body, subject)) for body in general[:1])
        is_a_law = any(side in (Number("1"), Symbol("I")) for side in sides)
        if is_a_law or is_given or formula.id <= here + _FORMULAS_AFTER:
            related = bodies if is_defining or subject == left else sides
            equations += zip(related, related[1:], strict=False)
    others = [other for other in dict.fromkeys(others) if names_in(other) and names_in(other) <= names]
    return Relations(_relevant(definitions, names, name_defined(left)), equations, others[:_MOST_OTHERS])


def _is_general(node: Node) -> bool:
    return bool(set(free_symbols(node)) - CONSTANTS) or any(map(is_compound, node.walk()))


def _explains(body: Node, subject: Node) -> bool:
    """One name for another is mostly a passing remark, and f(x) = ab says nothing of f elsewhere."""
    parameters = subject.arguments if isinstance(subject, Application) and not is_compound(subject) else ()
    return _is_general(body) and not name_defined(body) and set(free_symbols(body)).issuperset(parameters)


def _general_sides(chain: Chain) -> Iterator[Node]:
    return (node for side in chain.sides if (node := side.node) and not node.holds(Matrix, Row))


def _relevant(found: list[NoteDefinition], names: Set[str], left: str) -> list[NoteDefinition]:
    """Those of the answer's symbols and of theirs, and short names for its parts. One with two meanings is unsure."""
    distinct: dict[tuple[Node, Node], NoteDefinition] = {}
    for each in found:
        if each.is_sure or each[:2] not in distinct:
            distinct[each.subject, each.body] = each
    meanings = Counter(each.name for each in distinct.values())
    usable = [each for each in distinct.values() if each.name != left and left not in each.needs]
    nearest = {each.name: each for each in reversed(usable)}
    # A further meaning in other symbols changes no mark, since a form with other symbols is never Wrong.
    usable = [each for each in usable if each is nearest[each.name] or set() < each.needs <= set(names)]
    direct = [each for each in usable if each.name in names]
    needed = {name for each in direct for name in each.needs} - set(names)
    indirect = [each for each in usable if each.name in needed]
    letters = (each for each in usable if isinstance(each.subject, Symbol) and each.name not in {*names, *needed})
    short = [each for each in letters if each.is_sure and set() < each.needs <= set(names)]
    kept = [*direct, *indirect, *short][: max(_MOST_DEFINITIONS, len(direct))]
    return [each._replace(is_sure=each.is_sure and meanings[each.name] == 1) for each in kept]
