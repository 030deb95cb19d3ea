"""What to tell the user about false arithmetic: the true value, which side is wrong, and its correction."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from drillbook.checks.arithmetic import Mismatched, compare
from drillbook.checks.corrections import edited, in_one_row
from drillbook.checks.fault import Fault
from drillbook.checks.rounding import decimals, gaps, is_literal
from drillbook.checks.wrong_side import WrongSide, has_bounds
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.evaluate import FAILURES, number_of
from drillbook.maths.evaluation.exact import is_matrix
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.values import Value, is_exact, precise
from drillbook.maths.printing import latex
from drillbook.maths.syntax.edits import Edit, Slip, Vocabulary, edits
from drillbook.maths.syntax.tree import Binder, Matrix, Negative, Node, Number, Product, Quotient, Row, Sum
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Side

_SHORT_DENOMINATOR = 20
_MOST_EDITS = 400
_NEAR = 0.35  # how far out a miscalculated result may be, of the larger value
_NO_DIGIT = r"\D"


def fault_of(found: Mismatched, relation: str) -> Fault:
    """A fault that states the value of the side that computes, and does not yet say which side is wrong."""
    left, right = found.sides
    computed, result = (right, left) if found.result == 0 else (left, right)
    true, written = found.values[1 - found.result], found.values[found.result]
    has_decimals = any(map(decimals, found.nodes))
    as_typed = isinstance(result.node, Number) or found.has_units
    claimed = " ".join(result.text.split()) if as_typed else latex.plain_text(written, has_decimals)
    subject = " ".join(computed.text.split())
    if len(subject) > 50:
        subject = "The left side" if found.result else "The right side"
    shown, typeset = _shown(true, has_decimals, computed), latex.typeset(true, has_decimals)
    if found.has_units and (with_unit := _with_true_value(found, found.result)):
        shown = typeset = with_unit.text
    return Fault(
        "arithmetic",
        f"{subject} is {shorten(shown, 200)}, not {shorten(claimed, 200)}.",
        "Correct this result, or the numbers that it is computed from.",
        shorten(f"{left.text} {relation} {right.text}", 160),
        "error" if found.is_certain else "warning",
        (result if result.formula is right.formula else right).start,
        explanation=f"${in_one_row(computed)}$ is ${typeset}$, not ${in_one_row(result)}$.",
    )


def _shown(value: Value, as_decimal: bool, side: Side) -> str:
    """In the form in which the result was written, and exactly too where that is short and new."""
    is_short = isinstance(value, Fraction) and 1 < value.denominator <= _SHORT_DENOMINATOR
    is_new = as_decimal and is_short and not (side.node and is_literal(side.node))
    return latex.plain_text(value, as_decimal) + (f" ({value})" if is_new else "")


def side_by_its_numbers(found: Mismatched) -> WrongSide:
    """The wrong side, where no neighbour settles it. A result may be right if it is far out, or an input mistyped."""
    computed = 1 - found.result
    if not (found.result and is_literal(found.nodes[1]) and _looks_miscalculated(found)):
        return WrongSide.EITHER
    if has_bounds(found.nodes[computed]):
        return WrongSide.EITHER
    if _is_one_small_operation(found.sides[computed]):
        return WrongSide.RIGHT
    rivals = (edit for edit in _mending_edits(found, computed) if not _is_a_double_negative(edit))
    return WrongSide.EITHER if next(rivals, None) else WrongSide.RIGHT


def corrected(found: Mismatched, side: int) -> Side | None:
    """That side, made to agree with the other. None if there is no one way to do so."""
    if is_literal(found.nodes[side]):
        return _with_true_value(found, side)
    mending = [] if found.has_units else list(islice(_mending_edits(found, side), 2))
    return edited(found.sides[side], mending[0]) if len(mending) == 1 else None


def _is_one_small_operation(side: Side) -> bool:
    """Such as 4 · 3. Some other digit fits nearly any result, so that is no sign of a mistyped input."""
    numbers = [token.text for token in side.tokens if token.text[-1].isdigit()]
    return len(numbers) == 2 and all(len(text) == 1 for text in numbers) and isinstance(side.node, Sum | Product)


def _looks_miscalculated(found: Mismatched) -> bool:
    pairs = [(precise(one), precise(other)) for one, other in paired(*found.values)]
    wrong = [(true, written) for true, written in pairs if abs(true - written) > 1e-9 * abs(true)]
    if len(wrong) == 1 < len(pairs):
        return True  # one entry of a matrix
    return all(_is_near(*pair) or _has_like_digits(*pair) for pair in wrong)


def _is_near(true: complex, written: complex) -> bool:
    [(gap, size)] = gaps([true, written])
    return bool(abs(gap) <= _NEAR * size)


def _has_like_digits(true: complex, written: complex) -> bool:
    """The same digits in any order, whatever the sign and the point; or one more or one less of several."""
    one, other = (
        re.sub(_NO_DIGIT, "", PRECISE.nstr(abs(each), 12).partition("e")[0]).strip("0") for each in (true, written)
    )
    shorter, longer = sorted((one, other), key=len)
    is_whole = PRECISE.isint(true) and PRECISE.isint(written)
    has_one_more = (
        is_whole and len(shorter) > 1 and any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
    )
    return sorted(one) == sorted(other) or has_one_more


def _is_a_double_negative(edit: Edit) -> bool:
    """Where two minus signs meet, it is far likelier that they were worked wrongly than that one was mistyped."""
    negatives = [node for node in (*edit.path[:-1], *edit.old.walk()) if isinstance(node, Negative)]
    return edit.slip is Slip.SIGN and len(negatives) > 1


def _mending_edits(found: Mismatched, side: int) -> Iterator[Edit]:
    """The edits of one token in that side after which the sides agree."""
    node, other = found.nodes[side], found.nodes[1 - side]
    numbers = [part.text for each in found.nodes for part in each.walk() if isinstance(part, Number)]
    possible = edits(node, Vocabulary([], list(dict.fromkeys(numbers)), [], [], []), ())
    # A sum or an integral is dear to compute.
    for edit in islice(possible, _MOST_EDITS // 10 if node.holds(Binder) else _MOST_EDITS):
        with suppress(*FAILURES):
            sides = (other, edit.applied()) if side else (edit.applied(), other)
            if compare(*sides, found.definitions, {}).agree:
                yield edit


def _with_true_value(found: Mismatched, side: int) -> Side | None:
    """In the form that it was written in: with its unit or its power of ten, and to as many places."""
    written, node, true = found.sides[side], found.nodes[side], found.values[1 - side]
    if not is_literal(node):
        return None
    is_one_number = not node.holds(Matrix, Row, Quotient) and "/" not in [t.text for t in written.tokens[:3]]
    if (
        is_one_number
        and not is_matrix(true)
        and (text := _with_its_number_replaced(written, node, true, found.values[side]))
    ):
        return written.rewritten(text)
    if found.has_units or not (is_exact(paired(true, true)[0][0]) or decimals(node)):
        return None
    text = latex.typeset(true, bool(decimals(node)))
    return written.rewritten(text.replace("bmatrix", "pmatrix") if "pmatrix" in written.text else text)


def _with_its_number_replaced(side: Side, node: Node, true: Value, written: Value) -> str:
    """Empty where a fraction or a root says it better."""
    token = next((token for token in side.tokens if token.text[-1].isdigit()), None)
    if token is None or not written or PRECISE.im(precise(true)):
        return ""
    old = number_of(token.text, ",")
    new = precise(true) / precise(written) * precise(old)
    typed = side.formula.tex[token.start : token.end]
    mark = next(
        (mark for mark in ("{,}", ",") if mark in typed and decimals(Number(token.text)) and "." not in typed), "."
    )
    places = len(typed.rpartition(mark)[2]) if mark in typed else 0
    digits = _decimal(abs(new), places)
    is_rounded = abs(PRECISE.mpf(digits) - abs(new)) > 1e-20 * abs(new)
    if is_rounded and not places and isinstance(node, Number | Negative) and side.node == node and is_exact(true):
        return ""
    before, after = side.formula.tex[side.start : token.start], side.formula.tex[token.end : side.end]
    if new.real < 0:
        before = before.replace("-", "", 1) if "-" in before else before + "-"
    return before + digits.replace(".", mark) + after


def _decimal(value: float, places: int) -> str:
    """Exact if a few more places make it so. Else to those places, and to at least two digits, or three if whole."""
    for exact_places in range(places + 3):
        if abs(value * 10**exact_places - PRECISE.nint(value * 10**exact_places)) < 1e-20 * value:
            places = exact_places
            break
    else:
        places = max(places, (1 if places else 2) - int(PRECISE.floor(PRECISE.log10(value)))) if value else 0
    digits = str(int(PRECISE.nint(value * 10**places))).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits
