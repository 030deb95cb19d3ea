"""The formulas in which a letter stands for no number, or a product is no multiplication.

Each rule gives its reason, or nothing. They run once the shapes of the quantities are known.
"""

import re

from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.formulas.unclear_products import neighbours, without_a_power
from drillbook.drills.from_notes.spelling import around
from drillbook.drills.words import DrillWords, either
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tokens import word_of
from drillbook.maths.syntax.tree import Function, Group, Node, Power, Product, Sign, Sum, Symbol, is_call
from drillbook.notes.language import any_language

_A_STAR = re.compile(r"(?<![\^{0-9\s])\s*(?:\*|∗|\\ast\b)\s*(?![0-9\s}])")
_SIGNALS = frozenset("f g h u x w k G I K W X F H".split())
_CROSSED = frozenset(r"rF rp rv vB pE mB \muB EB EH JB lB LB \omegar".split())
_CAPITAL = r"(?:[A-Z]|\\Omega|\\mathcal[A-Z])(?:_\w+)?"
_BEFORE_A_SET = re.compile(r"\\(?:in|notin|subset(?:eq)?|c[au]p|setminus|trianglelefteq|triangleleft|oplus|dim)\(?\Z")
_AFTER_A_SET = re.compile(r"\\(?:subset|c[au]p|setminus|triangleleft|oplus)")
_AN_ENTRY = re.compile(r"(?<![\\A-Za-z])[A-DF-Za-z](?:_\w)?\[[ijkmnt](?: ?[-+] ?\w)?\]")
_A_MEAN_IN_ROUND_BRACKETS = re.compile(r"(?:\\mathbb ?\{?E\}?|E)(?:_\S+?)?(?:\\left)?\(")
_FUNCTION_LETTERS = ("f", r"\Gamma", r"\Phi")


def letter_for_a_set(reading: FormulaReading) -> str:
    """By its legend, or since the note writes x ∈ W or U ⊆ W."""
    names = (reading.left, *(each.key for each in reading.letters))
    sets = (name for name in names if re.fullmatch(_CAPITAL, name))
    name = next((name for name in sets if _is_a_set(name, reading)), "")
    return f"Its {name} stands for a set or a group, and not for a number." if name else ""


def _is_a_set(name: str, reading: FormulaReading) -> bool:
    if legend := reading.legend(name):
        of = either(DrillWords.PREPOSITION)
        noun = rf"(?:(?!{of} )[\w-]+ ){{0,3}}{{}}(?= {of} |[,(]| ?\Z)"  # as "a finite group", but not "size of the set"
        return any_language().pattern(DrillWords.STRUCTURE, noun).match(legend[0]) is not None
    near = (key for key in reading.formulas_nearby if name in key and "\\" in key and not re.search(r"P[(\[]|Pr", key))
    return any(
        (_BEFORE_A_SET.search(before) and not re.match(r"[\w(^]", after))
        or (_AFTER_A_SET.match(after) and not re.match(r"[A-Za-z_^]", before[-1:]))
        for key in near
        for before, after in around(name, key)
    )


def capitals_among_structures(reading: FormulaReading) -> str:
    """As W/U in a note on quotient groups."""
    are_capitals = all(re.fullmatch(r"[A-Z](?:_\w+)?", each.key) for each in reading.quantities)
    is_likely = are_capitals and reading.note.mentions(DrillWords.ON_STRUCTURES)
    return "Its letters may stand for sets or groups, and not for numbers." if is_likely else ""


def size_of_the_sample_space(reading: FormulaReading) -> str:
    """|Ω| counts outcomes, and is no absolute value."""
    sizes = (node.parts()[0] for node in reading.right.walk() if is_call(node, Function.ABS, Function.NORM))
    return r"Its \Omega stands for a set, and not for a number." if Symbol(r"\Omega") in sizes else ""


def convolution(reading: FormulaReading) -> str:
    """A star between two signals, in a note on convolution."""
    has_signals = sum(each.letter in _SIGNALS for each in reading.quantities) > 1
    has_a_star = has_signals and _A_STAR.search(reading.equality.written)
    is_likely = has_a_star and reading.note.mentions(DrillWords.ON_CONVOLUTION)
    return "Its star may be a convolution, and no multiplication." if is_likely else ""


def conjugation(reading: FormulaReading) -> str:
    """Among numbers, nobody would write a x a⁻¹."""
    pairs = ({each.written, Power(each.written, tree.Negative(tree.Number("1")))} for each in reading.letters)
    has_one = any(pair <= set(product.factors) for pair in pairs for product in reading.nodes(Product))
    return "It multiplies a letter by its own inverse, so its letters are no numbers." if has_one else ""


def cross_product(reading: FormulaReading) -> str:
    """As r × F in a note on vectors, though neither letter is marked as one."""
    letters = {each.written: each.letter for each in reading.letters}
    pairs = (letters.get(one, "") + letters.get(other, "") for one, other in _neighbours(reading, Sign.CROSS))
    is_likely = not _CROSSED.isdisjoint(pairs) and reading.note.mentions(DrillWords.ON_FIELDS)
    return "Its × may be a cross product of vectors." if is_likely else ""


