"""Every drill's answers, re-derived with SymPy from the wording of its question alone.

It shares no code with the drills, so that one slip cannot be in both. Each kind's function, in the
file of its subject, maps the parts of the
answer to their value or, where many values are right, to a test of the whole answer. The asserts are what the
question claims about its givens.
"""

from importlib import import_module
from types import SimpleNamespace

from sympy import Matrix, Rational

from drillbook.drills.builtin.catalogue import module_of


def agrees(kind, level, given, answer):
    subject, name = module_of(kind).split(".")[-2:]
    expected = getattr(import_module(f"{__name__}.{subject}"), name)(level, **_parse_all(given))
    found = _parse_all(answer)
    return expected.keys() == found.keys() and all(
        right(SimpleNamespace(**found)) if callable(right) else right == found[name] for name, right in expected.items()
    )


def near(name, right):
    """For an irrational part, which the JSON gives to 15 digits."""

    def test(answer):
        gap = Matrix([getattr(answer, name)]) - Matrix([right])
        return all(abs(cell.evalf(30)) < 1e-11 for cell in gap)

    return test


def _parse_all(values):
    return {name: _parse(value) for name, value in values.items()}


def _parse(value):
    if isinstance(value, list):
        return Matrix([list(map(Rational, row)) if isinstance(row, list) else [Rational(row)] for row in value])
    return value if isinstance(value, bool) else Rational(value)
