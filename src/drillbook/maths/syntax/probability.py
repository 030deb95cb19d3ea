"""The parser's rules for probabilities and expectations."""

import re
from collections.abc import Sequence

from drillbook.maths.syntax.cursor import text_of
from drillbook.maths.syntax.expressions import Construct, Parser
from drillbook.maths.syntax.tokens import Token, split
from drillbook.maths.syntax.tree import Application, Call, Function, Node, NotUnderstood, Symbol, Unread

_NAME = r"\\(?:mathbb|mathbf|mathcal|mathsf) ?\{?([EPV])\}?|\\text\{([EP])\}|([EPp])|\\([Pp]r)"
_OPENINGS = (r"\mathbb", r"\mathbf", r"\mathsf", r"\text{E}", r"\text{P}", "E", "P", "p", r"\Pr", r"\pr")
_COMPLEMENT = r"\\(?:neg|bar|overline) ?\{?([A-Z](?:_\w)?)\}?|([A-Z](?:_\w)?)(?:\^\{?[cC]\}?|')"
_CONNECTIVES = ((("|",), Function.GIVEN), ((r"\cup",), Function.OR), ((",", r"\cap"), Function.AND))


def _probability(parser: Parser) -> Node | None:
    """Or an expectation, or a variance."""
    if parser.notation.only_letters:
        return None
    length = 1 if not parser.next.startswith(r"\math") else 4 if parser.peek(1) == "{" else 2
    written = text_of(parser.tokens[parser.at : parser.at + length][: len(parser.tokens) - parser.at - 1])
    if not (name := re.fullmatch(_NAME, written)):
        return None
    letter = next(filter(None, name.groups()))
    if letter == "E" and parser.peek(length) == "_":
        subscript = parser.within(parser.tokens[parser.at + length + 1 : -1])
        subscript.argument()
        if written != "E" or subscript.next == "[":  # it only says what is random. E_k(x) may be an energy
            length += 1 + subscript.at
    if parser.peek(length) not in ("(", "[") or (letter == "p" and not parser.notation.has_densities):
        return None
    parser.move_to(parser.at + length)
    inside = parser.enclosed()
    if letter not in "EV":
        return Call(Function.PROBABILITY, (_event(parser, inside),))
    (value, *conditions), _ = split(inside, ("|",))
    if len(conditions) == 1:
        return Application(Symbol(letter, "|" + text_of(conditions[0])), (parser.read(value),))
    return Call(Function.EXPECTATION if letter == "E" else Function.VARIANCE, (parser.read(inside),))


def _event(parser: Parser, tokens: Sequence[Token]) -> Node:
    if not tokens:
        raise NotUnderstood("an event is missing")
    if (tokens[0].text, tokens[-1].text) == (r"\{", r"\}") and split(tokens[1:-1], ("=", "<", ">", r"\le", r"\ge"))[1]:
        tokens = tokens if any(token.text == r"\{" for token in tokens[1:]) else tokens[1:-1]
    place = tokens[0].start, tokens[-1].end
    for marks, function in _CONNECTIVES:
        pieces, found = split(tokens, marks)
        if found and (function is not Function.GIVEN or len(found) == 1):
            return Call(function, tuple(_event(parser, piece) for piece in pieces)).placed(*place)
    if complement := re.fullmatch(_COMPLEMENT, text := text_of(tokens)):
        return Call(Function.NOT, (Unread(complement[1] or complement[2]).placed(*place),)).placed(*place)
    return Unread(text).placed(*place)


CONSTRUCTS: dict[str, Construct] = dict.fromkeys(_OPENINGS, _probability)
