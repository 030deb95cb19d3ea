"""Every drill's answers, re-derived with SymPy from the wording of its question alone.

It shares no code with the drills, so that one slip cannot be in both. Each kind's function, in the file of its
subject, maps the parts of the answer to their value or, where many values are right, to a test of the whole answer.
The asserts are what the question claims about its givens.
"""

from collections import namedtuple
from functools import cache
from importlib import import_module

from sympy import Matrix, Rational

from drillbook.drills.builtin.catalogue import module_of


def oracle(kind, level, given):
    """A test of whether an answer to these givens is right."""
    subject, name = module_of(kind).split(".")[-2:]
    expected = getattr(import_module(f"{__name__}.{subject}"), name)(level, **_parse_all(given))

    def is_right(answer):
        found = _parse_all(answer)
        if found.keys() != expected.keys():
            return False
        whole = _record(*found)(**found)
        return all(right(whole) if callable(right) else right == found[part] for part, right in expected.items())

    return is_right


def near(name, right):
    """For an irrational part, which the JSON gives to 15 digits."""

    def test(answer):
        gap = Matrix([getattr(answer, name)]) - Matrix([right])
        return all(abs(cell.evalf(30)) < 1e-11 for cell in gap)

    return test


_number = cache(Rational)


@cache
def _record(*names):
    return namedtuple("Answer", names)


def _parse_all(values):
    return {name: _parse(value) for name, value in values.items()}


def _parse(value):
    if isinstance(value, list):
        return Matrix([list(map(_number, row)) if isinstance(row, list) else [_number(row)] for row in value])
    return value if isinstance(value, bool) else _number(value)
