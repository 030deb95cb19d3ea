"""Tells whether two questions may stand on one paper. A false alarm costs only one of many cards, so it is wary."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property

from drillbook.apps.exam.question import Question
from drillbook.cards.derived.compared_text import ComparedText
from drillbook.drills.builtin.topics import kinds_stated_in
from drillbook.maths.syntax import tex
from drillbook.maths.syntax.tokens import TOKEN
from drillbook.notes.language import any_language

_SAMPLED = 300  # answers, to learn which words all of them use
_COMMON_SHARE, _COMMON_COUNT = 0.2, 3
_PASSAGE = 6  # words in a row
_TELLING_SIDE = 6  # tokens. A shorter side, such as X^TX, is a part of many formulas
_TELLING_OUTLINE = 8
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w+")
_DRESS = re.compile(r"\\(?:math(?:bf|rm|it|sf)|boldsymbol|bm|text|operatorname|displaystyle|left|right)(?![A-Za-z])|&")
_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{(?:align|gather|split|equation|multline)\w*\*?\}")
_BETWEEN_EQUATIONS = re.compile(r",?\s*\\(?:q?quad|implies|iff|Rightarrow)(?![A-Za-z])")
_LETTER = re.compile(r"[A-Za-z]|\\(?:(?:var)?(?:epsilon|theta|phi)|alpha|beta|gamma|lambda|mu|sigma|omega)")
_SAME_SIGN = {
    "\\lVert": "\\|",
    "\\rVert": "\\|",
    "\\mid": "|",
    "\\ln": "\\log",
    "\\top": "T",
    "\\intercal": "T",
    "\\dfrac": "\\frac",
    "\\tfrac": "\\frac",
    "\\cdot ": "",
    "\\approx": "=",
}


class Compared:
    """A question as words and formulas. The `common` words are in so many answers that they tell none apart."""

    def __init__(self, question: Question, common: Set[str]) -> None:
        self.question, self._common = question, common
        self.asks, self._shows, self._answer = (ComparedText(any_language(), text) for text in question.wording)

    @cached_property
    def shown_words(self) -> Set[str]:
        return self._shows.words

    @cached_property
    def all_words(self) -> Set[str]:
        return self.asks.words | self._answer.words

    @cached_property
    def answer_words(self) -> Set[str]:
        """Those that the learner has to come up with."""
        return self._answer.words - self.shown_words - self._common

    @cached_property
    def numbers(self) -> Set[str]:
        return {word for word in self._answer.words if word.isdigit()}

    @cached_property
    def shown_formulas(self) -> str:
        return _as_text(self.question.wording.shows)

    @cached_property
    def shown_sides(self) -> list[list[str]]:
        return [side.split() for sides in _equations(self.question.wording.shows) for side in sides]

    @cached_property
    def answer_formulas(self) -> Set[str]:
        """The equations and the longer sides that the learner has to come up with."""
        return {each for each in _telling_parts(self.question.wording.answer) if each not in self.shown_formulas}

    @cached_property
    def stated_kinds(self) -> Set[str]:
        """The built-in drills whose formula its answer states."""
        return set(kinds_stated_in([found[1] or found[2] for found in _FORMULA.finditer(self.question.wording.answer)]))

    @cached_property
    def prints_a_formula(self) -> bool:
        """One in letters, and not only the matrices and the numbers that are given."""
        rights = (side for sides in _equations(self.question.wording.shows) for side in sides[1:])
        return any(_outlines([side for side in rights if "\\begin" not in side]))

    @cached_property
    def shown_passages(self) -> Set[str]:
        return _passages(self.question.wording.shows)

    @cached_property
    def answer_passages(self) -> Set[str]:
        return _passages(self.question.wording.answer) - self.shown_passages - self._common


def common_words(answers: Sequence[str]) -> Set[str]:
    """The words and passages that many of these answers share."""
    sample = answers[:: len(answers) // _SAMPLED + 1]
    counts = Counter(word for each in sample for word in (*ComparedText(any_language(), each).words, *_passages(each)))
    return {word for word, times in counts.items() if times > max(_COMMON_COUNT, _COMMON_SHARE * len(sample))}


def same_card(one: Compared, other: Compared) -> bool:
    """Two clozes of one text, or a built-in drill that two vaults hold."""
    first, second = one.question, other.question
    return (first.id, first.source) == (second.id, second.source) or bool(first.title and first.title == second.title)


def same_question(one: Compared, other: Compared) -> bool:
    """However each is worded, and in whichever note it stands."""
    if one.question.wording.asks == other.question.wording.asks:
        return True
    is_drawn = "drill" in (one.question.kind, other.question.kind)
    return (
        not is_drawn
        and bool(one.asks.terms)
        and (one.asks.terms, one.asks.sides) == (other.asks.terms, other.asks.sides)
    )


def same_example(one: Compared, other: Compared) -> bool:
    """A worked example and its drill with other numbers, or either and the built-in drill of its formula."""
    first, second = one.question, other.question
    if first.example and second.built_in in one.stated_kinds:
        return True
    is_in_one_place = bool(first.example) and (first.source, first.example) == (second.source, second.example)
    return is_in_one_place and first.kind != second.kind


def same_formula(one: Compared, other: Compared) -> bool:
    """Both answers hold it, as with a formula and its derivation, or its drill."""
    return not one.answer_formulas.isdisjoint(other.answer_formulas)


def same_answer(one: Compared, other: Compared) -> bool:
    """Two questions on one subject, of which the second says most of what the first wants."""
    if one.numbers and other.numbers and one.numbers.isdisjoint(other.numbers):
        return False
    if not one.answer_passages.isdisjoint(other.answer_passages):
        return True
    shared = len(one.answer_words & other.all_words)
    is_most = shared >= max(2, 0.5 * len(one.answer_words)) or (shared > 0 and one.answer_words == other.answer_words)
    return is_most and _share(one.asks.terms, other.asks.terms | other.all_words) >= (0.25 if shared > 1 else 0.6)


def formula_is_shown(one: Compared, other: Compared) -> bool:
    """The second prints a formula that the first asks for, as a derivation's start or goal may."""
    return any(formula in other.shown_formulas for formula in one.answer_formulas)


