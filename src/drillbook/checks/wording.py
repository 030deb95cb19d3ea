"""What to tell the user about a false step: a counter-example in small numbers, and the edit that mends it."""

from collections import defaultdict

from drillbook.checks.algebra import Doubt, Place
from drillbook.checks.blame import Wrong
from drillbook.checks.fault import Fault
from drillbook.maths.evaluation.identity import CounterExample
from drillbook.maths.evaluation.mending import Mend
from drillbook.maths.evaluation.points import IN_OUTCOME, SOME_FUNCTION, THE_EVENTS
from drillbook.maths.evaluation.shapes import Clash
from drillbook.maths.evaluation.values import Value
from drillbook.maths.printing.latex import plain_text, typeset
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Negative, Sum
from drillbook.model.problems import shorten
from drillbook.notes.analysis.chains import Side

_OPENINGS = {
    Place.RESTATED: "This differs from what was given for the same left side",
    Place.FLASHCARD: "This flashcard differs from what its note says",
}


def fault_of(doubt: Doubt, left: Side, right: Side, wrong: Wrong, place: Place) -> Fault:
    opening = _OPENINGS.get(place, "This step is no identity")
    text = f"{shorten(left.text, 100)} {'against' if place in _OPENINGS else '='} {shorten(right.text, 100)}"
    mend = doubt.mend_of(0 if wrong is Wrong.LEFT else 1)
    at = (mend and mend.edit.old.start) or (left if wrong is Wrong.LEFT else right).start
    try:
        example = doubt.equation.counter_example(doubt.assumed)
        compared = "the sides" if doubt.equation.sides == doubt.equation.written else "their slopes"
        code, message = "algebra", f"{opening}{_told(example, compared, in_markdown=False)}."
        explanation = f"{opening}{_told(example, compared, in_markdown=True)}."
    except Clash as clash:
        code, message = "shape", f"No shapes fit this step. {clash}"
        explanation = f"No shapes fit this step. {clash.explanation}"
    return Fault(code, message, _fix(doubt, wrong), text, "warning", at, explanation=explanation)


def _fix(doubt: Doubt, wrong: Wrong) -> str:
    on_left, on_right = doubt.mend_of(0), doubt.mend_of(1)
    if wrong is Wrong.EITHER and on_left and on_right:
        ways = f"with {_change(on_right)} on the right, or with {_change(on_left)} on the left"
        return f"Either side may be wrong. It holds {ways}."
    if wrong is Wrong.EITHER and (only := on_left or on_right):
        here, there = ("right", "left") if only.side else ("left", "right")
        way = f"The sides would agree with {_change(only)} on the {here}"
        return f"Either side may be wrong. {way}, but the slip may be on the {there}."
    if wrong is Wrong.EITHER or not (mend := doubt.mend_of(wrong.value)):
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
