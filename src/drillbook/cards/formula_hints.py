"""What a lone symbol stands for, and which symbols its formula is to use. Either tells "E = ?" from its namesakes."""

import re

from drillbook.cards import cues
from drillbook.cards.displays import Display
from drillbook.cards.equations import Equation, is_lone_symbol
from drillbook.cards.page import Page
from drillbook.cards.separators import line_content
from drillbook.maths import tex
from drillbook.maths.expression import NotUnderstood, TooLarge, parse

_MOST_SYMBOLS = 6
# Words, acronyms, differentials and units would be read as products of letters.
_NOT_ALGEBRA = re.compile(
    r"(?<![\\A-Za-z])(?:ln|log|sin|cos|tan|exp|Re|Im|(?<!rm\{)[A-Z]{3}\b|E\[|d(?=[ \\]*[A-Za-z]))|"
    r"\d\.\d|\\text|matrix\}"
)
_FUNCTION = re.compile(r"\\(?:sin|cos|tan|ln|log|exp)(?![A-Za-z])(?:_\{?\d+\}?)?|(?<![A-Za-z_])e(?=\^)")
_CONSTANTS = (r"\pi", "i", "j")


def meaning_of_left(page: Page, display: Display, equation: Equation) -> str:
    lines = (line.partition(":") for line in map(line_content, display.legend.split("\n")) if ":" in line)
    legend = {
        tex.fingerprint(span.text): (span.markdown, page.plain(words))
        for symbols, _, words in lines
        for span in page.masked.spans_in(symbols, "maths")
    }
    symbol, words = legend.get(tex.fingerprint(equation.left), ("", ""))
    name = re.split(r" [-–—] | \(|[,.]", words)[0]
    fair = (
        "$" not in name and cues.telling_words(name) and cues.word_count(name) <= 6 and not cues.SPELLS_OUT.search(name)
    )
    return f"{symbol}: {name}" if fair and is_lone_symbol(equation.left) else ""


def symbols_of_right(equation: Equation) -> str:
    """All of them or none, in alphabetical order, which says nothing of where each stands."""
    right = tex.split_at(equation.right, (",", r"\quad", r"\qquad"))[0]
    if (
        not is_lone_symbol(equation.left)
        or re.search(r"\\(?:frac|cos|sin)", equation.left)
        or _NOT_ALGEBRA.search(right)
    ):
        return ""
    try:
        nodes = parse(_FUNCTION.sub(lambda found: "(2)" if found[0] == "e" else " ", right)).walk()
    except (NotUnderstood, TooLarge):
        return ""
    arguments = re.findall(r"\\?[A-Za-z]+(?=[,)])", equation.left)
    names = {node.text for node in nodes if node.op == "name"} - {*_CONSTANTS, *arguments}
    # The factors of a plain product, or the terms of a plain sum, would be the whole answer.
    operations = {node.op for node in nodes} - {"name", "number", "group", "negative"}
    if operations in (set(), {"product"}, {"sum"}) or not 1 < len(names) <= _MOST_SYMBOLS:
        return ""
    return "*In terms of* " + ", ".join(
        f"${name}$" for name in sorted(names, key=lambda name: (name.lstrip("\\").lower(), name))
    )
