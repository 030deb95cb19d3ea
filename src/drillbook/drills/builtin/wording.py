"""Writes an instance's question and working from its kind's wording.

That is a Jinja template with the sections `[question]`, `[result]`, `[working]`, `[check]` and `[mistake]`, and perhaps
a `[hint]` on what may be typed. Each line of the working is a step. `<<x>>` prints an exact value as TeX, and a line
that starts with `%%` is a statement. A wording sees the givens, the solution and the helpers below.
"""

from collections.abc import Callable
from functools import cache

import jinja2
from jinja2.runtime import Context

from drillbook import resources
from drillbook.drills import values
from drillbook.drills.builtin import printing, working
from drillbook.drills.drill import DrillText, Values
from drillbook.maths.evaluation import exact
from drillbook.maths.printing import latex

_HELPERS = {
    "p": printing.factor,
    "squared": printing.squared,
    "total": latex.signed_sum,
    "squares": printing.sum_of_squares,
    "products": printing.sum_of_products,
    "combination": latex.combination,
    "cross": printing.cross_difference,
    "points": printing.points,
    "listed": printing.listed,
    "factored": printing.factored,
    "quotient": printing.quotient,
    "decimal": latex.decimal,
    "percentage": printing.percentage,
    "rounded": values.rounded,
    "also": values.also_as_decimal,
    "equals": values.result,
    "solving": working.solving,
    "expanding": working.expanding,
    "finding_a_null_vector": working.finding_a_null_vector,
    "decimals": printing.in_decimals,
    "decimal_sum": printing.decimal_sum,
    "decimal_product": printing.decimal_product,
    "decimal_products": printing.decimal_products,
    "table": printing.table,
    "over": exact.over,
    "determinant": exact.det,
    "zip": zip,
    "range": range,
}


def write_out(wording: str, fields: Values) -> DrillText:
    """The text of one instance, from the fields of its givens and its solution."""
    template = _template(wording)
    # `render` would copy its globals name by name for each instance, which takes a tenth of a pool's time.
    context = template.new_context({**_HELPERS, **fields}, shared=True)
    sections: dict[str, list[str]] = {"[hint]": []}
    lines: list[str] = []
    for line in filter(None, map(str.strip, "".join(template.root_render_func(context)).split("\n"))):
        if line[0] == "[" and line[-1] == "]":
            lines = sections.setdefault(line, [])
        else:
            lines.append(line)
    return DrillText(
        question="\n".join(sections["[question]"]),
        result=" ".join(sections["[result]"]),
        steps=tuple(sections["[working]"]),
        check=" ".join(sections["[check]"]),
        warning=" ".join(sections["[mistake]"]),
        hint=" ".join(sections["[hint]"]),
    )


class _PlainCalls(Context):
    """No helper wants Jinja's context, so a call need not find out whether it does."""

    def call(
        self, function: Callable[..., object], /, *args: object, _loop_vars: object = None, **named: object
    ) -> object:
        return function(*args, **named)


@cache
def _environment() -> jinja2.Environment:
    environment = resources.environment("cards", line_statement_prefix="%%", finalize=latex.latex, optimized=False)
    environment.context_class = _PlainCalls
    environment.globals.clear()
    return environment


@cache
def _template(wording: str) -> jinja2.Template:
    return _environment().from_string(wording)
