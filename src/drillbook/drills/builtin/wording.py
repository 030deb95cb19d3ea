"""Writes an instance's question and working from its kind's wording.

That is a Jinja template with the sections `[question]`, `[result]`, `[working]`, `[check]` and `[mistake]`, and perhaps
a `[hint]` on what may be typed. Each line of the working is a step. `<<x>>` prints an exact value as TeX, and a line
that starts with `%%` is a statement.
"""

from functools import cache

import jinja2

from drillbook import resources
from drillbook.drills import values
from drillbook.drills.builtin import working
from drillbook.drills.drill import DrillText, Values
from drillbook.maths.evaluation import exact
from drillbook.maths.printing import latex


@cache
def _environment() -> jinja2.Environment:
    environment = resources.environment("cards", line_statement_prefix="%%", finalize=latex.latex)
    helpers: dict[str, object] = {
        "p": latex.factor,
        "squared": latex.squared,
        "total": latex.signed_sum,
        "squares": latex.sum_of_squares,
        "products": latex.sum_of_products,
        "combination": latex.combination,
        "cross": latex.cross_difference,
        "points": latex.points,
        "listed": latex.listed,
        "factored": latex.factored,
        "quotient": latex.quotient,
        "decimal": latex.decimal,
        "percentage": latex.percentage,
        "rounded": values.rounded,
        "also": values.also_as_decimal,
        "equals": values.result,
        "solving": working.solving,
        "expanding": working.expanding,
        "finding_a_null_vector": working.finding_a_null_vector,
        "decimals": working.in_decimals,
        "decimal_sum": working.decimal_sum,
        "decimal_product": working.decimal_product,
        "decimal_products": working.decimal_products,
        "table": working.table,
        "over": exact.over,
        "determinant": exact.det,
        "zip": zip,
        "range": range,
    }
    environment.globals.clear()
    environment.globals.update(helpers)
    return environment


@cache
def _template(wording: str) -> jinja2.Template:
    return _environment().from_string(wording)


def write_out(wording: str, case: Values) -> DrillText:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in map(str.strip, _template(wording).render(case).split("\n")):
        if line.startswith("[") and line.endswith("]"):
            lines = sections.setdefault(line[1:-1], [])
        elif line:
            lines.append(line)
    result, check, warning = (" ".join(sections[name]) for name in ("result", "check", "mistake"))
    hint = " ".join(sections.get("hint", ()))
    return DrillText("\n".join(sections["question"]), result, tuple(sections["working"]), check, warning, hint)
