"""The one splitter of formulas. A statement is a run of expressions with a relation between each two."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter

from drillbook.maths.syntax.tex import without_comments
from drillbook.maths.syntax.tokens import Token, split, tokenize, word_of
from drillbook.notes.analysis.formula_words import FormulaWords
from drillbook.notes.analysis.rows import (
    ARROWS,
    BREAKS,
    GROUP_OPENERS,
    RELATIONS,
    ROW_BREAK,
    ROW_OPENERS,
    joined_rows,
    written_rows,
)
from drillbook.notes.language import any_language

_MARKS = RELATIONS | BREAKS | {ROW_BREAK}
_JOINING_WORDS = r"[ ,]*(?:\(|{})| .* $|\W+$"
_UNIT = re.compile(
    r"(?:\\[ ,;]|\\q?quad|\s)*(?:\[|\\(?:text|mathrm)\w* *\{[^{}(]{1,12}\}\S{0,8}\s*$|\\?[A-Za-z]{1,5}\s*$|\\%)"
)
_START, _TEXT = attrgetter("start"), attrgetter("text")


@dataclass(slots=True)
class Statement:
    """Sides with a relation between each two. If the first side is empty, it goes on from an earlier formula."""

    sides: list[Sequence[Token]]
    relations: list[str]
    signs: list[Token]  # where each relation is written
    has_arrow: bool = False  # it implies another, or follows from one
    remarks: tuple[str, ...] = ()  # words in the same rows
    may_have_unit: bool = False  # what follows its last side may belong to it


class SplitFormula:
    """A formula cut into rows and statements. Each token knows its place, so a part can be shown as it is written."""

    def __init__(self, tex: str) -> None:
        self.tex, self.tokens = tex, tokenize(tex)
        self.statements = statements_of(self.tokens, tex)

    @property
    def sides(self) -> list[Sequence[Token]]:
        """Those of all its statements, in order."""
        return [side for statement in self.statements for side in statement.sides]

    @cached_property
    def rows(self) -> list[list[Token]]:
        """The rows as they are typeset, with their alignment marks."""
        return [row for row in written_rows(self.tokens) if any(token.text != "&" for token in row)]

    def span_of(self, tokens: Sequence[Token]) -> tuple[int, int]:
        """Where a run of its tokens stands, with the sizes, colours and spaces up to the tokens on either side."""
        first, following = self._place_at(tokens[0].start), self._place_at(tokens[-1].end)
        end = self.tokens[following].start if following < len(self.tokens) else len(self.tex)
        return self.tokens[first - 1].end if first else 0, end

    def as_written(self, tokens: Sequence[Token]) -> str:
        """The TeX of a run of its tokens, less comments, alignment marks and any token that the run leaves out."""
        if not tokens:
            return ""
        (start, end), pieces = self.span_of(tokens), list[str]()
        kept = {token.start for cell in split(tokens, ("&",))[0] for token in cell}
        for token in self.tokens[self._place_at(start) : self._place_at(end)]:
            if token.start not in kept:
                is_a_gap = self.tex.startswith("&&", token.start)
                pieces += (self.tex[start : token.start], r" \quad " if is_a_gap else "")
                start = token.end
        return without_comments("".join([*pieces, self.tex[start:end]])).strip()

    def _place_at(self, character: int) -> int:
        return bisect_left(self.tokens, character, key=_START)


@lru_cache(maxsize=512)  # checks, cards and drills each ask for the formulas of a note
def split_formula(tex: str) -> SplitFormula:
    """The formula's rows and statements, which all who ask share and none may change."""
    return SplitFormula(tex)


def statements_of(tokens: Sequence[Token], tex: str) -> list[Statement]:
    """The statements that some tokens of `tex` make. One may run over several rows."""
    if not tokens:
        return []
    texts = set(map(_TEXT, tokens))
    words = {text for text in texts if text[-1] == "}" and _joins_statements(word_of(text))}
    if not words and tokens[0].text not in GROUP_OPENERS and ROW_OPENERS.isdisjoint(texts):
        sides, signs = split(tokens, _MARKS)
        if RELATIONS.issuperset(map(_TEXT, signs)):  # most formulas are one statement in one row
            return [Statement(sides, _relations(signs, tex), signs)]
    statements: list[Statement] = []
    open_statement: Statement | None = None  # the one that the next row may continue
    for row in joined_rows(written_rows(tokens)):
        found = list(_of_row(row, tex, words.intersection(map(_TEXT, row))))
        if found and not found[0].sides[0] and open_statement:
            continuation, found[0] = found[0], open_statement
            open_statement.sides += continuation.sides[1:]
            open_statement.relations += continuation.relations
            open_statement.signs += continuation.signs
            open_statement.remarks += continuation.remarks
            open_statement.may_have_unit = continuation.may_have_unit
        statements += found[1:] if found and found[0] is open_statement else found
        related = [statement for statement in found if statement.relations] or found[:1]
        # Below two columns, it is not known which of them goes on.
        open_statement = related[-1] if related and (not related[1:] or related[-1].has_arrow) else None
    return statements


def _joins_statements(words: str) -> bool:
    return bool(words and any_language().pattern(FormulaWords.JOINS_STATEMENTS, _JOINING_WORDS).match(words))


def _relations(signs: list[Token], tex: str) -> list[str]:
    return [r"\ne" if tex.endswith(" !", 0, sign.start) else sign.text for sign in signs]


def _of_row(row: list[Token], tex: str, words: set[str]) -> Iterator[Statement]:
    """`words` are the row's tokens that stand between statements."""
    if ":" in tex:
        row = [Token(r"\colon", token.start, token.end) if _divides(row, at) else token for at, token in enumerate(row)]
    remarks = tuple(map(word_of, sorted(words)))
    pieces, marks = split(row, BREAKS | words if words else BREAKS)
    for at, piece in enumerate(pieces):
        if not piece:
            continue
        sides, signs = split(piece, RELATIONS)
        if at == 1 and not (pieces[0] or sides[0]) and _is_a_spaced_name(marks[0]):
            sides[0] = marks[:1]
        statement = Statement(sides, _relations(signs, tex), signs, remarks=remarks)
        if marks:
            following = next((later for later in pieces[at + 1 : at + 3] if later), None)
            statement.has_arrow = any(mark.text in ARROWS for mark in marks[max(0, at - 2) : at + 2])
            statement.may_have_unit = bool(following and _UNIT.match(tex[following[0].start : following[-1].end]))
        yield statement


def _divides(row: list[Token], at: int) -> bool:
    """Whether a colon stands between two numbers. It then parts nothing, and we do not read it."""
    if row[at].text != ":" or not 0 < at < len(row) - 1:
        return False
    before, after = row[at - 1].text, row[at + 1].text
    return (before[-1].isdigit() or before in ")}") and (after[0].isdigit() or after in ("(", r"\frac", r"\sqrt"))


def _is_a_spaced_name(token: Token) -> bool:
    """Before a row's first sign, words with a space on each side are its subject, unless they are a remark."""
    word = word_of(token.text).strip()
    return bool(word) and not _joins_statements(word)
