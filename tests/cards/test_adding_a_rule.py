"""docs/adding-a-rule.md works when it is followed word for word."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.needs import ROOT

PAGE = (ROOT / "docs" / "adding-a-rule.md").read_text(encoding="utf-8")
STEPS = PAGE[PAGE.index("## 1. ") : PAGE.index("## 6. ")]
FENCE = re.compile(r'^```(\w+)(?: file="(.*?)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def patch(path, diff):
    lines, text = diff.splitlines(keepends=True), path.read_text(encoding="utf-8")
    before, after = "".join(line[1:] for line in lines if line[0] == " "), "".join(line[1:] for line in lines)
    assert text.count(before) == 1
    path.write_text(text.replace(before, after), encoding="utf-8")


@pytest.mark.skipif((ROOT / "src/drillbook/cards/derived/abbreviations.py").exists(), reason="The page was followed.")
def test_the_steps_add_a_rule_that_passes_its_tests(tmp_path):
    for folder in ("src", "benchmarks", "tests/cards", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "src"), "PYTEST_ADDOPTS": "-v -k 'abbrev or fit_gives'"}
    for language, name, text in FENCE.findall(STEPS):
        if language == "diff":
            patch(tmp_path / name, text)
        elif language == "py":
            (tmp_path / name).write_text(text, encoding="utf-8")
        else:
            command = [sys.executable, *shlex.split(text)[1:]]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stdout + done.stderr
    assert "[abbreviations] PASSED" in done.stdout and "[abbreviation] PASSED" in done.stdout
    assert "abbreviation = 0.00" in (tmp_path / "src/drillbook/cards/derived/weights.toml").read_text(encoding="utf-8")
