"""Which piece of a formula the learner means to replace: they may type one side, the equation, or the whole formula."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from drillbook.checks.doubted_lines import DoubtedLine
from drillbook.checks.tex_layout import on_one_line, with_alignment_of
from drillbook.checks.tex_pieces import bare, trimmed
from drillbook.maths.syntax.tex import fingerprint, split_at
from drillbook.model import limits
from drillbook.model.anchor import likeness
from drillbook.model.problems import DrillbookError
from drillbook.model.shown_formula import Extent
from drillbook.notes.analysis.statements import split_formula
from drillbook.notes.markdown.spans import Span
from drillbook.notes.vault.text import clean, whole_characters

_IN_DELIMITERS = re.compile(r"\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\)", re.DOTALL)
_RELATIONS = tuple(r"= ≈ < > \approx \simeq \neq \ne \leq \le \geq \ge \propto \equiv \sim".split())
_SIGN = re.compile("|".join(re.escape(each) + ("(?![A-Za-z])" if each[0] == "\\" else "") for each in _RELATIONS))


class Change(NamedTuple):
    """A piece of a formula, and the TeX that is to stand there."""

    piece: Extent
    new: str


def cleaned(typed: str) -> str:
    """What was typed or pasted, as one line of TeX. Raises a DrillbookError if it can be none."""
    if len(typed) > limits.CORRECTION_CHARACTERS:
        raise DrillbookError(f"A correction can have at most {limits.CORRECTION_CHARACTERS:,} characters.")
    text = clean(whole_characters(typed)).strip()
    if inside := _IN_DELIMITERS.fullmatch(text):
        text = inside[inside.lastindex or 0]
    text = on_one_line(re.sub(r"(?<=\d)%", r"\\%", text))
    if not text:
        raise DrillbookError("The correction is empty. Type the line as it should read, in TeX.")
    return text


def changes_for(typed: str, line: DoubtedLine, spans: Sequence[Span]) -> list[Change]:
    """At most one change for each formula, since an equation may run over two. None if it is as the note has it."""

    def text_of(piece: Extent) -> str:
        return spans[piece.formula].text[piece.start : piece.end]

    def nearness(pieces: Sequence[Extent]) -> float:
        return likeness(fingerprint(typed), fingerprint("=".join(map(text_of, pieces))))

    formula = spans[line.piece.formula].text
    whole = trimmed(Extent(line.piece.formula, 0, len(formula)), formula)
    parts = [part.strip() for part in split_at(typed, _RELATIONS)]
    if not parts[0].strip("& ") and len(line.sides) > 1 and line.sides[0].formula == line.piece.formula:
        parts[0] = text_of(line.sides[0])  # as in "= 54"
        typed = " ".join(parts)
    sides = _sides_meant(parts[::2], line, spans)
    if sides is None or nearness([whole]) > nearness(sides) + 0.05:
        changes = [Change(whole, typed)]
    elif len(sides) == len(parts[::2]):
        changes = [*map(Change, sides, parts[::2]), *_changed_relations(sides, parts[1::2], spans)]
    elif sides[0].formula == sides[-1].formula:
        changes = [Change(sides[0]._replace(end=sides[-1].end), typed)]
    else:
        changes = [Change(whole, typed)]
    changes = [Change(piece, with_alignment_of(text_of(piece), new)) for piece, new in changes]
    return _joined(sorted(each for each in changes if _differs(text_of(each.piece), each.new)), spans)


def _differs(old: str, new: str) -> bool:
    return bare(on_one_line(old)) != bare(new)


def _sides_meant(typed: list[str], line: DoubtedLine, spans: Sequence[Span]) -> list[Extent] | None:
    """The sides of the note that the typed ones stand for. None for the whole formula."""
    if len(typed) == 1 or (len(typed) == 2 and not typed[0]):
        return [line.piece] if len(typed) == 1 else None
    if not line.sides:
        return None
    number, formula = line.piece.formula, spans[line.piece.formula].text
    in_formula = [Extent(number, side[0].start, side[-1].end) for side in split_formula(formula).sides if side]
    earlier = [side for side in in_formula if side.end <= line.sides[0].start and line.sides[0].formula == number]
    later = [side for side in in_formula if side.start >= line.sides[-1].end and line.sides[-1].formula == number]

    def reach(sides: list[Extent], text: str, own: Extent) -> int:
        """How many more sides are meant, where the typed line ends in one that is further out."""
        texts = [spans[side.formula].text[side.start : side.end] for side in (own, *sides)]
        return next((steps for steps, each in enumerate(texts) if fingerprint(each) == fingerprint(text)), 0)

    back, on = reach(earlier[::-1], typed[0], line.sides[0]), reach(later, typed[-1], line.sides[-1])
    if (more := len(typed) - len(line.sides) - back - on) > 0:  # as when the rest of a chain is worked again
        on = min(len(later), on + more)
    return [*earlier[len(earlier) - back :], *line.sides, *later[:on]]


def _changed_relations(sides: Sequence[Extent], relations: Sequence[str], spans: Sequence[Span]) -> list[Change]:
    changes = []
    for left, right, relation in zip(sides, sides[1:], relations, strict=False):
        start = left.end if left.formula == right.formula else 0
        signs = list(_SIGN.finditer(spans[right.formula].text, start, right.start))
        changes += [Change(Extent(right.formula, *sign.span()), relation) for sign in signs[-1:]]
    return changes


def _joined(changes: Sequence[Change], spans: Sequence[Span]) -> list[Change]:
    joined: list[Change] = []
    for piece, new in changes:
        if joined and (last := joined[-1]).piece.formula == piece.formula:
            between = on_one_line(spans[piece.formula].text[last.piece.end : piece.start])
            joined[-1] = Change(last.piece._replace(end=piece.end), " ".join(filter(None, (last.new, between, new))))
        else:
            joined.append(Change(piece, new))
    return joined
