"""What a lone symbol stands for, and which symbols its formula is to use. Either tells "E = ?" from its namesakes."""

import re

from drillbook.cards.derived.equations import AskedEquation, up_to_its_remark
from drillbook.cards.page import Page
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Cases,
    Derivative,
    Group,
    Negative,
    Node,
    NotUnderstood,
    Number,
    Product,
    Sum,
    Symbol,
    TooLarge,
)
from drillbook.model.prompts import Prompt, PromptKind
from drillbook.notes.analysis.displays import Display
from drillbook.notes.analysis.symbols import is_lone_symbol
from drillbook.notes.language import Words, word_count
from drillbook.notes.markdown.line_content import line_content

_MOST_SYMBOLS = 6
# Words, acronyms, differentials and units would be read as products of letters.
_NOT_ALGEBRA = re.compile(
    r"(?<![\\A-Za-z])(?:ln|log|sin|cos|tan|exp|Re|Im|(?<!rm\{)(?:[A-Z]{3}|[TF][PN])\b|E\[|d(?=[ \\]*[A-Za-z]))|"
    r"\d\.\d|\\text|matrix\}"
)
_FUNCTION = re.compile(r"\\(?:sin|cos|tan|ln|log|exp)(?![A-Za-z])(?:_\{?\d+\}?)?|(?<![A-Za-z_])e(?=\^)")
_MEASURED = re.compile(r"-?\d+\.\d")
_GREEK = "alpha|beta|gamma|delta|epsilon|eta|theta|lambda|mu|rho|sigma|tau|phi|omega"
# A letter that stands alone. What is not captured is passed over: words, scripts and other commands.
_SYMBOL = re.compile(
    r"\\(?:text\w*|mathrm|mathbb|operatorname|begin|end)\{[^{}]*\}(?:\{[lcr]+\})?|[\^_](?:\{[^{}]*\}|\w)|"
    rf"((?:\\(?:vec|hat|bar|dot|mathbf|mathcal)\{{\\?[A-Za-z]+\}}|\\(?:{_GREEK})(?![A-Za-z])|[a-cf-zA-Z](?![A-Za-z]))"
    r"(?:_\{[^{}]*\}|_\w)?)|\\?[A-Za-z]+"
)
_IN_ANY_FORMULA = ("x", "y", "f", "n", "X", r"\mathbf{P}")
_CONSTANTS = (r"\pi", "i", "j")


def meaning_of_left(page: Page, display: Display, equation: AskedEquation) -> str:
    """What the legend calls a lone symbol on the left, unless that spells the formula out."""
    lines = (line.partition(":") for line in map(line_content, display.legend.split("\n")) if ":" in line)
    legend = {
        tex.fingerprint(span.text): (span.markdown, page.plain(words))
        for symbols, _, words in lines
        for span in page.masked.spans_in(symbols, "maths")
    }
    symbol, words = legend.get(tex.fingerprint(equation.left), ("", ""))
    name = re.split(r" [-–—] | \(|[,.]", words)[0]
    is_a_name = "$" not in name and page.language.telling_words(name) and word_count(name) <= 6
    fair = is_a_name and not page.language.has(Words.SPELLS_OUT, name)
    return f"{symbol}: {name}" if fair and is_lone_symbol(equation.left) else ""


def symbols_of_right(equation: AskedEquation) -> Prompt | None:
    """A hint with all the symbols of the right side where that leaves something to recall, or else one of them."""
    if not is_lone_symbol(equation.left) or re.search(r"\\(?:frac|cos|sin)", equation.left):
        return None
    right = up_to_its_remark(equation.right)
    given = {*_CONSTANTS, *re.findall(r"\\?[A-Za-z]+(?=[,)])", equation.left)}
    nodes = _algebra(right)
    names = [name for name in dict.fromkeys(tex_of(n) for n in nodes if isinstance(n, Symbol)) if name not in given]
    # The factors of a plain product, or the terms of a plain sum, would be the whole answer.
    operations = {type(node) for node in nodes} - {Symbol, Number, Group, Negative}
    if operations not in (set(), {Product}, {Sum}) and 1 < len(names) <= _MOST_SYMBOLS:
        # In alphabetical order, which says nothing of where each stands.
        names.sort(key=lambda name: (name.lstrip("\\").lower(), name))
        return Prompt(PromptKind.IN_TERMS_OF, ", ".join(f"${name}$" for name in names))
    if _MEASURED.match(right):
        return Prompt(PromptKind.GIVE_VALUE)
    symbols = names or [symbol for symbol in _SYMBOL.findall(right) if symbol and symbol not in given]
    others = list(
        dict.fromkeys(symbol for symbol in symbols if tex.fingerprint(symbol) not in tex.fingerprint(equation.left))
    )
    telling = [symbol for symbol in others if symbol not in _IN_ANY_FORMULA]
    return Prompt(PromptKind.INVOLVES, f"${telling[0]}$") if telling and len(others) > 1 else None


def _algebra(right: str) -> list[Node]:
    try:
        plain = _FUNCTION.sub(lambda found: "(2)" if found[0] == "e" else " ", right)
        nodes = [] if _NOT_ALGEBRA.search(right) else parse_text(plain, only_letters=True).walk()
    except (NotUnderstood, TooLarge):
        return []
    return [] if any(isinstance(node, Binder | Derivative | Application | Cases) for node in nodes) else nodes
