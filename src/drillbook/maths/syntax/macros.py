"""The user's own TeX macros, read from a preamble or a note and expanded at build time.

A `\\newcommand` on a card would leak into every later card that Anki shows, in any deck. Expanded text cannot.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from drillbook.maths.syntax.tex import without_comments
from drillbook.maths.syntax.tokens import COMMAND, TOKEN
from drillbook.model import limits
from drillbook.model.problems import Refused

_NAME = re.compile(COMMAND)
_DEFINES = re.compile(r"\\(?:(?:re)?new(?:command|environment)|providecommand|Declare|def\b|let\b|require|usepackage)")
_ENDS_IN_WORD = r"\\[A-Za-z]+"
# The commands that Anki's MathJax knows only after \require{physics}, and that no other package has.
PHYSICS = frozenset(
    "\\" + name
    for name in """abs absolutevalue acomm anticommutator Bqty bqty comm commutator cp cross crossproduct curl dd
    derivative differential divergence dmat dotproduct dv dyad ev eval evaluated expectationvalue expval fdv
    flatfrac grad gradient imat innerproduct ip laplacian matrixel matrixquantity mdet mel mqty norm op
    order outerproduct partialderivative pb pdv pmqty bmqty vmqty pqty qc qq qqtext qty quantity rank Res
    smqty Tr tr Trace trace va var vb vdot vectorarrow vectorbold vectorunit vqty vu xmat zmat erf sech csch
    arccot arcsec arccsc""".split()
)


class Macro(NamedTuple):
    """The tokens that a command stands for. `default` is the value of a first argument that is left out."""

    body: tuple[str, ...]
    arguments: int = 0
    default: tuple[str, ...] | None = None
    final: bool = False  # a \let of a built-in command, which a later definition must not change


class _Tokens:
    """A stack, so that an expansion is pushed back in time proportional to its own length."""

    def __init__(self, tex: str) -> None:
        self.stack = [re.sub(r"\s", "", token) if token[-1] == "}" else token for token in TOKEN.findall(tex)][::-1]

    def peek(self) -> str:
        while self.stack and self.stack[-1].isspace():
            self.stack.pop()
        return self.stack[-1] if self.stack else ""

    def accept(self, token: str) -> bool:
        if found := self.peek() == token:
            self.stack.pop()
        return found

    def until(self, closer: str) -> tuple[str, ...]:
        taken, depth = [], 0
        while self.stack and ((token := self.stack.pop()) != closer or depth):
            depth += (token == "{") - (token == "}")
            taken.append(token)
        return tuple(taken)

    def argument(self) -> tuple[str, ...]:
        if self.accept("{"):
            return self.until("}")
        return (self.stack.pop(),) if self.peek() else ()

    def optional(self) -> tuple[str, ...] | None:
        return self.until("]") if self.accept("[") else None

    def name(self) -> str:
        return "".join(self.argument()).strip()


class Macros:
    """The macros of a vault or of a note, by their commands."""

    def __init__(self, preamble: str = "") -> None:
        self.table: dict[str, Macro] = {}
        self.physics = False
        self._for_embedded: dict[str, tuple[list[str], Macros]] = {}
        self.learn(preamble)

    def extended(self, formulas: list[str]) -> "Macros":
        """These macros and those that the formulas define, which in Obsidian hold for the rest of the note."""
        defining = list(filter(_DEFINES.search, formulas))
        if not defining:
            return self
        macros = Macros()
        macros.table, macros.physics = dict(self.table), self.physics
        macros.learn("\n".join(defining))
        return macros

    def for_embedded(self, source: str, formulas: list[str]) -> "Macros":
        """As `extended`, but a note that is embedded many times is searched for definitions once."""
        known = self._for_embedded.get(source)
        if known is None or known[0] is not formulas:
            known = self._for_embedded[source] = formulas, self.extended(formulas)
        return known[1]

    def learn(self, tex: str) -> None:
        """Adds the definitions in a text."""
        tokens = _Tokens(without_comments(tex))
        while tokens.stack:
            if reader := _READERS.get(tokens.stack.pop()):
                reader(self, tokens)

    def expand(self, tex: str) -> str:
        """`tex` with no macro or definition left in it. One that has none comes back unchanged."""
        if len(tex) > limits.FORMULA_CHARACTERS:
            raise Refused("too-large", f"A formula is over {limits.FORMULA_CHARACTERS:,} characters long.", "Split it.")
        if (self.table and not self.table.keys().isdisjoint(_NAME.findall(tex))) or _DEFINES.search(tex):
            tex = self._expand(tex)
        return rf"\require{{physics}}{tex}" if self.physics and not PHYSICS.isdisjoint(_NAME.findall(tex)) else tex

    def _expand(self, tex: str) -> str:
        tokens, output, expansions, pushed = _Tokens(without_comments(tex)), [""], 0, 0
        # A long formula may use more macros, and a short one that never ends is still stopped at once.
        most_expansions = limits.MACRO_EXPANSIONS + limits.MACRO_EXPANSIONS_A_TOKEN * len(tokens.stack)
        most_pushed = min(limits.MACRO_TOKENS, limits.FORMULA_CHARACTERS + 5 * most_expansions)
        while tokens.stack:
            token = tokens.stack.pop()
            if token in _READERS and token != r"\require":
                _READERS[token](Macros(), tokens)
                continue
            macro = self.table.get(token)
            if macro is None or macro.final:
                text = token if macro is None else "".join(macro.body)
                output.append(" " + text if text[:1].isalpha() and re.fullmatch(_ENDS_IN_WORD, output[-1]) else text)
                continue
            body = _substitute(macro, tokens)
            expansions, pushed = expansions + 1, pushed + len(body)
            if expansions > most_expansions or pushed > most_pushed:
                raise Refused("macro", f"The macro {token} expands without end.", "Check that it does not use itself.")
            tokens.stack += reversed(body)
        return "".join(output)

    def _command(self, tokens: _Tokens) -> None:
        tokens.accept("*")
        name = tokens.name()
        count, default = _count(tokens.optional()), tokens.optional()
        self.table[name] = Macro(tokens.argument(), count, default)

    def _environment(self, tokens: _Tokens) -> None:
        name = tokens.name()
        count, default = _count(tokens.optional()), tokens.optional()
        self.table[rf"\begin{{{name}}}"] = Macro(tokens.argument(), count, default)
        self.table[rf"\end{{{name}}}"] = Macro(tokens.argument())

    def _operator(self, tokens: _Tokens) -> None:
        star = ("*",) if tokens.accept("*") else ()
        name = tokens.name()
        self.table[name] = Macro((r"\operatorname", *star, "{", *tokens.argument(), "}"))

    def _delimiters(self, tokens: _Tokens) -> None:
        name, left, right = tokens.name(), tokens.argument(), tokens.argument()
        self.table[name] = Macro((r"\left", *left, "#", "1", r"\right", *right), 1, final=False, default=_STARRED)

    def _delimiters_with_body(self, tokens: _Tokens, has_outer_code: bool = False) -> None:
        name, count = tokens.name(), _count(tokens.optional())
        before = tokens.argument() if has_outer_code else ()
        left, right = tokens.argument(), tokens.argument()
        after = tokens.argument() if has_outer_code else ()
        body = [token for token in tokens.argument() if token != r"\delimsize"]
        self.learn("".join(body))  # as \given is defined inside \set
        self.table[name] = Macro((*before, r"\left", *left, *body, r"\right", *right, *after), count, _STARRED)

    def _def(self, tokens: _Tokens) -> None:
        name, parameters = tokens.name(), tokens.until("{")
        self.table[name] = Macro(tokens.until("}"), min(9, parameters.count("#")))

    def _let(self, tokens: _Tokens) -> None:
        name, _, target = tokens.name(), tokens.accept("="), tokens.name()
        self.table[name] = self.table.get(target, Macro((target,), final=True))

    def _package(self, tokens: _Tokens) -> None:
        tokens.optional()
        self.physics |= "physics" in re.findall(r"\w+", tokens.name())


# Marks a paired delimiter, which may be followed by a star or a size that changes nothing here.
_STARRED = ("*",) * 2
_READERS: dict[str, Callable[[Macros, _Tokens], None]] = {
    r"\newcommand": Macros._command,
    r"\renewcommand": Macros._command,
    r"\providecommand": Macros._command,
    r"\newenvironment": Macros._environment,
    r"\renewenvironment": Macros._environment,
    r"\DeclareMathOperator": Macros._operator,
    r"\DeclarePairedDelimiter": Macros._delimiters,
    r"\DeclarePairedDelimiters": Macros._delimiters,
    r"\DeclarePairedDelimiterX": Macros._delimiters_with_body,
    r"\DeclarePairedDelimiterXPP": partial(Macros._delimiters_with_body, has_outer_code=True),
    r"\def": Macros._def,
    r"\let": Macros._let,
    r"\require": Macros._package,
    r"\usepackage": Macros._package,
}


def _count(option: tuple[str, ...] | None) -> int:
    digit = "".join(option or ()).strip()
    return int(digit) if re.fullmatch("[0-9]", digit) else 0


def _substitute(macro: Macro, tokens: _Tokens) -> list[str]:
    arguments: list[tuple[str, ...]] = []
    if macro.default is _STARRED:
        tokens.accept("*")
        tokens.optional()
    elif macro.default is not None:
        given = tokens.optional()
        arguments.append(macro.default if given is None else given)
    arguments += [tokens.argument() for _ in range(macro.arguments - len(arguments))]
    body: list[str] = []
    for token in macro.body:
        if body and body[-1] == "#" and token in "123456789"[: len(arguments)]:
            body[-1:] = arguments[int(token) - 1]
        else:
            body.append(token)
    return body
