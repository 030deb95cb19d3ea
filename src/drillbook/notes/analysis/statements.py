"""Cuts a formula's tokens into statements: runs of expressions with a relation between each two."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from drillbook.maths.syntax.cursor import Cursor
from drillbook.maths.syntax.tex import ROW_ENVIRONMENTS
from drillbook.maths.syntax.tokens import Token, split, word_of
from drillbook.maths.syntax.tree import NotUnderstood
from drillbook.model import limits

EQUALS, ROUGHLY, DEFINED_AS = "=", r"\approx", r"\coloneqq"
LINKS = (EQUALS, ROUGHLY, DEFINED_AS)
_OTHER_RELATIONS = "le ge ne in notin sim propto subset subseteq cong ll gg mapsto leftarrow gets".split()
_RELATIONS = frozenset((*LINKS, "<", ">", *("\\" + name for name in _OTHER_RELATIONS)))
_OPERATORS = frozenset(("+", "-", r"\cdot", r"\times"))
_JOINERS = _RELATIONS | _OPERATORS
_ARROWS = (r"\implies", r"\iff")
_BREAKS = frozenset((",", ";", ":", ".", "。", "&", r"\quad", r"\forall", r"\square", r"\blacksquare", *_ARROWS))
_ROWS = {rf"\begin{{{name}{star}}}" for name in (*ROW_ENVIRONMENTS, "equation") for star in ("", "*")}
_TABLES = (r"\begin{array}", r"\begin{alignat}", r"\begin{alignat*}", r"\begin{alignedat}")
_GROUPS = frozenset(("{", r"\begin{cases}", *_TABLES))
_ENDS_A_STATEMENT = _BREAKS | {"", "\\\\"}
_JOINING_WORD = re.compile(
    r"[ ,]*(?:\(|(?:and|or|so|where|with|then|hence|thus|if|for|when|since|by|as|og|så|und|et|donc)\b)| .* $|\W+$", re.I
)
_UNIT = re.compile(
    r"(?:\\[ ,;]|\\q?quad|\s)*(?:\[|\\(?:text|mathrm)\w* *\{[^{}(]{1,12}\}\S{0,8}\s*$|\\?[A-Za-z]{1,5}\s*$|\\%)"
)
_BREAK = Token(";", 0, 0)


@dataclass
class Statement:
    """If its first side is empty, it goes on from an earlier formula."""

    sides: list[Sequence[Token]]
    relations: list[str]
    has_arrow: bool = False  # it implies another, or follows from one
    remarks: list[str] = field(default_factory=list)  # words in the same rows
    may_have_unit: bool = False  # what follows its last side may belong to it


def statements_of(tokens: Sequence[Token], tex: str) -> list[Statement]:
    statements: list[Statement] = []
    open_statement: Statement | None = None  # the one that the next row may continue
    for row in _joined_rows(tokens):
        found = list(_of_row(row, tex))
        if found and not found[0].sides[0] and open_statement:
            continuation, found[0] = found[0], open_statement
            open_statement.sides += continuation.sides[1:]
            open_statement.relations += continuation.relations
            open_statement.remarks += continuation.remarks
            open_statement.may_have_unit = continuation.may_have_unit
        statements += found[1:] if found and found[0] is open_statement else found
        related = [statement for statement in found if statement.relations] or found[:1]
        # Below two columns, it is not known which of them goes on.
        open_statement = related[-1] if related and (not related[1:] or related[-1].has_arrow) else None
    return statements


def _may_arrange(opener: str, before: str) -> bool:
    """Whether a token may open something that only arranges equations. `before` is the token before it."""
    return opener in _ROWS or (opener in _GROUPS and before in _ENDS_A_STATEMENT)


def _unwrapped(tokens: Sequence[Token], depth: int = 0) -> list[Token]:
    """Less the environments and braces that only arrange equations."""
    cursor, flat = Cursor(tokens), list[Token]()
    while cursor.next:
        opener, start = cursor.next, cursor.at
        if not (_may_arrange(opener, flat[-1].text if flat else "") and depth < limits.NESTING):
            if opener[0] in "{([" or opener.startswith("\\begin"):
                cursor.enclosed()
            else:
                cursor.take()
            flat += cursor.tokens[start : cursor.at]
            continue
        inside = Cursor(cursor.enclosed())
        if opener in _TABLES:
            inside.argument()
        body = _unwrapped(inside.tokens[inside.at : -1], depth + 1)
        flat += body if opener in _ROWS or split(body, LINKS)[1] else cursor.tokens[start : cursor.at]
    return flat


def _joined_rows(tokens: Sequence[Token]) -> list[list[Token]]:
    """A row that breaks off in the middle of a side is joined to the next."""
    texts = [token.text for token in tokens]
    if not (_ROWS.isdisjoint(texts) and _GROUPS.isdisjoint(texts)) and any(map(_may_arrange, texts, ["", *texts])):
        with suppress(NotUnderstood):  # as with the interval [0, 1): it is cut as it stands
            tokens = _unwrapped(tokens)
    rows: list[list[Token]] = []
    for written in split(tokens, ("\\\\",))[0]:
        if not (row := _without_alignment(written)):
            continue
        is_negative_statement = row[0].text == "-" and written[0].text != "&" and split(row, LINKS)[1]
        wraps = row[0].text in _OPERATORS and not is_negative_statement
        is_aside = len(written) > 1 and written[0].text == written[1].text == "&" and row[0].text not in _JOINERS
        if is_aside and split(row, LINKS)[1]:  # a calculation in a later column, which the next row does not continue
            rows += [row, []]
        elif rows and rows[-1] and (wraps or rows[-1][-1].text in _JOINERS):
            rows[-1] += row[row[0].text == rows[-1][-1].text :]  # some repeat the sign on the next row
        else:
            rows.append(row)
    return rows


def _without_alignment(row: Sequence[Token]) -> list[Token]:
    """A gap beside a sign parts nothing, nor does the first & of a column. Any other gap is a break."""
    pieces, gaps = split(row, ("&", r"\quad"))
    kept, ampersands, is_apart = list(pieces[0]), 0, False
    for gap, piece in zip(gaps, pieces[1:], strict=True) if gaps else ():
        ampersands += gap.text == "&"
        has_relation = any(token.text in LINKS for token in kept)  # so this & opens another column
        is_apart |= gap.text != "&" or ampersands % 2 == 0 or has_relation
        if piece:
            goes_on = not kept or kept[-1].text in _JOINERS or piece[0].text in _JOINERS - {"-"}
            kept += [_BREAK] * (is_apart and not goes_on) + list(piece)
            is_apart = False
    return kept


def _divides(row: list[Token], at: int) -> bool:
    """Whether a colon stands between two numbers. It then parts nothing, and we do not read it."""
    if row[at].text != ":" or not 0 < at < len(row) - 1:
        return False
    before, after = row[at - 1].text, row[at + 1].text
    return (before[-1].isdigit() or before in ")}") and (after[0].isdigit() or after in ("(", r"\frac", r"\sqrt"))


def _is_a_spaced_name(token: Token) -> bool:
    """Before a row's first sign, words with a space on each side are its subject, unless they are a remark."""
    word = word_of(token.text).strip()
    return bool(word) and not _JOINING_WORD.match(word)


def _of_row(row: list[Token], tex: str) -> Iterator[Statement]:
    if ":" in tex:
        row = [Token(r"\colon", token.start, token.end) if _divides(row, at) else token for at, token in enumerate(row)]
    words = {token.text for token in row if token.text[-1] == "}" and _JOINING_WORD.match(word_of(token.text))}
    remarks = [word_of(word) for word in sorted(words)] if words else []
    pieces, marks = split(row, _BREAKS | words if words else _BREAKS)
    for at, piece in enumerate(pieces):
        if not piece:
            continue
        sides, relations = split(piece, _RELATIONS)
        signs = [r"\ne" if tex.endswith(" !", 0, mark.start) else mark.text for mark in relations]
        if at == 1 and not (pieces[0] or sides[0]) and _is_a_spaced_name(marks[0]):
            sides[0] = marks[:1]
        statement = Statement(sides, signs, remarks=remarks.copy())
        if marks:
            following = next((later for later in pieces[at + 1 : at + 3] if later), None)
            statement.has_arrow = any(mark.text in _ARROWS for mark in marks[max(0, at - 2) : at + 2])
            statement.may_have_unit = bool(following and _UNIT.match(tex[following[0].start : following[-1].end]))
        yield statement
