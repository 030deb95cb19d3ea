"""Reads the sides of an example's equations, with what the example and its note have named put in."""

from collections.abc import Mapping, Sequence

from drillbook.maths.evaluation.evaluate import CONSTANTS, IDENTITY, Definition
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.tokens import Token, word_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Derivative,
    Function,
    Group,
    Node,
    NotUnderstood,
    Symbol,
    TooLarge,
    is_call,
    ungrouped,
)

_OF_CHANCE = (Function.PROBABILITY, Function.EXPECTATION, Function.VARIANCE, Function.COVARIANCE)


def read(tokens: Sequence[Token]) -> Node | None:
    """Less the units that follow its numbers."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        if kept and word_of(tokens[at].text).strip() == "or":  # the same value again, in percent
            break
        if (
            word_of(tokens[at].text)
            and kept
            and (kept[-1].text[-1].isdigit() or (kept[-1].text == "}" and at + 1 == len(tokens)))
        ):
            at = _after_a_unit(tokens, at)
        else:
            kept.append(tokens[at])
            at += 1
    try:
        return parse(kept, Notation())
    except (NotUnderstood, TooLarge):
        return None


def _after_a_unit(tokens: Sequence[Token], at: int) -> int:
    texts = [token.text for token in tokens] + [""] * 5
    while word_of(texts[at]):
        at += 1
        if texts[at] == "^":
            at = texts.index("}", at) + 1 if texts[at + 1] == "{" and "}" in texts[at:] else at + 2
        at += texts[at] in ("/", r"\cdot") and bool(word_of(texts[at + 1]))
    return at


def with_names(node: Node, names: Mapping[Node, Node], functions: Mapping[Symbol, Definition], depth: int = 0) -> Node:
    """`names` holds what a name, or a whole expression such as XᵀX, stands for."""
    if (named := names.get(ungrouped(node))) and depth < 5:
        return named if isinstance(named, Symbol) else Group(with_names(named, names, functions, depth + 1))
    if isinstance(node, Application):
        definition = functions.get(node.function)
        if not definition or len(definition.parameters) != len(node.arguments) or depth >= 5:
            return node
        arguments = (Group(with_names(each, names, functions, depth + 1)) for each in node.arguments)
        given: dict[Node, Node] = dict(zip(definition.parameters, arguments, strict=True))
        return Group(with_names(definition.body, {**names, **given}, functions, depth + 1))
    if isinstance(node, Binder | Derivative) or is_call(node, *_OF_CHANCE):
        return node
    return node.with_parts(lambda part: with_names(part, names, functions, depth))


def has_a_value(node: Node) -> bool:
    """Once its names are put in."""
    for part in node.walk():
        is_known = isinstance(part, Symbol) and (
            part.base[0] == "#" or part in CONSTANTS or IDENTITY.fullmatch(part.base)
        )
        if (isinstance(part, Symbol | Application | Binder | Derivative) and not is_known) or is_call(
            part, *_OF_CHANCE
        ):
            return False
    return True
