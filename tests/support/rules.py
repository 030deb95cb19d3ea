"""Shows that each rule of a table is needed. A table is a list of named functions, or of values with a `name`."""

from contextlib import contextmanager


def name_of(rule):
    return getattr(rule, "name", None) or rule.__name__


@contextmanager
def switched_off(table, rule):
    whole = list(table)
    table.remove(rule)
    try:
        yield
    finally:
        table[:] = whole


def assert_is_needed(table, rule, outcome, expected):
    """`outcome()` runs the rule's fixture. It must give `expected` with the rule, and something else without it."""
    assert outcome() == expected
    with switched_off(table, rule):
        assert outcome() != expected, f"the fixture of {name_of(rule)} passes without it"
