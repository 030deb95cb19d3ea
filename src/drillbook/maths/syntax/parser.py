"""Reads an expression into a tree. It joins the core in `expressions.py` to the constructs that are built on that."""

from collections.abc import Sequence
from functools import lru_cache

from drillbook.maths.syntax import calculus, constructs, probability
from drillbook.maths.syntax.expressions import Notation, Parser, name_of
from drillbook.maths.syntax.tokens import Token, tokenize
from drillbook.maths.syntax.tree import Node, TooLarge
from drillbook.model import limits

__all__ = ["Notation", "name_of", "parse", "parse_text"]

_CONSTRUCTS = {**constructs.CONSTRUCTS, **calculus.CONSTRUCTS, **probability.CONSTRUCTS}


def parse(tokens: Sequence[Token], notation: Notation) -> Node:
    """The tree of the tokens. Raises NotUnderstood or TooLarge."""
    if tokens and tokens[-1].end - tokens[0].start > limits.EXPRESSION_CHARACTERS:
        raise TooLarge(f"it is over {limits.EXPRESSION_CHARACTERS:,} characters long")
    habits = notation.only_letters, notation.has_densities, notation.has_number_factors
    node, maybe_applied = _parsed(tuple(tokens), notation.functions, habits)
    notation.maybe_applied |= maybe_applied
    return node


@lru_cache(maxsize=1024)  # notes repeat their left sides, and the cards and drills ask for what the checks have read
def _parsed(
    tokens: tuple[Token, ...], functions: frozenset[str], habits: tuple[bool, bool, bool]
) -> tuple[Node, set[str]]:
    notation = Notation(functions, *habits)
    node = Parser([token for token in tokens if token.text != r"\quad"], notation, _CONSTRUCTS).whole()
    return node, notation.maybe_applied


@lru_cache(maxsize=2048)
def parse_text(tex: str, only_letters: bool = False) -> Node:
    """The tree of a text that stands alone. Raises NotUnderstood or TooLarge."""
    functions = frozenset(() if only_letters else "f")
    return parse(tokenize(tex, only_letters), Notation(functions, only_letters))
