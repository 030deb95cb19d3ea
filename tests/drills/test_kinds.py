import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from drillbook.checks.mathematics import check_mathematics
from drillbook.checks.typesetting import typesetting_faults
from drillbook.drills import builtin
from drillbook.drills.builtin.catalogue import catalogue, module_of
from drillbook.drills.builtin.pools import kind_variants, load_kind
from drillbook.drills.builtin.quality import measure
from drillbook.drills.marking.marker import mark
from drillbook.maths.printing.terminal import terminal_text
from drillbook.notes.analysis.formulas import Formula
from drillbook.notes.analysis.note_maths import NoteMaths
from drillbook.notes.markdown.lexer import mask
from tests.drills.levels import EVERY_LEVEL
from tests.support.commands import run
from tests.support.strict_checks import check_strictly


@EVERY_LEVEL
def test_instances_vary_and_guessing_fails(name, level):
    quality = measure(name, level, 3, 120)
    assert quality.distinct >= 60 and quality.largest <= 200
    for rate in quality.guesses:
        assert rate.success <= (1 / rate.choices + 0.05 if rate.choices else 0.2), rate
    for rate in quality.shortcuts:
        assert rate.success <= (1 / rate.choices + 0.05 if rate.choices else 0), rate


@EVERY_LEVEL
def test_the_working_passes_through_the_checker(name, level, monkeypatch):
    check_strictly(monkeypatch)
    for variant in kind_variants(name, level, 5):
        texts = (variant.question, variant.result, *variant.steps, variant.check)
        assert not any("\\" in terminal_text(text) for text in texts)
        spans = (span for text in texts for span in mask(text).spans)
        formulas = [Formula(span, span.text, 0, "and", "", id=number) for number, span in enumerate(spans)]
        faults, equations = check_mathematics(NoteMaths(formulas))
        assert [*faults, *(fault for formula in formulas for fault in typesetting_faults(formula.tex))] == []
        assert equations.confirmed > 0 or name == "rank", variant.steps


@EVERY_LEVEL
def test_the_right_answer_is_right_and_each_mistake_is_named(name, level):
    for variant in kind_variants(name, level, 6, 10):
        key = variant.key
        right = {part["name"]: part["cells"] for part in key["parts"]}
        assert {result.status for result in mark(key, right)} == {"right"}
        for mistake in key["mistakes"]:
            [result] = [r for r in mark(key, {**right, mistake["name"]: mistake["cells"]}) if r.name == mistake["name"]]
            assert result.status == "wrong" and result.message, mistake


def test_the_same_seed_gives_the_same_drills():
    first, again, other = (run("drill", "pca", "--count", 3, "--seed", seed, "--json").stdout for seed in (1, 1, 2))
    assert first == again != other
    assert {"kind", "level", "given", "answer", "question", "steps"} <= json.loads(first)[0].keys()


def test_the_terminal_marks_a_typed_answer():
    [drill] = json.loads(run("drill", "normal-equation", "--seed", 4, "--json").stdout)
    right = run("drill", "normal-equation", "--seed", 4, input=" ".join(drill["answer"]["theta"])).stdout
    assert "1 of 1 right" in right and "⎡" in right
    assert "0 of 1 right" in run("drill", "normal-equation", "--seed", 4, input="99 99").stdout


def test_the_quality_command_reports_each_level():
    report = run("drill", "rank", "--quality", "--count", 40).stdout
    assert len(re.findall(r"40 distinct in 40 draws", report)) == 3 and "rank 50% (a choice of 2)" in report


@pytest.mark.parametrize("name", catalogue())
def test_no_wording_loses_a_sign(name):
    """Jinja reads the minus of `<<-x>>` as an order to trim white space."""
    assert not re.search(r"<<[-+]", load_kind(name).wording)


def test_the_catalogue_lists_every_module_that_declares_a_kind():
    folder = Path(builtin.__file__).parent
    declared = {path for path in folder.glob("*/*.py") if "\nKIND = " in path.read_text(encoding="utf-8")}
    assert declared == {Path(import_module(module_of(name)).__file__) for name in catalogue()}


def test_placing_kinds_loads_none_of_them():
    """Every build places kinds, and most have no use for NumPy."""
    program = (
        "import sys; from drillbook.drills.builtin.topics import kinds_stated_in; "
        "print(*kinds_stated_in(['w = (X^TX + a I)^{-1} X^T y']), 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["ridge", "False"]
