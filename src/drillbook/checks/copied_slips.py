"""A product that has lost a transpose in one place has lost it wherever it stands again."""

from collections.abc import Iterator, Mapping

from drillbook.checks.corrections import edited, equation_of, in_one_row
from drillbook.checks.fault import Fault
from drillbook.checks.judging import Accusation
from drillbook.maths.syntax.edits import Edit, Slip, paths
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Binder, Node, Product
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Chain, Side
from drillbook.notes.analysis.note_maths import NoteMaths

_TELLING_PRODUCT = 3  # factors


def slip_of(accusation: Accusation) -> tuple[Node, Node] | None:
    """The product that an accusation mends by a transpose, and what it should be."""
    if not (accusation.mend and (edit := accusation.mend.edit).slip is Slip.TRANSPOSE):
        return None
    above = edit.path[-2] if edit.path[1:] else None
    if isinstance(edit.old, Product) and len(edit.old.factors) >= _TELLING_PRODUCT:
        return edit.old, edit.new
    return (above, above.with_part(edit.old, edit.new)) if isinstance(above, Binder) else None


def copied_slips(wrong: Mapping[Node, Node], maths: NoteMaths) -> Iterator[tuple[Side, Fault]]:
    """A fault for each side that holds one of the `wrong` products."""
    for chain in maths.chains if wrong else ():
        for at, side in enumerate(chain.sides):
            if not (side.node and side.formula.is_asserted):
                continue
            if path := next((path for path in paths(side.node) if path[-1] in wrong), None):
                yield side, _copied_slip(chain, at, Edit(Slip.TRANSPOSE, path, wrong[path[-1]]))


def _copied_slip(chain: Chain, at: int, edit: Edit) -> Fault:
    side, old, new = chain.sides[at], tex_of(edit.old), tex_of(edit.new)
    mended = edited(side, edit)
    if at:
        correction = equation_of(chain.sides[at - 1], chain.relations[at - 1], mended)
    elif chain.relations:
        correction = equation_of(mended, chain.relations[0], chain.sides[1])
    else:
        correction = in_one_row(mended)
    said = "is a slip elsewhere in this note, and stands here too."
    message, fix = f"{shorten(old)} {said}", f"There it holds with {shorten(new)}."
    text = shorten(side.text, 160)
    fault = Fault("algebra", message, fix, text, "warning", edit.old.start, (side,), correction, f"${old}$ {said}")
    first = max(0, at - 1)
    relation = chain.relations[first] if chain.relations else ""
    return fault._replace(equation=tuple(chain.sides[first : first + 2]), relation=relation, mended=mended.text)
