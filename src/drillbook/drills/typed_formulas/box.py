"""Makes the key of a card's box, if we can be sure enough of its formula."""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import islice
from typing import NamedTuple, cast

from drillbook.drills.marking.formula import TypedTerm, number
from drillbook.drills.marking.formula_parser import parts_of
from drillbook.drills.marking.matrices import cells_of
from drillbook.drills.marking.points import Setting
from drillbook.drills.marking.symbols import KnownSymbol, Vocabulary
from drillbook.drills.typed_formulas.asked import AskedFormula, asked_formula
from drillbook.drills.typed_formulas.conventional_ties import CONVENTIONAL_TIES
from drillbook.drills.typed_formulas.key import FormulaKey, PackedShapes, PackedTerm, packed
from drillbook.drills.typed_formulas.names import known_symbol, left_spellings, names_in, symbols_in
from drillbook.drills.typed_formulas.reading import (
    are_close,
    places_with_a_value,
    proved_reading,
    readings_of,
    value_at,
)
from drillbook.drills.typed_formulas.refusals import is_a_calculation, is_refused
from drillbook.drills.typed_formulas.relations import NoteDefinition, name_defined, relations_of
from drillbook.drills.typed_formulas.shapes import (
    array_settings,
    counts_in,
    likely_arrays,
    shows_arrays,
    with_other_sizes,
)
from drillbook.maths.syntax.tree import Binder, Integral, Node, Number, Sum, Symbol, Transpose, ungrouped
from drillbook.model.card import Card
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_analysis import NoteAnalysis
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.analysis.stated_shapes import by_a_literal
from drillbook.notes.language import any_language

_MOST_SYMBOLS, _MOST_OTHER_SHAPES, _MOST_SHOWN = 12, 4, 6
_FEW_SYMBOLS = 3
_TERMS_OF_AN_OPEN_SUM = "3"  # as the evaluator in `maths` has it


class NoteBoxes:
    """The boxes of one note's cards. `doubted` are the ids of its formulas that have a finding."""

    def __init__(self, analysis: NoteAnalysis, maths: NoteMaths, doubted: Set[int]) -> None:
        self.analysis, self.maths, self.doubted = analysis, maths, doubted
        self._said: dict[FormulaWords, bool] = {}

    def key_for(self, card: Card) -> FormulaKey | None:
        """None if the card gets no box."""
        asked = None if card.findings else asked_formula(card, self.analysis, self.maths, lambda: self._by_text)
        if not asked or not asked.formula.is_ordinary or self.maths.is_on_logic:
            return None
        left = asked.left
        if left and (r"\int" in left.text or not (left.node or asked.is_left_shown)):
            return None  # an antiderivative has any constant, and a left side that is asked must be understood
        if is_a_calculation([*filter(None, [left]), *asked.rights]):
            return None
        shown = [side.node for side in asked.on_front]
        answers = [side.node for side in asked.rights if side.node and not is_refused(side) and side.node not in shown]
        if not any(map(_is_worth_typing, answers)) or len(names_in(*answers)) > _MOST_SYMBOLS:
            return None
        return _Box(self, asked, answers, card).key()

    def says(self, words: FormulaWords) -> bool:
        """Whether one of the words stands anywhere in the note."""
        if words not in self._said:
            self._said[words] = any_language().mentions(words, self._text)
        return self._said[words]

    @cached_property
    def oblong(self) -> set[str]:
        """The matrices that the note gives unequal sides."""
        stated = [*self.maths.shapes_in_words, *map(by_a_literal, self.maths.chains)]
        return {known_symbol(name).name for each in stated for name, shape in each if shape and shape[0] != shape[1]}

    @cached_property
    def _by_text(self) -> dict[str, list[Formula]]:
        formulas: dict[str, list[Formula]] = {}
        for formula in self.analysis.formulas.values():
            formulas.setdefault(formula.span.text.strip(), []).append(formula)
        return formulas

    @cached_property
    def _text(self) -> str:
        return f"{self.analysis.note.name}\n{self.analysis.note.text}".lower()


def _is_worth_typing(node: Node) -> bool:
    has_a_letter = any(not symbol.is_a_function for symbol in symbols_in(node).values())
    return has_a_letter and not name_defined(ungrouped(node))


class _Proved(NamedTuple):
    setting: Setting
    terms: dict[Node, TypedTerm]


class _Box:
    def __init__(self, note: NoteBoxes, asked: AskedFormula, answers: list[Node], card: Card) -> None:
        self.note, self.asked, self.card = note, asked, card
        self.answers = sorted(dict.fromkeys(answers), key=lambda node: not _is_worth_typing(node))
        self.names = names_in(*answers)
        left = asked.left
        self.left = left.node if left and left.node and not (left.node.holds(Integral) or is_refused(left)) else None
        self.relations = relations_of(asked, self.names, note.maths, note.doubted)
        self.on_front = [side.node for side in asked.on_front if side.node and side.node.parts()][-_MOST_SHOWN:]
        defined = (node for each in self.relations.definitions for node in each[:2])
        self.symbols: dict[str, KnownSymbol] = {}
        for node in filter(None, (*self.answers, self.left, *defined, *self.on_front)):
            for symbol in symbols_in(node).values():
                self.symbols.setdefault(symbol.name, symbol)
        self.order = list(self.symbols)

    def vocabulary(self, setting: Setting) -> Vocabulary:
        bare = Vocabulary(list(self.symbols.values()), bool(setting.shapes))
        binder = next((part for node in self.answers for part in node.walk() if isinstance(part, Binder)), None)
        if not binder:
            return bare
        ends = [readings_of(limit, bare) for limit in binder.limits] or [[number("1")], [number(_TERMS_OF_AN_OPEN_SUM)]]
        index = TypedTerm("symbol", text=known_symbol(binder.variable).name)
        return bare._replace(usual_range=(index, *(end[0] for end in ends))) if all(ends) else bare

    def settings(self) -> Iterator[Setting]:
        """The likeliest first. Numbers come last, and only if the formula itself shows no array."""
        arrays, nodes = self.note.maths.hints.arrays, [node for node in self.answers if node != Number("0")]
        # A name on the left has any shape. Another expression there tells more of the shapes.
        nodes += [self.left] if self.left and not name_defined(self.left) and self.left != Number("0") else []
        likely = likely_arrays(nodes, arrays, self.note.says(FormulaWords.ON_MATRICES))
        if shows_arrays(nodes):
            yield from array_settings(nodes, likely, arrays)
        else:  # vectors that are only added and scaled follow the laws of numbers
            yield from filter(_has_a_matrix, array_settings(nodes, likely, arrays))
        if not shows_arrays(self.answers):
            yield Setting({}, counts_in(nodes))

    def proved(self, guess: Setting) -> _Proved | None:
        """The answers that have values under this guess, if the first has."""
        vocabulary = self.vocabulary(guess)
        for setting in with_other_sizes(guess) if guess.shapes else [guess]:
            if first := proved_reading(self.answers[0], vocabulary, setting):
                rest = {node: proved_reading(node, vocabulary, setting) for node in self.answers[1:]}
                return _Proved(setting, {self.answers[0]: first} | {node: term for node, term in rest.items() if term})
        return None

    def key(self) -> FormulaKey | None:
        guesses = list(self.settings())
        if not (guesses and readings_of(self.answers[0], self.vocabulary(guesses[0]))):
            return None
        found = next(filter(None, map(self.proved, guesses)), None)
        if not found or not all(_depends_on_all(term, found.setting) for term in islice(found.terms.values(), 1)):
            return None
        setting, terms = found
        vocabulary = self.vocabulary(setting)
        place, cells = next(iter(places_with_a_value(terms[self.answers[0]], setting)))
        definitions = [(each, self.body_of(each, vocabulary, setting)) for each in self.relations.definitions]
        unread = [each for each, body in definitions if not body]
        is_whole = all(side.node in (*terms, *self.on_front) for side in self.asked.rights) and self.asked.is_exact
        left, left_term = self.asked.left, self.left and next(iter(readings_of(self.left, vocabulary)), None)
        key: FormulaKey = {
            "symbols": [(symbol.name, *symbol.spellings) for symbol in self.symbols.values()],
            "functions": self.places(name for name, symbol in self.symbols.items() if symbol.is_a_function),
            "listed": self.places(sorted(self.names, key=str.lower)) if self.may_list_symbols() else [],
            "answers": [packed(term, self.order) for term in terms.values()],
            "firm": [at for at, node in enumerate(terms) if is_whole and self.is_firm(node, unread, found)],
            "check": (place, float(f"{math.hypot(*cells):.6g}")),
            "left": left_spellings(left.node, left.text) if left else [],
            "needs_left": not (self.asked.is_left_shown or name_defined(left.node if left else None)),
            "shown": self.all_packed(self.on_front, vocabulary),
            "others": self.all_packed(self.relations.others, vocabulary),
            "definitions": [
                (self.order.index(each.name), self.places(each.parameters), packed(body[0], self.order), body[1])
                for each, body in definitions
                if body
            ],
            "range": [packed(term, self.order) for term in vocabulary.usual_range],
            "shapes": self.packed_shapes(setting),
            "other_shapes": self.other_shapes(guesses, setting),
            "counts": self.places(setting.counts),
            "is_entrywise": setting.is_entrywise,
            "symmetric": self.places(self.may_be_symmetric(setting)),
            "laws": list(self.laws(setting)),
        }
        if key["needs_left"] and not left_term:
            return None
        key = cast(FormulaKey, {name: value for name, value in key.items() if value})
        if left_term:
            key["left_term"] = packed(left_term, self.order)
        return key

    def places(self, names: Iterable[str]) -> list[int]:
        return [self.order.index(name) for name in names if name in self.symbols]

    def all_packed(self, nodes: Sequence[Node], vocabulary: Vocabulary) -> list[PackedTerm]:
        return [packed(term, self.order) for node in nodes for term in readings_of(node, vocabulary)[:1]]

    def packed_shapes(self, setting: Setting) -> PackedShapes:
        return [(self.order.index(name), *shape) for name, shape in setting.shapes.items()]

    def other_shapes(self, guesses: list[Setting], chosen: Setting) -> list[PackedShapes]:
        def roles(setting: Setting) -> dict[str, tuple[bool, bool]]:
            return {name: (rows > 1, columns > 1) for name, (rows, columns) in setting.shapes.items()}

        def keeps_matrices(setting: Setting) -> bool:
            return all(roles(setting).get(name) == roles(chosen).get(name) for name in self.note.oblong)

        distinct = {
            repr(roles(each)): each for each in guesses if roles(each) != roles(chosen) and keeps_matrices(each)
        }
        fewest_first = sorted(distinct.values(), key=lambda setting: len(setting.shapes))
        return list(map(self.packed_shapes, fewest_first[:_MOST_OTHER_SHAPES]))

    def body_of(self, given: NoteDefinition, vocabulary: Vocabulary, setting: Setting) -> tuple[TypedTerm, bool] | None:
        """Its reading, and whether that is proved and the definition sure."""
        if given.is_sure and (term := proved_reading(given.body, vocabulary, setting)):
            return term, True
        return next(((term, False) for term in readings_of(given.body, vocabulary)), None)

    def is_firm(self, answer: Node, unread: list[NoteDefinition], found: _Proved) -> bool:
        """Whether nothing ties its symbols to each other but the definitions that the card has."""
        names, setting = names_in(answer), found.setting
        has_other_laws = self.note.maths.hints.is_abstract or not self.note.maths.constrained.isdisjoint(answer.walk())
        if has_other_laws or any(rule(answer) for rule in CONVENTIONAL_TIES):
            return False
        if any(each.name in names and each.needs <= names for each in unread):
            return False
        equations = [*self.relations.equations, *((answer, other) for other in found.terms if other != answer)]
        equations += [(self.left, answer)] if self.left and not name_defined(self.left) else []
        ties = (pair for pair in equations if set() < names_in(*pair) <= names)
        return all(_is_an_identity(pair, self.vocabulary(setting), setting) for pair in ties)

    def may_list_symbols(self) -> bool:
        """The symbols of F = ma are its answer. Those of a formula with more to it are not."""
        leaves = [part for part in self.answers[0].walk() if not part.parts() or isinstance(part, Transpose)]
        on_front = names_in(*(side.node for side in self.asked.on_front if side.node))
        is_long = len(self.names) > _FEW_SYMBOLS and self.answers[0].holds(Sum)
        return self.names <= on_front or is_long or len(leaves) >= len(self.names) + 2

    def says_nearby(self, words: FormulaWords) -> bool:
        formula = self.asked.formula
        nearby = f"{self.card.front} {self.card.back} {formula.before} {formula.after}"
        return any_language().mentions(words, nearby.lower())

    def may_be_symmetric(self, setting: Setting) -> list[str]:
        """A matrix that the formula transposes is not, unless it must be square or the words nearby say so."""
        is_said = self.says_nearby(FormulaWords.SAID_TO_BE_SYMMETRIC)
        inner = (part.inner for node in self.answers for part in node.walk() if isinstance(part, Transpose))
        turned = set() if is_said else {known_symbol(each).name for each in inner if isinstance(each, Symbol)}
        matrices = ((name, shape) for name, shape in setting.shapes.items() if 1 not in shape)
        return [name for name, (r, c) in matrices if r == c or name not in {*turned, *self.note.oblong}]

    def laws(self, setting: Setting) -> Iterator[str]:
        if not setting.shapes:
            return
        may_be_square = self.note.oblong.isdisjoint(name for name, shape in setting.shapes.items() if 1 not in shape)
        if may_be_square:
            yield "square"
        says = self.note.says if may_be_square else self.says_nearby
        if says(FormulaWords.ORTHONORMAL) or not {"Q", "U", "V"}.isdisjoint(setting.shapes):
            yield "orthonormal"
        if says(FormulaWords.COMMUTING) or not {"D", "Λ"}.isdisjoint(setting.shapes):
            yield "commuting"


