"""What to tell the user about a false step: a counter-example in small numbers, and the edit that mends it."""

from collections import defaultdict
from itertools import takewhile

from drillbook.checks.algebra import FalseStep
from drillbook.checks.fault import Fault
from drillbook.checks.mending import Mend
from drillbook.checks.step import OpenStep, StepPlace
from drillbook.checks.wrong_side import WrongSide
from drillbook.maths.evaluation.identity import CounterExample, Equation
from drillbook.maths.evaluation.points import IN_OUTCOME, SOME_FUNCTION, THE_EVENTS
from drillbook.maths.evaluation.scope import Definition
from drillbook.maths.evaluation.shapes import Clash
from drillbook.maths.evaluation.values import Value
from drillbook.maths.printing.latex import plain_text, typeset
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Application, Negative, Node, Sum
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.definitions import Definitions
from drillbook.notes.analysis.note_maths import NoteMaths

_OPENINGS = {
    StepPlace.RESTATED: "This differs from what was given for the same left side",
    StepPlace.FLASHCARD: "This flashcard differs from what its note says",
}


def fault_of(found: FalseStep, left: Side, right: Side, wrong: WrongSide, step: OpenStep) -> Fault:
    """The fault of a false step between these sides, which does not yet say which sides are doubted."""
    place = step.place
    opening = _OPENINGS.get(place, "This step is no identity")
    text = f"{shorten(left.text, 100)} {'against' if place in _OPENINGS else '='} {shorten(right.text, 100)}"
    mend = found.mend_of(0 if wrong is WrongSide.LEFT else 1)
    at = (mend and mend.edit.old.start) or (left if wrong is WrongSide.LEFT else right).start
    try:
        example = _counter_example(found, step.maths, right)
        compared = "the sides" if found.equation.sides == found.equation.written else "their slopes"
        code, message = "algebra", f"{opening}{_told(example, compared, in_markdown=False)}."
        explanation = f"{opening}{_told(example, compared, in_markdown=True)}."
    except Clash as clash:
        code, message = "shape", f"No shapes fit this step. {clash}"
        explanation = f"No shapes fit this step. {clash.explanation}"
    return Fault(code, message, _fix(found, wrong), text, "warning", at, explanation=explanation)


def _counter_example(found: FalseStep, maths: NoteMaths, right: Side) -> CounterExample | None:
    """A function is made up only if the note has not defined it by then."""
    equation, definitions = found.equation, Definitions()
    if not any(side.holds(Application) for side in equation.written):
        return equation.counter_example(found.assumed)
    for chain in takewhile(lambda chain: right not in chain.sides, maths.chains):
        if chain.formula.is_asserted:
            definitions.learn(chain)
    functions: dict[Node, Definition] = {name: each for name, each in definitions.latest.items() if each.parameters}
    return Equation(*equation.written, functions).counter_example(found.assumed)


def _fix(found: FalseStep, wrong: WrongSide) -> str:
    on_left, on_right = found.mend_of(0), found.mend_of(1)
    if wrong is WrongSide.EITHER and on_left and on_right:
        ways = f"with {_change(on_right)} on the right, or with {_change(on_left)} on the left"
        return f"Either side may be wrong. It holds {ways}."
    if wrong is WrongSide.EITHER and (only := on_left or on_right):
        here, there = ("right", "left") if only.side else ("left", "right")
        way = f"The sides would agree with {_change(only)} on the {here}"
        return f"Either side may be wrong. {way}, but the slip may be on the {there}."
    if wrong is WrongSide.EITHER or not (mend := found.mend_of(wrong.value)):
        return "Work this step again."
    whole = f": {shorten(tex_of(mend.mended), 160)}" if mend.edit.path[1:] else "."
    return f"It holds with {_change(mend)}{whole}"


def _change(mend: Mend) -> str:
    edit = mend.edit
    old, new = tex_of(edit.old), tex_of(edit.new)
    if edit.path[1:] and isinstance(edit.path[-2], Sum) and Negative in (type(edit.old), type(edit.new)):
        old, new = (f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in (old, new))
    return f"{shorten(new)} in place of {shorten(old)}"


def _told(example: CounterExample | None, compared: str, in_markdown: bool) -> str:
    if example is None:
        return ""

    def shown(value: Value | str) -> str:
        if isinstance(value, str):
            return value
        return typeset(value) if in_markdown else shorten(plain_text(value))

    def formula(text: str) -> str:
        return f"${text}$" if in_markdown else text

    values = defaultdict(list)
    for name, value in example.given.items():
        values[name.partition(IN_OUTCOME)[0]].append(shown(value))
    given = []
    for name, (first, *others) in values.items():
        if first == SOME_FUNCTION:
            given.append(f"{first} {formula(name)}")
        elif name == THE_EVENTS:
            given.append(f"{name} {first}")
        elif others:
            given.append(" or ".join(map(formula, (f"{name} = {first}", *others))) + " (equally likely)")
        else:
            given.append(formula(f"{name} = {first}"))
    results = f"{compared} are {formula(shown(example.left))} and {formula(shown(example.right))}"
    listed = ", ".join(given) if in_markdown else shorten(", ".join(given), 200)
    return f": with {listed}, {results}" if given else f": {results}"