def formula_is_nearly_shown(one: Compared, other: Compared) -> bool:
    """The second prints it with a term more, as the formula of ridge regression holds the normal equation."""
    wanted = (tokens for tokens in map(str.split, one.answer_formulas) if len(tokens) >= _TELLING_OUTLINE)
    return any(_is_most_of(tokens, side) for tokens in wanted for side in other.shown_sides)


def formula_is_given_by_a_drill(one: Compared, other: Compared) -> bool:
    """The second is a built-in drill that prints its formula in our own notation, and the first asks for it."""
    return bool(other.question.built_in) and other.prints_a_formula and other.question.built_in in one.stated_kinds


def words_are_shown(one: Compared, other: Compared) -> bool:
    """The second prints the words that the first asks for."""
    is_quoted = not one.answer_passages.isdisjoint(other.shown_passages)
    wanted = {word for word in one.answer_words if not word.isdigit()}
    return is_quoted or (_share(wanted, other.shown_words) > 0.6 and not one.answer_formulas)


CLASHES: list[Callable[[Compared, Compared], bool]] = [
    same_card,
    same_question,
    same_example,
    same_formula,
    same_answer,
    formula_is_shown,
    formula_is_nearly_shown,
    formula_is_given_by_a_drill,
    words_are_shown,
]


def clash(one: Compared, other: Compared) -> bool:
    """Whether they ask the same, or one gives the other's answer away."""
    return any(rule(one, other) or rule(other, one) for rule in CLASHES)


def _share(part: Set[str], whole: Set[str]) -> float:
    return len(part & whole) / len(part) if part else 0


def _is_most_of(tokens: Sequence[str], side: Sequence[str]) -> bool:
    rest = iter(side)
    return len(side) <= 1.5 * len(tokens) and all(token in rest for token in tokens)


def _passages(text: str) -> set[str]:
    words = _WORD.findall(_FORMULA.sub(" ", text).casefold())
    return {" ".join(words[at : at + _PASSAGE]) for at in range(len(words) - _PASSAGE + 1)}


def _equations(text: str) -> Iterator[list[str]]:
    """Each as its sides, and a side as its tokens with a space around each. Type faces and spacing do not count."""
    for found in _FORMULA.finditer(text):
        formula = _DRESS.sub(" ", _ENVIRONMENT.sub(" ", found[1] or found[2]))
        for sign, usual in _SAME_SIGN.items():
            formula = formula.replace(sign, usual)
        for row in tex.split_at(_BETWEEN_EQUATIONS.sub(r"\\\\", formula), ("\\\\",), brackets=False)[::2]:
            sides = tex.split_at(tex.without_layout(row).rstrip(" .,;"), ("=",))[::2]
            tokens = ([each for each in TOKEN.findall(side) if tex.fingerprint(f"{each} x") != "x"] for side in sides)
            yield [f" {' '.join(side)} " for side in tokens if side]


def _as_text(text: str) -> str:
    return "|".join(each for sides in _equations(text) for each in (*sides, *_pairs(sides), *_outlines(sides)))


def _outlines(sides: list[str]) -> Iterator[str]:
    """Equal for two long sides that differ only in their letters and in the order of their terms."""
    for tokens in (side.split() for side in sides):
        outline = sorted("a" if _LETTER.fullmatch(token) else token for token in tokens)
        if len(outline) >= _TELLING_OUTLINE and "a" in outline:
            yield f"«{''.join(outline)}»"


def _pairs(sides: list[str]) -> list[str]:
    return [f"«{sides[0]}={side}»" for side in sides[1:]]


def _telling_parts(text: str) -> Iterator[str]:
    """Not "x = 0", which many calculations come by. An answer that is one short formula is telling as it is."""
    equations = list(_equations(text))
    is_all = len(equations) == 1 and len(_WORD.findall(_FORMULA.sub("", text))) < _PASSAGE
    for sides in equations:
        right = sides[1:] if len(sides) == 2 and len(sides[0].split()) < 2 * _TELLING_SIDE else sides
        yield from (side for side in right if len(side.split()) >= (_TELLING_SIDE - 2 if is_all else _TELLING_SIDE))
        yield from _outlines(right)
        yield from (pair for pair, side in zip(_pairs(sides), sides[1:], strict=True) if re.search("[A-Za-z]", side))
