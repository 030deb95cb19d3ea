"""What a note has said that its names stand for, up to some point in it."""

from collections import defaultdict
from functools import lru_cache

from drillbook.maths.evaluation.evaluate import CONSTANTS, Definition
from drillbook.maths.syntax.tokens import tokenize, word_of
from drillbook.maths.syntax.tree import (
    FUNCTIONS_OF_CHANCE,
    Application,
    Call,
    Derivative,
    Matrix,
    Node,
    Number,
    Product,
    Row,
    Sum,
    Symbol,
    free_symbols,
    is_call,
)
from drillbook.notes.analysis.chains import Chain
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.language import any_language

_ONE_OF_MANY = (r"\dots", r"\cup")  # the tokenizer reads \lor as \cup
_CHAINS_REMEMBERED, _CHAINS_FOR_AN_ARRAY = 10, 20  # after that, a letter may be in use for something else
_SIDES_READ = 8


def is_name(node: Node) -> bool:
    """Whether an equation may give it a value, as to x, f(x), P(A), dy/dx."""
    if isinstance(node, Derivative):
        return is_name(node.body)
    if isinstance(node, Application):
        return not node.holds(Product, Call)
    return isinstance(node, Symbol) or (is_call(node, *FUNCTIONS_OF_CHANCE) and len(node.walk()) <= 4)


def is_closed(node: Node) -> bool:
    """Whether an expression has a value of its own."""
    for symbol in free_symbols(node):
        if symbol not in CONSTANTS and symbol.base != r"\infty":
            return False
    return not (node.holds(Application) or node.calls(*FUNCTIONS_OF_CHANCE))


def is_array(node: Node) -> bool:
    """Whether an expression holds a matrix or a vector that is written out."""
    return node.holds(Matrix, Row)


def _key_of(node: Node) -> Node:
    """A function's definition serves for its derivatives too."""
    if not isinstance(node, Application):
        return node
    return Application(Symbol(node.function.base, node.function.lower, node.function.upper.rstrip("'")), ())


class Definitions:
    """The values of a note's names. Any may confirm a line, but only one that is `sure` may be held against it."""

    def __init__(self) -> None:
        self.latest: dict[Node, Definition] = {}
        self.general: dict[Node, Definition] = {}  # less the numbers of earlier scopes
        self.sure: set[Node] = set()
        self._scope, self._numbers, self._in_scope = -1, list[Node](), set[Node]()
        self.worked_out: set[Node] = set()  # expressions that were given a value since the last name was
        self._chains = 0
        self._expiring: dict[int, list[Node]] = defaultdict(list)  # by the number of a chain
        self._dependants: dict[Symbol, list[Node]] = defaultdict(list)

    def enter(self, scope: int) -> None:
        """Moves on to a scope. The numbers of the last one are no longer general."""
        if scope != self._scope:
            for key in self._numbers:
                if key in self.general and is_closed(self.general[key].body):
                    del self.general[key]
            self._scope, self._numbers, self._in_scope, self.sure = scope, [], set(), set()

    def is_repeated(self, left: Node, right: Node) -> bool:
        """Whether a link only says a definition again, which confirms nothing."""
        key = Application(left.function, ()) if isinstance(left, Application) and left not in self.latest else left
        return (definition := self.latest.get(key)) is not None and definition.body == right

    def may_link(self, left: Node, right: Node) -> bool:
        """Whether the sides could be equal by the general definitions. A name that is new here cannot."""
        if not self.general:
            return False
        if isinstance(left, Symbol | Application) and left not in self.general and _key_of(left) not in self.general:
            return False
        parts = (part for side in (left, right) for part in side.walk() if not isinstance(part, Product | Sum | Number))
        return any(part in self.general or _key_of(part) in self.general for part in parts)

    def learn(self, chain: Chain) -> None:
        """Takes in what the next chain of the note defines."""
        self._chains += 1
        self.sure.difference_update(self._expiring.pop(self._chains, ()))
        nodes = [side.node for side in chain.sides]
        if nodes[0] and not is_name(nodes[0]):
            self.worked_out.add(nodes[0])
        for at, subject in enumerate(nodes[:-1]):
            if not subject or (at and not is_name(subject)):
                continue
            # In a long chain, only the sides next to a name and those at the end say anything of it.
            following = (
                nodes[at + 1 : at + 1 + _SIDES_READ] + nodes[max(at + 1 + _SIDES_READ, len(nodes) - _SIDES_READ) :]
            )
            bodies = [node for node in following if node and subject not in node.walk()]
            # An expression may be given a value too, as XᵀX is where X is not known.
            if is_name(subject) or (bodies and is_array(bodies[-1]) and not is_closed(subject)):
                self._define(subject, bodies, chain)

    def _define(self, subject: Node, bodies: list[Node], chain: Chain) -> None:
        key, parameters = subject, tuple[Symbol, ...]()
        if isinstance(subject, Application) and all(isinstance(argument, Symbol) for argument in subject.arguments):
            key, parameters = Application(subject.function, ()), tuple(dict.fromkeys(free_symbols(subject)))
            bodies = [body for body in bodies if not set(parameters).isdisjoint(free_symbols(body))][::-1]
        old = self.latest.get(key)
        if (
            old
            and bodies
            and is_array(old.body)
            and all(isinstance(body, Product) and not is_array(body) for body in bodies)
        ):
            return  # X = QR says something of X, and does not replace it
        is_repeated = bool(old and bodies and old.body == bodies[-1] and key in self._in_scope)
        if not is_repeated:
            self.sure.difference_update(
                (key, *self._dependants.pop(key, ())) if isinstance(key, Symbol) and old else (key,)
            )
        if bodies and not is_repeated:
            self.latest[key] = self.general[key] = Definition(body := bodies[-1], parameters)
            self._numbers.append(key)
            if isinstance(key, Symbol):
                self.worked_out.clear()
            for symbol in free_symbols(body):
                self._dependants[symbol].append(key)
            has_its_result = bool(chain.sides[-1].tokens)  # not if that stands in the words after the formula
            if has_its_result and (is_array(body) or not (key in self._in_scope or _is_supposed(chain))):
                self.sure.add(key)
                self._expiring[self._chains + (_CHAINS_FOR_AN_ARRAY if is_array(body) else _CHAINS_REMEMBERED)].append(
                    key
                )
        self._in_scope.add(key)


def _is_supposed(chain: Chain) -> bool:
    formula, language = chain.formula, any_language()
    return bool(
        language.pattern(FormulaWords.SUPPOSES, r"{}[^.:\n]{0,30}$").search(formula.before[-50:])
        or language.pattern(FormulaWords.ALTERNATIVE, r"[\s,*_]*{}").match(formula.after)
        or _lists_many(formula.tex)
    )


@lru_cache(maxsize=1)  # each row of a long formula asks
def _lists_many(tex: str) -> bool:
    texts = {token.text for token in tokenize(tex)}
    words = (word_of(text) for text in texts if word_of(text))
    return not texts.isdisjoint(_ONE_OF_MANY) or any(any_language().opens(FormulaWords.ALTERNATIVE, w) for w in words)
