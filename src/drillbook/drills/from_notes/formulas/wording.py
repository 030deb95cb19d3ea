"""The question and the working of a formula's drill."""

import re

from drillbook.drills import values
from drillbook.drills.drill import DrillText
from drillbook.drills.from_notes.formulas.givens import Givens
from drillbook.drills.from_notes.formulas.model import FormulaModel
from drillbook.drills.from_notes.formulas.places import is_an_angle
from drillbook.drills.from_notes.formulas.quantities import LENGTH, Quantity
from drillbook.drills.substitution import literal, partly_worked
from drillbook.maths.evaluation.exact import cells
from drillbook.maths.evaluation.values import Value
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Node, ungrouped

_FOLLOWS_THE_NOTE = "This follows the formula as your note gives it."
_TALL_BRACKETS = re.compile(r"\\frac|\\sqrt|\\begin")


def write(model: FormulaModel, cue: str, drawn: Givens, substituted: Node, answer: Value) -> DrillText:
    """The front hides the formula, and the back shows it in letters, in numbers and partly worked."""
    left, expansion = model.reading.equality.left, model.reading.expansion
    givens = [_given(quantity, drawn[quantity]) for quantity in model.quantities]
    givens += (f"${tex_of(symbol)} = {value}$" for symbol, value in expansion.fixed.items())
    wanted = f"the new ${left}$" if model.reading.left in expansion.quantities else f"${left}$"
    verb = "Estimate" if model.reading.equality.is_rough else "Find"
    listed = f"{', '.join(givens[:-1])} and {givens[-1]}" if givens[1:] else givens[0]
    sentences = [f"{verb} {wanted} for {listed}.", *_indices(model), *model.conventions]
    if model.constants:
        sentences.append("All is in SI units.")
    result = values.result(answer)
    steps = [
        f"$${model.reading.equality.written}$$",
        *(f"With ${definition}$." for definition in model.reading.definitions.values()),
    ]
    steps.append(f"$${left} = {_printed(substituted)}$$")
    worked = partly_worked(substituted, answer)
    steps.append(f"$${left} {f'{worked[0]} {_printed(worked[1])} ' if worked else ''}{result}$$")
    is_exact = all(values.tolerance(cell) == 0 for cell in cells(answer))
    return DrillText(
        (cue + ("\n\n" if "\n" in cue or not cue.endswith(".") else " ") + " ".join(sentences)).lstrip(),
        f"${left} {result}$",
        tuple(steps),
        _FOLLOWS_THE_NOTE,
        hint="" if is_exact else values.HOW_TO_TYPE,
    )


def _printed(node: Node) -> str:
    tex = tex_of(ungrouped(node))
    return tex.replace("(", r"\left(").replace(")", r"\right)") if _TALL_BRACKETS.search(tex) else tex


def _given(quantity: Quantity, value: Value) -> str:
    unit = r"^\circ" if is_an_angle(quantity) else ""

    def shown(number: Value) -> str:
        return tex_of(ungrouped(literal(number))) + unit

    written = f"({', '.join(map(shown, cells(value)))})" if quantity.index else shown(value)
    return f"${quantity.label} = {written}$"


def _indices(model: FormulaModel) -> list[str]:
    """Where a list's name does not show that it is one, or its entries are not counted from 1."""
    first = model.reading.expansion.first_index
    lists = (each for each in model.quantities if each.index not in ("", "x", *model.reading.expansion.quantities))
    index = next((each.index for each in lists if not first or each.name == tex_of(each.written)), "")
    return [f"The lists run over ${index} = {', '.join(map(str, range(first, first + LENGTH)))}$."] if index else []
