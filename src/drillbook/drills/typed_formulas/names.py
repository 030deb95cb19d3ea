"""The symbols of a note's expression: how each is shown, and how it may be typed."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import product

from drillbook.drills.marking.notation import notation
from drillbook.drills.marking.symbols import KnownSymbol, formula_notation, in_formula_spelling
from drillbook.maths.evaluation.evaluate import CONSTANTS
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import FUNCTIONS_OF_CHANCE, Application, Derivative, Node, Symbol, is_call
from drillbook.notes.analysis.definitions import is_name

_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308"}
_ACCENTED = re.compile(rf"({'|'.join(_ACCENTS)}) ?\((.+)\)")
_ALSO_TYPED_AS = {"ell": ["l"], "epsilon": ["eps"]}
_SHORTEST_WORD = 4  # letters. In a word, capitals do not count
_COMPLEMENTS = (r"not\1", r"bar\1", r"\1^c", r"\1^C", r"\1'")
_NABLA = Symbol(r"\nabla")


def squeezed(tex: str) -> str:
    """As it may be typed, less all that is optional."""
    return re.sub("[ _()]", "", in_formula_spelling(tex))


@cache
def _letters() -> tuple[re.Pattern[str], dict[str, str]]:
    letters = {name: letter for letter, name in (notation()["greek"] | formula_notation()["letters"]).items()}
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(letters)})(?![A-Za-z])"), letters


def _shown(tex: str) -> str:
    pattern, letters = _letters()
    return pattern.sub(lambda found: letters[found[0]], in_formula_spelling(tex)).replace(" ", "")


def is_compound(node: Node) -> bool:
    """Whether it is one symbol to us, though it is written with several, as P(A|B), E[X²] and ∂L/∂w are."""
    if isinstance(node, Application):
        return node.function == _NABLA and is_name(node.arguments[0])
    return is_call(node, *FUNCTIONS_OF_CHANCE) or (isinstance(node, Derivative) and is_name(node.body))


@lru_cache(maxsize=1024)
def known_symbol(node: Node, is_a_function: bool = False) -> KnownSymbol:
    """Of a letter or a compound. A typeface or an arrow is no part of a name, since nobody types it."""
    if not isinstance(node, Symbol):
        return _compound(node)
    accented = _ACCENTED.fullmatch(in_formula_spelling(node.base))
    accent, letter = accented.groups() if accented else ("", node.base)
    plain, lower, marks = squeezed(letter), squeezed(node.lower), squeezed(node.upper)
    primes, upper = "'" * marks.count("'"), marks.replace("'", "")
    uppers = {"": [""], "*": ["^*", "*", "star", "^star"], "-": ["^-"]}.get(upper, ["^" + upper])
    scripts = [each for raised in uppers for each in (primes + lower + raised, raised + lower + primes)]
    letters = [plain, *_ALSO_TYPED_AS.get(plain, ()), *(["sigmoid"] if is_a_function and plain == "sigma" else [])]
    letters += [plain.lower(), plain.capitalize()] if len(word_of(node.base)) >= _SHORTEST_WORD else []
    forms = ("{0}{1}{2}", "{1}{0}{2}", "{1}{2}{0}")
    spellings = (form.format(accent, *parts) for parts in product(letters, scripts) for form in forms)
    name = unicodedata.normalize("NFC", re.sub("[()]", "", _shown(letter)) + _ACCENTS.get(accent, "")) + primes
    name += f"_{{{re.sub('[()]', '', _shown(node.lower))}}}" if lower else ""
    name += f"^{{{_shown(node.upper.replace(chr(39), ''))}}}" if upper else ""
    return KnownSymbol(name, tuple(dict.fromkeys(spellings)), is_a_function)


def _compound(node: Node) -> KnownSymbol:
    if isinstance(node, Derivative):
        orders = _differentiated(node)
        by, tops = squeezed(tex_of(node.variable)), _short_and_long(orders[-1].body)
        if orders[1:]:
            is_repeated = len({order.variable for order in orders}) == 1
            by = f"{by}^{len(orders)}" if is_repeated else "d".join(squeezed(tex_of(o.variable)) for o in orders[::-1])
            tops = [f"^{len(orders)}{top}" for top in tops]
        forms = ("d{0}/d{1}", "fracd{0}d{1}", "d/d{1}{0}", "fracdd{1}{0}", "nabla{1}{0}", "grad{1}{0}")
        typed = dict.fromkeys((*tops, *(top.replace("ell", "l") for top in tops)))
        spellings = [form.format(top, by) for top in typed for form in (*forms, "nabla{0}", "grad{0}")]
        return KnownSymbol(f"d{_plain(tops[0])}/d{_plain(by)}", tuple(spellings))
    if isinstance(node, Application):
        tops = _short_and_long(node.arguments[0])
        return KnownSymbol("∇" + _plain(tops[-1]), tuple(word + top for top in tops for word in ("nabla", "grad")))
    word, _, inside = in_formula_spelling(tex_of(node).replace(r"\cap", ",")).partition("(")
    word, inside = word.strip(), re.sub("[ _()]", "", inside)
    words = {"P": ("P", "p", "Pr")}.get(word, (word, word.lower()) if word[1:] else (word,))
    either_way = dict.fromkeys((inside, re.sub(r"^([^,|]+),([^,|]+)$", r"\2,\1", inside) if word == "P" else inside))
    joined = (each.replace(",", sign) for each in either_way for sign in ((",", "cap", "∩") if word == "P" else ","))
    insides = dict.fromkeys(re.sub("not([A-Z][0-9]?)", form, each) for each in joined for form in _COMPLEMENTS)
    name = re.sub("[{}]", "", _shown(tex_of(node))).replace("cap", "∩").replace("cup", "∪").replace("not", "¬")
    name = re.sub(r"([_^])\((\w)\)", r"\1\2", name)
    return KnownSymbol(name, tuple(f"{each}({text})" for each in words for text in insides))


def _plain(spelling: str) -> str:
    for name, letter in sorted(_letters()[1].items(), key=lambda item: -len(item[0])):
        spelling = spelling.replace(name, letter)
    return spelling


def _differentiated(node: Node) -> list[Derivative]:
    return [node, *_differentiated(node.body)] if isinstance(node, Derivative) else []


def _short_and_long(name: Node) -> list[str]:
    """J(θ) may be typed as J."""
    nodes = (name.function, name) if isinstance(name, Application) else (name,)
    return [squeezed(tex_of(node)) for node in nodes]


def symbols_in(node: Node) -> dict[Node, KnownSymbol]:
    """Its letters, functions and compounds, in reading order. A function is under `Application(f, ())`."""
    if is_compound(node) or isinstance(node, Symbol):
        return {} if node in CONSTANTS else {node: known_symbol(node)}
    found: dict[Node, KnownSymbol] = {}
    if isinstance(node, Application):
        found[Application(node.function, ())] = known_symbol(node.function, is_a_function=True)
    for part in node.arguments if isinstance(node, Application) else node.parts():
        found |= symbols_in(part)
    return found


def names_in(*nodes: Node) -> set[str]:
    """Those of their symbols."""
    return {symbol.name for node in nodes for symbol in symbols_in(node).values()}


def left_spellings(left: Node | None, tex: str) -> list[str]:
    """How a left side may be typed, squeezed. One may leave out its arguments and marks, but not change them."""
    found = [squeezed(tex)]
    if left and (is_compound(left) or isinstance(left, Symbol)):
        found += known_symbol(left).spellings
    if isinstance(letter := left.function if isinstance(left, Application) else left, Symbol):
        bare = re.sub(r"\\(?:wide)?(?:hat|bar|tilde)", "", letter.base)
        # The best value is θ* to some and θ̂ to others.
        is_best = letter.upper == "*" or "hat" in letter.base
        best = (Symbol(rf"\hat{{{bare}}}", letter.lower), Symbol(bare, letter.lower, "*")) if is_best else ()
        for each in (letter, Symbol(letter.base, letter.lower), Symbol(letter.base), Symbol(bare), *best):
            found += known_symbol(each).spellings if "'" not in letter.upper or each is letter else ()
    return list(dict.fromkeys(re.sub("[()]", "", each) for each in found if each))
