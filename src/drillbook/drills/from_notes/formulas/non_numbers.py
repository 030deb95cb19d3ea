"""Refuses the formulas in which a letter stands for no number, or a product is no multiplication."""

import re
from collections.abc import Sequence
from itertools import pairwise

from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.statement import Statement
from drillbook.drills.from_notes.formulas.surroundings import Surroundings
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import (
    Application,
    Function,
    Group,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sign,
    Sum,
    Symbol,
    is_call,
    ungrouped,
)
from drillbook.model.card import CannotMakeCard

_STRUCTURES = (
    r"(?:sub|semi)?(?:group|set|space|ring|graph|module)|monoid|coset|ideal|manifold|language|alphabet|"
    r"\w*gruppe|\w*menge|\w*raum|groupe|ensemble|espace|anneau|grupo|conjunto|espacio|espaço|gruppo|insieme|spazio"
)
_IS_A_STRUCTURE = re.compile(
    rf"(?!(?:of|in|per|each|for|we|to) )(?:(?!of |in |per )[\w-]+ ){{0,3}}(?:{_STRUCTURES})s?(?= of | with |[,(]| ?\Z)"
)
_ON_STRUCTURES = re.compile(
    r"quotient (?:group|space|ring|set)|factor group|subgroup|coset|direct (?:sum|product)|cartesian product|"
    r"product (?:space|group|set)|quotienten|untergruppe|sous-groupe|subgrupo|sottogruppo|"
    r"(?:grupo|espacio) cociente|quoziente|combinator\b|lambda.calculus"
)
_CONVOLUTION = re.compile(r"convol|faltung|foldning|cross.correlat|свёртк|свертк|卷积")
_A_STAR = re.compile(r"(?<![\^{0-9\s])\s*(?:\*|∗|\\ast\b)\s*(?![0-9\s}])")
_SIGNALS = frozenset("f g h u x w k G I K W X F H".split())
_CROSSED = frozenset(r"rF rp rv vB pE mB \muB EB EH JB lB LB \omegar".split())
_ON_VECTORS = re.compile(r"ve[ck]t|vetor|field|torque|cross product")
_ANY_UPDATE = re.compile(
    r"updat|\bsteps?\b|iterat|descent|learn|\bnew\b|repeat|gradient|aktualis|mise à jour|actualiz|aggiorn|atualiz|"
    r"обнов|градиент|更新"
)
_SET_BEFORE = r"\\(?:in|notin|subset(?:eq)?|c[au]p|setminus|trianglelefteq|triangleleft|oplus|dim)\(?"
_SET_AFTER = r"\\(?:subset|c[au]p|setminus|triangleleft|oplus)"
_AN_ENTRY = re.compile(r"(?<![\\A-Za-z])[A-DF-Za-z](?:_\w)?\[[ijkmnt](?: ?[-+] ?\w)?\]")
_A_MEAN_IN_ROUND_BRACKETS = re.compile(r"(?:\\mathbb ?\{?E\}?|E)(?:_\S+?)?(?:\\left)?\(")
_FUNCTION_LETTERS = ("f", r"\Gamma", r"\Phi")


def require_numbers(statement: Statement, quantities: Sequence[Quantity], note: Surroundings, line: int) -> None:
    """Raises CannotMakeCard."""
    letters = [each for each in quantities if isinstance(each.written, Symbol) and not each.shape]
    for name in (key_of(statement.left), *(each.key for each in letters)):
        if _is_a_set(name, note, line):
            raise CannotMakeCard(f"{name} stands for a set or a group, and not for a number")
    if _ON_STRUCTURES.search(note.lowered) and all(re.fullmatch(r"[A-Z](?:_\w+)?", each.key) for each in quantities):
        raise CannotMakeCard("its letters may stand for sets or groups, and not for numbers")
    if any(
        is_call(node, Function.ABS, Function.NORM) and node.parts()[0] == Symbol(r"\Omega")
        for node in statement.right.walk()
    ):
        raise CannotMakeCard(r"\Omega stands for a set, and not for a number")
    has_signals = sum(each.letter in _SIGNALS for each in quantities) > 1
    if has_signals and _A_STAR.search(statement.written) and _CONVOLUTION.search(note.lowered):
        raise CannotMakeCard("its star may be a convolution, and no multiplication")
    scalars = {each.written for each in letters}
    for product in (node for node in statement.right.walk() if isinstance(node, Product)):
        if any(Power(each, Negative(Number("1"))) in product.factors for each in scalars.intersection(product.factors)):
            raise CannotMakeCard("it multiplies a letter by its own inverse, so its letters are no numbers")
        for sign, (before, after) in zip(product.signs, pairwise(product.factors), strict=True):
            _require_a_multiplication(before, sign, after, scalars, note, line)
    functions = {each.written.function for each in quantities if isinstance(each.written, Application)}
    for quantity in letters:
        if quantity.written in functions:
            raise CannotMakeCard(f"{quantity.name} stands once for a function and once for a number")
        if _may_be_a_direction(quantity, quantities, statement.right) and _ON_VECTORS.search(note.lowered):
            raise CannotMakeCard(f"{quantity.name} may be a vector of unit length")
    if entry := _AN_ENTRY.search(statement.written.partition("=")[2]):
        raise CannotMakeCard(f"{entry[0]} may be an entry of a sequence, and no product")
    for power in (node for node in statement.right.walk() if isinstance(node, Power)):
        if _A_MEAN_IN_ROUND_BRACKETS.match(statement.tex, power.start) and power.base.holds(Sum):
            raise CannotMakeCard("its power may be taken before the expectation or after it")
    _require_an_update(statement, quantities, note)


