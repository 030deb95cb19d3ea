"""Checks the solutions of ProcessBench, whose first wrong steps were labelled by that project's people."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import msgspec

_CODES = ("arithmetic", "algebra", "shape")
_DELIMITERS = ((r"\\\[|\\\]", "$$"), (r"\\\(\s*|\s*\\\)", "$"))


class LabelledSolution(msgspec.Struct):
    """`label` is the index of its first wrong step, or -1."""

    id: str
    steps: list[str]
    label: int


def as_note(solution: LabelledSolution) -> str:
    """Each step is one paragraph on one line, so step n stands on line 2n + 1."""
    steps = [" ".join(step.split()) for step in solution.steps]
    for pattern, dollars in _DELIMITERS:
        steps = [re.sub(pattern, dollars, step) for step in steps]
    return "\n\n".join(steps) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="Such as dataset/math.json of QwenLM/ProcessBench.")
    parser.add_argument("--list", action="store_true", help="Print the alarms on steps labelled right.")
    given = parser.parse_args()
    files = (msgspec.json.decode(path.read_bytes(), type=list[LabelledSolution]) for path in given.files)
    solutions = {each.id: each for listed in files for each in listed}
    with tempfile.TemporaryDirectory() as vault:
        for name, solution in solutions.items():
            Path(vault, f"{name}.md").write_text(as_note(solution), encoding="utf-8")
        checked = subprocess.run([sys.executable, "-m", "drillbook", "check", vault, "--json"], capture_output=True)
    alarms: Counter[str] = Counter()
    found = set()
    for finding in (finding for finding in json.loads(checked.stdout) if finding["code"] in _CODES):
        label, step = solutions[finding["source"].removesuffix(".md")].label, finding["line"] // 2
        # Steps after the first wrong one have no label.
        place = "right" if label < 0 or step < label else "wrong" if step == label else "unlabelled"
        alarms[place] += 1
        if place == "wrong":
            found.add(finding["source"])
        if given.list and place == "right":
            print(f"{finding['source']}:{finding['line']}: {finding['text']}\n    {finding['message']}")
    wrong = sum(solution.label >= 0 for solution in solutions.values())
    print(f"Found {len(found)} of {wrong} steps labelled wrong.")
    print(f"{alarms.total()} alarms: " + ", ".join(f"{number} on {place} steps" for place, number in alarms.items()))


if __name__ == "__main__":
    main()
