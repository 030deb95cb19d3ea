"""The kind that docs/adding-a-kind.md adds passes the tests that a real one must pass."""

import re
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import msgspec
import pytest

from drillbook.drills.about import About
from drillbook.drills.builtin.catalogue import catalogue, module_of
from drillbook.drills.builtin.formula_patterns import FormulaPatterns
from tests.drills import test_kinds, test_oracle, test_proofs
from tests.drills.oracle import linear_algebra

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "adding-a-kind.md").read_text(encoding="utf-8")
TABLE, MODULE, _, DERIVATION, SPELLINGS, _ = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.fixture
def name(monkeypatch):
    """Adds the page's kind for the length of one test."""
    [(subject, tables)] = tomllib.loads(TABLE).items()
    [(name, table)] = tables.items()
    monkeypatch.setitem(catalogue(), name, msgspec.convert({"subject": subject, **table}, About))
    module, derived = ModuleType(module_of(name)), {}
    assert f"`src/{module.__name__.replace('.', '/')}.py`" in PAGE
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(MODULE, vars(module))
    exec(DERIVATION, derived)
    monkeypatch.setattr(linear_algebra, "dot_product", derived["dot_product"], raising=False)
    return name


@pytest.mark.parametrize("level", [1, 2, 3])
def test_the_added_kind_passes_the_tests_of_every_kind(name, level, monkeypatch):
    test_kinds.test_instances_vary_and_guessing_fails(name, level)
    test_kinds.test_the_working_passes_through_the_checker(name, level, monkeypatch)
    test_kinds.test_the_right_answer_is_right_and_each_mistake_is_named(name, level)
    test_proofs.test_the_proof_refuses_each_spoilt_part(name, level)
    test_oracle.test_the_oracle_agrees_and_rejects_a_changed_answer(name, level)


@pytest.mark.parametrize("line", SPELLINGS.splitlines())
def test_the_added_kind_is_recognised_by_its_formula(name, line):
    claim, formula = line.split(": ", 1)
    assert FormulaPatterns({name: catalogue()[name].formulas}).stated_in([formula]) == ([name] if claim == name else [])


def test_the_page_names_tests_that_exist():
    named = set(re.findall(r"`(test_\w+)`", PAGE))
    assert named and named <= {*vars(test_kinds), *vars(test_proofs), *vars(test_oracle)}
