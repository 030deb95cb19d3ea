"""Refuses the formulas in which a letter stands for no number, or a product is no multiplication."""

import re
from collections.abc import Sequence
from itertools import pairwise

from drillbook.cards.card import Unfair
from drillbook.drills.formulas.quantities import Quantity
from drillbook.drills.formulas.spelling import key_of
from drillbook.drills.formulas.statement import Statement
from drillbook.drills.formulas.surroundings import Surroundings
from drillbook.maths.printer import tex_of
from drillbook.maths.tree import (
    Function,
    Group,
    Node,
    Power,
    Product,
    Sign,
    Sum,
    Symbol,
    is_call,
    ungrouped,
)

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
    r"(?:grupo|espacio) cociente|quoziente"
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
_FUNCTION_LETTERS = ("f", r"\Gamma", r"\Phi")


def require_numbers(statement: Statement, quantities: Sequence[Quantity], note: Surroundings, line: int) -> None:
    """Raises Unfair."""
    letters = [each for each in quantities if isinstance(each.written, Symbol) and not each.shape]
    for name in (key_of(statement.left), *(each.key for each in letters)):
        if _is_a_set(name, note, line):
            raise Unfair(f"{name} stands for a set or a group, and not for a number")
    if _ON_STRUCTURES.search(note.lowered) and all(re.fullmatch(r"[A-Z](?:_\w+)?", each.key) for each in quantities):
        raise Unfair("its letters may stand for sets or groups, and not for numbers")
    if any(
        is_call(node, Function.ABS, Function.NORM) and node.parts()[0] == Symbol(r"\Omega")
        for node in statement.right.walk()
    ):
        raise Unfair(r"\Omega stands for a set, and not for a number")
    has_signals = sum(each.letter in _SIGNALS for each in quantities) > 1
    if has_signals and _A_STAR.search(statement.written) and _CONVOLUTION.search(note.lowered):
        raise Unfair("its star may be a convolution, and no multiplication")
    scalars = {each.written for each in letters}
    for product in (node for node in statement.right.walk() if isinstance(node, Product)):
        for sign, (before, after) in zip(product.signs, pairwise(product.factors), strict=True):
            _require_a_multiplication(before, sign, after, scalars, note, line)
    whole = ungrouped(statement.right)
    last = whole.factors[-1] if isinstance(whole, Product) else whole
    if isinstance(last, Symbol) and last.base.startswith(r"\hat") and _ON_VECTORS.search(note.lowered):
        raise Unfair(f"{tex_of(last)} may be a vector of unit length")
    _require_an_update(statement, quantities, note)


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
        raise Unfair("its × may be a cross product of vectors")
    bracket = after.base if isinstance(after, Power) else after
    if sign is not Sign.NONE or not isinstance(bracket, Group):
        return
    if (
        isinstance(before, Group)
        and before.inner.parts()
        and isinstance(after, Group)
        and isinstance(after.inner, Symbol)
    ):
        raise Unfair(f"{tex_of(before)} may be a function of {tex_of(after.inner)}, and no factor")
    if before in scalars and isinstance(before, Symbol):
        told = note.explanations(tex_of(before), line)[:1]
        is_said_to_be = any(re.search(r"\b(?:activation|function)\b(?! of)", words) for words in told)
        if is_said_to_be or (before.base in _FUNCTION_LETTERS and not told and not _is_a_complement(bracket.inner)):
            raise Unfair(f"{tex_of(before)} may be a function, which the note does not define")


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
        raise Unfair(f"{own.name} stands on both sides, and the note does not say that it gets a new value")
