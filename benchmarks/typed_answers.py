"""Counts how fairly the marker treats answers that someone wrote without having seen it.

python -m benchmarks.typed_answers questions [KIND|NOTE.md …] [--count 60] > questions.jsonl
python -m benchmarks.typed_answers score answers.jsonl

The first prints questions, one a line, of built-in kinds and of the drill blocks of notes. For each answer the writer
copies a question's `drill`, `level`, `line` and `variant`, and adds two fields:

    {"drill": "top-eigenvector", "level": 1, "line": 0, "variant": 3, "typed": ["5", ["3", "1"]], "expected": "right"}

`typed` has an item for each part: a list with the text of each box, or one text for the whole part. `expected` is
"right", "close" or "wrong", of the whole answer.
"""

import argparse
import json
import random
from collections import Counter
from functools import cache
from pathlib import Path

from drillbook.build.exercises import of_blocks
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.pools import kind_variants
from drillbook.drills.marking.marker import mark, overall
from drillbook.drills.variant import Variant

_SEED, _VARIANTS = 0, 10


@cache
def _pools(drill: str) -> dict[tuple[int, int], list[Variant]]:
    """By level and line. A block has level 1, and a built-in kind line 0."""
    if not drill.endswith(".md"):
        return {(level, 0): kind_variants(drill, level, _SEED, _VARIANTS) for level in catalogue()[drill].level_numbers}
    pools: dict[tuple[int, int], list[Variant]] = {}
    for exercise in of_blocks(Path(drill), _SEED, _VARIANTS)[0]:
        pools.setdefault((exercise.level, exercise.line), []).append(exercise.variant)
    return pools


def print_questions(drills: list[str], count: int) -> None:
    """Each level or block comes once before any comes again."""
    dice = random.Random(_SEED)
    places = [(drill, *place) for drill in drills or catalogue() for place in _pools(drill)]
    questions = [(index, place) for index in range(_VARIANTS) for place in dice.sample(places, len(places))]
    for index, (drill, level, line) in questions[:count]:
        variant = _pools(drill)[level, line][index]
        parts = [
            {name: part.get(name) for name in ("label", "rows", "columns", "unit")} for part in variant.key["parts"]
        ]
        front = {"question": variant.question, "parts": parts, "how_to_type": variant.key.get("hint", "")}
        back = {"answer": variant.result, "working": variant.steps, "typical_mistake": variant.warning}
        print(
            json.dumps(
                {"drill": drill, "level": level, "line": line, "variant": index, **front, **back}, ensure_ascii=False
            )
        )


def score(file: Path) -> None:
    """Prints each answer that is not marked as expected, and then the counts."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in filter(str.strip, file.read_text("utf-8").split("\n")):
        answer = json.loads(line)
        key = _pools(answer["drill"])[answer["level"], answer.get("line", 0)][answer["variant"]].key
        boxes = ([typed] if isinstance(typed, str) else typed for typed in answer["typed"])
        marks = mark(key, {part["name"]: texts for part, texts in zip(key["parts"], boxes, strict=True)})
        counts[answer["expected"], status := overall(key, marks)] += 1
        if status != answer["expected"]:
            print(f"{status}: {line}", *(each.remark for each in marks), [part["cells"] for part in key["parts"]])
    for (expected, marked), times in sorted(counts.items()):
        print(f"expected {expected}, marked {marked}: {times}")
    unread = sum(times for (_, marked), times in counts.items() if marked == "unreadable")
    unfair = sum(times for (expected, marked), times in counts.items() if marked not in (expected, "unreadable"))
    print(
        f"{counts.total()} answers: {unfair} marked unfairly, {unread} not understood ({unread / counts.total():.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    questions = commands.add_parser("questions")
    questions.add_argument("drills", nargs="*", help="Kinds, or notes with drill blocks. By default every kind.")
    questions.add_argument("--count", type=int, default=60)
    commands.add_parser("score").add_argument("file", type=Path)
    given = parser.parse_args()
    if given.command == "score":
        score(given.file)
    else:
        print_questions(given.drills, given.count)


if __name__ == "__main__":
    main()