def bracket_as_a_function(reading: FormulaReading) -> str:
    """As (f + g)(x)."""
    for before, after in _neighbours(reading, Sign.NONE):
        match before, after:
            case Group(inside), Group(Symbol() as variable) if inside.parts():
                return f"Its {tex_of(before)} may be a function of {tex_of(variable)}, and no factor."
    return ""


def power_of_a_function(reading: FormulaReading) -> str:
    """As bias²(w)."""
    for before, after in _neighbours(reading, Sign.NONE):
        match before, without_a_power(after):
            case Power(Symbol() as name), Group(Symbol() as variable) if word_of(name.base):
                return f"Its {tex_of(name)} may be a function of {tex_of(variable)}, and no factor."
    return ""


def undefined_function(reading: FormulaReading) -> str:
    """A letter before a bracket, if its legend calls it a function, or if it is f and has none."""
    letters = {each.written for each in reading.letters}
    for before, after in _neighbours(reading, Sign.NONE):
        if not (
            isinstance(before, Symbol) and before in letters and isinstance(bracket := without_a_power(after), Group)
        ):
            continue
        legend, of = reading.legend(tex_of(before)), either(DrillWords.PREPOSITION)
        is_said_to_be = legend and any_language().pattern(DrillWords.FUNCTION, rf"{{}}(?! {of}\b)").search(legend[0])
        is_a_factor = isinstance(bracket.inner, Sum) and tex_of(bracket.inner.terms[0]) == "1"  # as in f (1 − v/c)
        if is_said_to_be or (before.base in _FUNCTION_LETTERS and not legend and not is_a_factor):
            return f"Its {tex_of(before)} may be a function, which the note does not define."
    return ""


def function_and_number(reading: FormulaReading) -> str:
    """As the second s of s(x) s(1 − s(x)), which was read as a factor."""
    functions = {each.written.function for each in reading.quantities if isinstance(each.written, tree.Application)}
    name = next((each.name for each in reading.letters if each.written in functions), "")
    return f"Its {name} stands once for a function and once for a number." if name else ""


def direction(reading: FormulaReading) -> str:
    """In a note on vectors, a last factor with a hat: of the whole formula, or over its own letter, as in r̂/r²."""
    for hatted in (each for each in reading.letters if each.letter.startswith(r"\hat")):
        products = (path[-2] for path in hatted.places if path[1:] and isinstance(path[-2], Product))
        ended = [each for each in products if each.parts()[-1] == hatted.written]
        is_placed = reading.whole in ended or (ended and _is_over_its_own_letter(hatted, reading))
        if is_placed and reading.note.mentions(DrillWords.ON_FIELDS):
            return f"Its {hatted.name} may be a vector of unit length."
    return ""


def _is_over_its_own_letter(hatted: Quantity, reading: FormulaReading) -> bool:
    divisors = [part for quotient in reading.nodes(tree.Quotient) for part in quotient.bottom.walk()]
    return any(hatted.letter == r"\hat" + each.letter and each.written in divisors for each in reading.quantities)


def entry_of_a_sequence(reading: FormulaReading) -> str:
    """As x[n]."""
    entry = _AN_ENTRY.search(reading.equality.written.partition("=")[2])
    return f"Its {entry[0]} may be an entry of a sequence, and no product." if entry else ""


def power_of_an_expectation(reading: FormulaReading) -> str:
    """E(X − m)² mostly means E[(X − m)²]."""
    powers = (each for each in reading.nodes(Power) if each.base.holds(Sum))
    has_one = any(_A_MEAN_IN_ROUND_BRACKETS.match(reading.formula.tex, each.start) for each in powers)
    return "Its power may be taken before the expectation or after it." if has_one else ""


def letter_on_both_sides(reading: FormulaReading) -> str:
    """w = w − ηg gives w a new value, but w = √(w²) says something about the old one."""
    own = reading.expansion.quantities.get(reading.left)
    if own is None or reading.equality.is_an_assignment:
        return ""
    is_carried_over = any(all(isinstance(node, Sum | Product | Group) for node in path[:-1]) for path in own.places)
    has_a_gradient = any(re.search(r"\\nabla|\\partial", each.key) for each in reading.quantities)
    if is_carried_over and (has_a_gradient or reading.note.mentions(DrillWords.ON_UPDATES)):
        return ""
    return f"Its {own.name} stands on both sides, and the note does not say that it gets a new value."


def _neighbours(reading: FormulaReading, sign: Sign) -> list[tuple[Node, Node]]:
    return [pair for product in reading.nodes(Product) for pair in neighbours(product, sign)]


NON_NUMBERS = [
    letter_for_a_set,
    capitals_among_structures,
    size_of_the_sample_space,
    convolution,
    conjugation,
    cross_product,
    bracket_as_a_function,
    power_of_a_function,
    undefined_function,
    function_and_number,
    direction,
    entry_of_a_sequence,
    power_of_an_expectation,
    letter_on_both_sides,
]
