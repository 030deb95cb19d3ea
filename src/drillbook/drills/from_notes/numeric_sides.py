"""Reads a side of an equation that is worked in numbers: without its units, and with known names put in."""

from collections.abc import Mapping, Sequence

from drillbook.drills.words import DrillWords
from drillbook.maths.evaluation.evaluate import CONSTANTS, IDENTITY, Definition
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.parser import Notation, parse
from drillbook.maths.syntax.tokens import Token, word_of
from drillbook.maths.syntax.tree import (
    FUNCTIONS_OF_CHANCE,
    Application,
    Binder,
    Derivative,
    Group,
    Node,
    Symbol,
    is_call,
)
from drillbook.notes.language import any_language


def is_an_or(token: str) -> bool:
    """After which the same value follows again, as in "0.25 or 25%"."""
    return token.endswith("}") and word_of(token).strip() in any_language().phrases(DrillWords.OR)


def read(tokens: Sequence[Token]) -> Node | None:
    """The side, less the units that follow its numbers. None if it cannot be read."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        if kept and is_an_or(tokens[at].text):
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
    except (tree.NotUnderstood, tree.TooLarge):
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
    """The side with its names put in. `names` holds what a name, or a whole expression such as XᵀX, stands for."""
    if (named := names.get(tree.ungrouped(node))) and depth < 5:
        return named if isinstance(named, Symbol) else Group(with_names(named, names, functions, depth + 1))
    if isinstance(node, Application):
        definition = functions.get(node.function)
        if not definition or len(definition.parameters) != len(node.arguments) or depth >= 5:
            return node
        arguments = (Group(with_names(each, names, functions, depth + 1)) for each in node.arguments)
        given: dict[Node, Node] = dict(zip(definition.parameters, arguments, strict=True))
        return Group(with_names(definition.body, {**names, **given}, functions, depth + 1))
    if isinstance(node, Binder | Derivative) or is_call(node, *FUNCTIONS_OF_CHANCE):
        return node
    return node.with_parts(lambda part: with_names(part, names, functions, depth))


def has_a_value(node: Node) -> bool:
    """Whether it holds nothing unknown. A name that opens with # is that of a number that was traced."""
    symbols = (part for part in node.walk() if isinstance(part, Symbol))
    are_known = all(each.base[0] == "#" or each in CONSTANTS or IDENTITY.fullmatch(each.base) for each in symbols)
    return are_known and not (node.holds(Application, Binder, Derivative) or node.calls(*FUNCTIONS_OF_CHANCE))