def _has_a_matrix(setting: Setting) -> bool:
    return any(1 not in shape for shape in setting.shapes.values())


def _is_an_identity(pair: tuple[Node, Node], vocabulary: Vocabulary, setting: Setting) -> bool:
    one, other = (next(iter(readings_of(node, vocabulary)), None) for node in pair)
    if not (one and other):
        return False
    values = [(cells, value_at(other, setting, at)) for at, cells in islice(places_with_a_value(one, setting), 3)]
    return bool(values) and all(value is not None and are_close(cells, cells_of(value)) for cells, value in values)


def _depends_on_all(term: TypedTerm, setting: Setting) -> bool:
    """A symbol that cancels was misread, as the P of TP/(TP + FP) is."""
    parts = parts_of(term)
    indices = {part.operands[1] for part in parts if part.kind in ("sum", "prod")}
    functions = {part.operands[0] for part in parts if part.kind == "apply"}
    values = list(islice(places_with_a_value(term, setting), 6))

    def renamed(part: TypedTerm, symbol: TypedTerm) -> TypedTerm:
        if part == symbol:
            return part._replace(text="~" + part.text)
        return part._replace(operands=tuple(renamed(operand, symbol) for operand in part.operands))

    def matters(symbol: TypedTerm) -> bool:
        name, other = symbol.text, renamed(term, symbol)
        shapes = {**setting.shapes, "~" + name: setting.shapes[name]} if name in setting.shapes else setting.shapes
        changed = setting._replace(shapes=shapes, counts=[*setting.counts, *("~" + each for each in setting.counts)])
        others = ((cells, value_at(other, changed, place)) for place, cells in values)
        is_the_identity = setting.shapes.get(name) == (1, 1)
        return is_the_identity or any(new is None or not are_close(cells, cells_of(new)) for cells, new in others)

    return all(map(matters, {part for part in parts if part.kind == "symbol"} - indices - functions))
