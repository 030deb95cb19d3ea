"""Finds the quantities of a formula, and writes its sums out, so that only arithmetic on them is left."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from drillbook.drills.from_notes.formulas.unclear_products import NOT_A_FACTOR
from drillbook.drills.from_notes.spelling import key_of
from drillbook.maths.evaluation.evaluate import CONSTANTS
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.lexicon import DECORATIONS
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import Binder, Function, Group, Node, Number, Product, Quotient, Sum, Symbol, is_call
from drillbook.model.card import CannotMakeCard
from drillbook.notes.analysis.definitions import is_name

LENGTH = 3  # of a list that a sum runs over
UNKNOWN_TERMS = "It does not say what its sum runs over."
_UNKNOWN_LENGTH = "We cannot tell how many terms its sum has."
_INDICES = tuple("ijkntc")
_LENGTHS = (Symbol("n"), Symbol("N"), Symbol("m"))
_COUNTS = tuple("kKnNmMTB")
# Applied to something, these have values that cannot be made up.
_NO_QUANTITIES = (
    r"\lim \sup \inf \arg \argmin \argmax \min \max \dim "
    r"\Gamma \Phi \delta \sigma B \mathbb1 \mathbbI \mathcalN"
).split()
_STATISTICS = ("se", "sd", "std", "support", "count", "corr", "bias", "entropy", "gini", "tf", "idf", "df")
_UNITS = "m s kg g N J W V A C K Pa Hz mol km h cm mm nm rad eV kJ L".split()
_WORDS = re.compile(r"\\text\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]{3,}")
_PAIRED_WITH_X = re.compile(r"(?:\\hat)?y|[pP]\((?:X=)?x\)")
_FREE_INDEX = 2  # which entry is meant by an index outside the sums


@dataclass(eq=False)
class Quantity:
    """A number, a list of numbers that a sum runs over, or a vector or a matrix if it has a `shape`."""

    name: str  # as we print it
    written: Node
    label: str  # as the note writes it
    index: str = ""  # of a list
    shape: tuple[int, int] | None = None
    length: int = LENGTH  # of a list
    places: list[tuple[Node, ...]] = field(default_factory=list)  # each path down to it

    @cached_property
    def members(self) -> list[Symbol]:
        """What stands for it in the written-out expression."""
        return [Symbol(self.name, str(at)) for at in range(self.length)] if self.index else [Symbol(self.name)]

    @cached_property
    def key(self) -> str:
        """Its name, in the one spelling by which names are compared."""
        return key_of(self.name)

    @cached_property
    def letter(self) -> str:
        """Without its scripts and arguments."""
        written = self.written.function if isinstance(self.written, tree.Application) else self.written
        return key_of(written.base) if isinstance(written, Symbol) else ""


def is_a_quantity(node: Node) -> bool:
    """P(A | B), Q(s, a), ∂L/∂w and the size of a set are each one, as a letter is."""
    is_a_size = is_call(node, Function.ABS) and isinstance(inner := node.parts()[0], Symbol) and inner.base.isupper()
    is_named = (
        isinstance(node, tree.Application | tree.Derivative) or is_call(node, *tree.FUNCTIONS_OF_CHANCE) or is_a_size
    )
    return is_named or (isinstance(node, Symbol) and node not in CONSTANTS)


def _mentions(tex: str, index: str) -> bool:
    return index in (tex if index[0] == "\\" else _WORDS.sub("", tex))


def _family(node: Node, index: str) -> str:
    """Equal for z_i under a sum over i and z_j under one over j."""
    return re.sub(rf"\\[A-Za-z]+|{re.escape(index)}", lambda m: "•" if m[0] == index else m[0], tex_of(node))


def replaced(node: Node, replacement: Callable[[Node], Node | None]) -> Node:
    """The expression with each outermost part replaced for which there is a replacement."""
    return replacement(node) or node.with_parts(lambda part: replaced(part, replacement))


def quantity_leaves(node: Node) -> list[Node]:
    """The quantities in an expression, once for each place."""
    return [node] if is_a_quantity(node) else [leaf for part in node.parts() for leaf in quantity_leaves(part)]


class Expansion:
    """A formula's quantities, and its `body` with the sums written out. Raises CannotMakeCard.

    Calling it writes out another expression in the same quantities, such as a slip in the formula.
    """

    def __init__(self, left: str, right: Node, tex: str, length: int = LENGTH) -> None:
        """`tex` is the text in which the nodes have their places."""
        self.length = length
        self.left, self.tex, self.quantities = left, tex, dict[str, Quantity]()
        self.fixed: dict[Symbol, int] = {}  # the length of the lists, and an index outside the sums
        self.first_index = 1
        self._lists: dict[str, Quantity] = {}  # by family
        self._is_a_share = isinstance(right, Quotient) and isinstance(right.bottom, tree.Summation)
        binders = [node for node in _outside_quantities(right) if isinstance(node, Binder)]
        for binder in binders:
            self._survey(binder)
        sets = {None if _without_the_set(each.body) is each.body else each.body.parts()[0] for each in binders}
        if len(sets) > 1:
            raise CannotMakeCard("Its sums run over different sets.")
        if any(not binder.limits for binder in binders):
            self.fixed.update((leaf, length) for leaf in _LENGTHS if leaf in quantity_leaves(right))
        if binders:
            self._fix_counts(right)
        self._is_finished = False
        self.body = self(right)
        self._is_finished = True

    def _survey(self, binder: Binder) -> None:
        if not isinstance(binder, tree.Summation | tree.Multiplication):
            raise CannotMakeCard("It holds an integral, which cannot be given numbers.")
        if any(isinstance(node, Binder) for node in _outside_quantities(binder.body)):
            raise CannotMakeCard("It holds a sum within a sum.")
        index = binder.variable.base
        if binder.limits:
            self._fix_limits(*binder.limits)
        for leaf in quantity_leaves(_without_the_set(binder.body)):
            tex = tex_of(leaf)
            if leaf == binder.variable and (binder.limits or index in _INDICES):
                if not binder.limits:
                    raise CannotMakeCard(UNKNOWN_TERMS)
            elif _mentions(tex, index) or (index == "x" and _PAIRED_WITH_X.fullmatch(key_of(tex))):
                if re.search(rf"[-+]{re.escape(index)}|{re.escape(index)}[-+]", key_of(tex)):
                    raise CannotMakeCard("Its sum shifts an index.")
                self._add_list(leaf, index)
            elif index == "x" and not re.fullmatch(r"\\(?:bar|overline)[xy]|\\mu(?:_\w)?|[nN]", key_of(tex)):
                raise CannotMakeCard(UNKNOWN_TERMS)
        if not (binder.limits or self._lists):
            raise CannotMakeCard(UNKNOWN_TERMS)

    def _fix_counts(self, right: Node) -> None:
        """The K of a mean over K neighbours is the length of the list."""
        for divisor, total in _means_in(right):
            is_a_total = any(divisor.base == each.letter.upper() != each.letter for each in self._lists.values())
            is_unknown = divisor not in self.fixed and not _mentions(
                tex_of(total.body.parts()[-1] if total.body.parts() else total.body), divisor.base
            )
            if is_unknown and not total.limits and divisor.base in _COUNTS and not is_a_total:
                self.fixed[divisor] = self.length
            elif is_unknown and (is_a_total or (divisor.base in _COUNTS or divisor.base == "Z")):
                raise CannotMakeCard(
                    f"It divides a sum by {tex_of(divisor)}, and does not say how that follows from the terms."
                )

    def _fix_limits(self, low: Node, high: Node) -> None:
        if low not in (Number("0"), Number("1")):
            raise CannotMakeCard(_UNKNOWN_LENGTH)
        self.first_index = first = int(low == Number("1"))
        last = first + self.length - 1
        match high:
            case Symbol(base) if base != r"\infty":
                name, value = high, last
            case Sum((Symbol() as name, tree.Negative(Number("1")))):
                value = last + 1
            case _ if high == Number(str(last)):
                return
            case _:
                raise CannotMakeCard(_UNKNOWN_LENGTH)
        if self.fixed.setdefault(name, value) != value:
            raise CannotMakeCard(_UNKNOWN_LENGTH)

    def _add_list(self, leaf: Node, index: str) -> None:
        plain = leaf
        if isinstance(leaf, Symbol) and leaf.lower == index:
            plain = Symbol(leaf.base, "", leaf.upper)
        elif isinstance(leaf, Symbol) and leaf.upper == f"({index})":
            plain = Symbol(leaf.base, leaf.lower)
        if (family := _family(leaf, index)) not in self._lists:
            self._lists[family] = self._new(
                Quantity(tex_of(plain), leaf, self._label(leaf, plain, index), index, length=self.length)
            )

    def _label(self, leaf: Node, plain: Node, index: str = "") -> str:
        written = " ".join(self.tex[leaf.start : leaf.end].split())
        if plain is not leaf:
            index = re.escape(index)
            written = re.sub(rf"_ ?(?:{index}|\{{ ?{index} ?\}})|\^\{{\({index}\)\}}", "", written)
        is_whole = written.count("{") == written.count("}") and written.count(r"\left") == written.count(r"\right")
        is_the_same = key_of(written) == key_of(tex_of(plain)) or (
            isinstance(leaf, tree.Derivative | tree.Call) and written
        )
        return written if is_whole and is_the_same else tex_of(plain)

    def _new(self, quantity: Quantity) -> Quantity:
        _require_a_value(quantity.written)
        if self.quantities.setdefault(quantity.key, quantity) is not quantity:
            raise CannotMakeCard(f"Its {quantity.name} is both a list and a number.")
        return quantity

    def __call__(self, node: Node, path: tuple[Node, ...] = (), running: tuple[Symbol, int] | None = None) -> Node:
        path = (*path, node)
        if is_a_quantity(node):
            return self._leaf(node, path, running)
        if isinstance(node, Binder):
            terms = [self(_without_the_set(node.body), path, (node.variable, at)) for at in range(self.length)]
            if isinstance(node, tree.Multiplication):
                return Group(Product(tuple(terms), (tree.Sign.DOT,) * (self.length - 1)))
            is_enclosed = not path[1:] or isinstance(path[-2], Quotient | tree.Call | Group)
            return Sum(tuple(terms)) if is_enclosed else Group(Sum(tuple(terms)))
        if node == Symbol("e") and not (path[1:] and isinstance(path[-2], tree.Power) and path[-2].base is node):
            raise CannotMakeCard("Its e may not be Euler's number.")
        return node.with_parts(lambda part: self(part, path, running))

    def _leaf(self, node: Node, path: tuple[Node, ...], running: tuple[Symbol, int] | None) -> Node:
        if running and (quantity := self._lists.get(_family(node, running[0].base))):
            return self._noted(quantity, path, running[1])
        if running and node == running[0]:
            return Number(str(self.first_index + running[1]))
        if isinstance(node, Symbol) and node in self.fixed:
            return Number(str(self.fixed[node]))
        for index in (*_INDICES, "x", "a") if self._lists else ():
            if quantity := self._lists.get(_family(node, index)):
                if index not in _INDICES or not (_mentions(self.left, index) or self._is_a_share):
                    raise CannotMakeCard("It does not show where its sum ends.")
                self.fixed[Symbol(index)] = _FREE_INDEX
                return self._noted(quantity, path, _FREE_INDEX - self.first_index)
        name = tex_of(node)
        known = self.quantities.get(key_of(name))
        return self._noted(
            known if known and not known.index else self._new(Quantity(name, node, self._label(node, node))), path, 0
        )

    def _noted(self, quantity: Quantity, path: tuple[Node, ...], member: int) -> Symbol:
        if not self._is_finished:
            quantity.places.append(path)
        return quantity.members[member]


def _outside_quantities(node: Node) -> list[Node]:
    return [] if is_a_quantity(node) else [node, *(n for part in node.parts() for n in _outside_quantities(part))]


def _means_in(right: Node) -> Iterator[tuple[Symbol, tree.Summation]]:
    """Each sum that is divided by one letter, with that letter."""
    for node in _outside_quantities(right):
        match node:
            case Product((Quotient(Number("1"), Symbol() as divisor), tree.Summation() as total)):
                yield divisor, total
            case Quotient(tree.Summation() as total, Symbol() as divisor):
                yield divisor, total


def _without_the_set(body: Node) -> Node:
    """The parser keeps the set that a sum runs over as a first factor."""
    match body:
        case Product((tree.Application(Symbol(r"\in")), *factors)):
            return tree.product_of(factors)
    return body


def _require_a_value(node: Node) -> None:
    """Only what a teacher could give a number for is a quantity."""
    tex = tex_of(node)
    if isinstance(node, tree.Application):
        is_simple = all(len(argument.walk()) <= 3 and not isinstance(argument, Product) for argument in node.arguments)
        name = key_of(node.function.base)
        is_a_word = bool(word_of(node.function.base)) and name.lower() not in _STATISTICS
        if (name in _NO_QUANTITIES and not (name == r"\sigma" and node.function.lower)) or is_a_word or not is_simple:
            raise CannotMakeCard(
                f"Its {tex_of(node.function)}(…) may be a function, and we find no formula for it in the note."
            )
    elif isinstance(node, tree.Derivative) and not is_name(node):
        raise CannotMakeCard("It holds a derivative that would have to be worked out first.")
    elif isinstance(node, tree.Call) and (len(node.walk()) > 7 or any(isinstance(n, Binder) for n in node.walk())):
        raise CannotMakeCard("It holds an expectation or a probability that is too long to give.")
    elif isinstance(node, Symbol):
        is_a_set = node.base.startswith((r"\mathcal", r"\mathbb", r"\infty", r"\Sigma", r"\Pi", r"\Lambda"))
        if word_of(node.base) in _UNITS:
            raise CannotMakeCard(NOT_A_FACTOR)
        if is_a_set or node.lower in DECORATIONS or tex in ("i", "j") or node.upper in (r"\dagger", "+"):
            raise CannotMakeCard(f"Its {tex} is no plain number.")
    if r"\dots" in tex:
        raise CannotMakeCard("It leaves something out with dots.")
