"""How letters are used in products, which tells an operator, such as the M of M(X + 2) = MX + 2, from a factor."""

from collections import Counter
from collections.abc import Iterable

from drillbook.maths.syntax.tree import Application, Group, Node, Number, Power, Product, Sign, Sum, Symbol


class Uses:
    """What follows each letter in some expressions."""

    def __init__(self, sides: Iterable[Node]) -> None:
        self.before_a_bracket: set[Symbol] = set()
        self.before_a_needless_bracket: set[Symbol] = set()  # one that a product could do without
        self.before_no_bracket: set[Symbol] = set()
        self._before_nothing: Counter[Symbol] = Counter()
        for node in (node for side in sides for node in side.walk()):
            if isinstance(node, Symbol):
                self._before_nothing[node] += 1
            elif isinstance(node, Application):
                self._before_nothing[node.function] -= 1
                self.before_a_bracket.add(node.function)
            elif isinstance(node, Product):
                for factor, sign, following in zip(node.factors, node.signs, node.factors[1:], strict=False):
                    if sign is Sign.NONE:
                        self._count(factor, following)

    def is_a_value(self, letter: Symbol) -> bool:
        """Whether a letter stands somewhere with nothing after it to act on."""
        return self._before_nothing[letter] > 0

    def _count(self, factor: Node, following: Node) -> None:
        letter = factor.base if isinstance(factor, Power) and factor.exponent == Number("2") else factor  # D²(X)
        if not isinstance(letter, Symbol):
            return
        self._before_nothing[letter] -= 1
        if isinstance(following.base if isinstance(following, Power) else following, Group):
            self.before_a_bracket.add(letter)
        else:
            self.before_no_bracket.add(letter)
        if isinstance(following, Group) and not isinstance(following.inner, Sum):
            self.before_a_needless_bracket.add(letter)