def _may_be_a_direction(quantity: Quantity, quantities: Sequence[Quantity], right: Node) -> bool:
    """A last factor with a hat: of the whole formula, or over the same letter without one, as in r̂/r²."""
    if not quantity.letter.startswith(r"\hat"):
        return False
    divisors = [part for node in right.walk() if isinstance(node, Quotient) for part in node.bottom.walk()]
    has_a_twin = any(quantity.letter == r"\hat" + each.letter and each.written in divisors for each in quantities)
    products = (path[-2] for path in quantity.places if path[1:] and isinstance(path[-2], Product))
    return any(each.parts()[-1] == quantity.written and (has_a_twin or each == ungrouped(right)) for each in products)


def _is_a_set(name: str, note: Surroundings, line: int) -> bool:
    """By its legend, or since the note writes x ∈ W or U ⊆ W."""
    if not re.fullmatch(r"(?:[A-Z]|\\Omega|\\mathcal[A-Z])(?:_\w+)?", name):
        return False
    if any(map(_IS_A_STRUCTURE.match, note.explanations(name, line)[:1])):
        return True
    escaped = re.escape(name)
    as_a_set = re.compile(rf"{_SET_BEFORE}{escaped}(?![\w(^])|(?<![A-Za-z_^]){escaped}(?:{_SET_AFTER})")
    return not note.explanations(name, line) and any(
        name in key and not re.search(r"P[(\[]|Pr", key) and as_a_set.search(key) for key in note.nearest_first(line)
    )


def _require_a_multiplication(
    before: Node, sign: Sign, after: Node, scalars: set[Node], note: Surroundings, line: int
) -> None:
    pair = "".join(each.base for each in (before, after) if isinstance(each, Symbol) and each in scalars)
    if sign is Sign.CROSS and pair in _CROSSED and _ON_VECTORS.search(note.lowered):
        raise CannotMakeCard("its × may be a cross product of vectors")
    bracket = after.base if isinstance(after, Power) else after
    if sign is not Sign.NONE or not isinstance(bracket, Group):
        return
    if (
        isinstance(before, Group)
        and before.inner.parts()
        and isinstance(after, Group)
        and isinstance(after.inner, Symbol)
    ):
        raise CannotMakeCard(f"{tex_of(before)} may be a function of {tex_of(after.inner)}, and no factor")
    name = before.base if isinstance(before, Power) else None
    if isinstance(name, Symbol) and word_of(name.base) and isinstance(bracket.inner, Symbol):
        raise CannotMakeCard(f"{tex_of(name)} may be a function of {tex_of(bracket.inner)}, and no factor")
    if before in scalars and isinstance(before, Symbol):
        told = note.explanations(tex_of(before), line)[:1]
        is_said_to_be = any(re.search(r"\b(?:activation|function)\b(?! of)", words) for words in told)
        if is_said_to_be or (before.base in _FUNCTION_LETTERS and not told and not _is_a_complement(bracket.inner)):
            raise CannotMakeCard(f"{tex_of(before)} may be a function, which the note does not define")


def _is_a_complement(node: Node) -> bool:
    """As in f (1 - v/c), where f is a factor."""
    return isinstance(node, Sum) and tex_of(node.terms[0]) == "1"


def _require_an_update(statement: Statement, quantities: Sequence[Quantity], note: Surroundings) -> None:
    """w = w - ηg gives w a new value, but w = √(w²) says something about the old one."""
    own = next((each for each in quantities if each.key == key_of(statement.left)), None)
    if own is None or statement.is_an_assignment:
        return
    is_carried_over = any(all(isinstance(node, Sum | Product | Group) for node in path[:-1]) for path in own.places)
    has_a_gradient = any(re.search(r"\\nabla|\\partial", each.key) for each in quantities)
    if not (is_carried_over and (has_a_gradient or _ANY_UPDATE.search(note.lowered))):
        raise CannotMakeCard(f"{own.name} stands on both sides, and the note does not say that it gets a new value")
