"""Counts how fairly a formula's box marks forms that someone wrote without having seen the marker.

python -m benchmarks.typed_formulas sample VAULT… --to cards.json [--count 100] [--seed 0]
python -m benchmarks.typed_formulas mark answers.json --cards cards.json

The first writes a random sample of the cards that have a box, in the deck or suggested. What they are marked against
goes into a file of its own beside it, so that the writer need not see it. The answers are a list such as:

    [{"id": 7, "typed": "inv(X'X) X'y", "expected": "right"}, {"id": 7, "typed": "(XX)^-1 X'y", "expected": "wrong"}]

The second marks them with the card's own script in Chromium. It fails if a right form is Wrong, or a wrong one Right.
"""

import argparse
import json
import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from drillbook.apps.preview.offers import OfferRenderer
from drillbook.build.options import Options
from drillbook.build.stages import plan_build
from drillbook.model.card import Card
from drillbook.model.problems import Refused
from drillbook.resources import environment

_KEY = re.compile(r"class=\"formula-key\" data-key='([^']*)'")
_KINDS = ("formula", "step", "callout", "basic")
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
MARK = """(cases) => JSON.parse(cases).map(([stored, typed]) => {
  const key = unpackedKey(stored);
  const { status, message } = agreesWithTheBuild(key) ? markFormula(key, typed) : { status: "no box", message: "" };
  return [status, message];
})"""


def marking_script() -> str:
    """The part of the card's script that marks."""
    return environment("cards", trim_blocks=True).get_template("formula_marking.js").render()


def boxed_cards(vault: Path, jobs: int = 0) -> Iterator[tuple[Card, dict[str, Any]]]:
    """Those in the deck or suggested, each with its key."""
    plan = plan_build(vault, Options(jobs=jobs, drills="none"))
    renderer = OfferRenderer(plan.vault, 0)
    cards = [note.card for note in (*plan.outcome.issued, *plan.suggested) if note.card.kind in _KINDS]
    for card in sorted(cards, key=lambda card: (card.source, card.line)):
        try:
            rendered = renderer.render(card)
        except Refused:
            continue
        if rendered and (found := _KEY.search(rendered.fields[0])):
            yield card, json.loads(found[1])


def _keys_beside(cards: Path) -> Path:
    return cards.with_suffix(".keys.json")


def write_sample(vaults: list[Path], to: Path, count: int, seed: int, jobs: int) -> None:
    """Prints how many cards of each vault have a box."""
    boxed = []
    for vault in vaults:
        found = [(vault, *each) for each in boxed_cards(vault, jobs)]
        print(f"{vault.name}: {len(found)} cards with a box")
        boxed += found
    cards, keys = [], {}
    for number, (vault, card, key) in enumerate(random.Random(seed).sample(boxed, min(count, len(boxed))), 1):
        listed = ", ".join(key["symbols"][place][0] for place in key.get("listed", ()))
        place = {"id": number, "note": str(vault / card.source), "line": card.line, "context": card.location.context}
        cards.append({**place, "front": card.front, "back": card.back, "box_shows": listed and f"Symbols: {listed}"})
        keys[number] = key
    to.write_text(json.dumps(cards, indent=1, ensure_ascii=False), encoding="utf-8")
    _keys_beside(to).write_text(json.dumps(keys), encoding="utf-8")


def mark(answers_file: Path, cards: Path, browser: Browser) -> int:
    """Prints each answer that is not marked as expected, and then the counts. Returns how many were marked unfairly."""
    answers, keys = (json.loads(file.read_text("utf-8")) for file in (answers_file, _keys_beside(cards)))
    with browser.new_page() as page:
        page.add_script_tag(content=marking_script())
        marks = page.evaluate(MARK, json.dumps([(keys[str(each["id"])], each["typed"]) for each in answers]))
    counts: Counter[tuple[str, str]] = Counter()
    for answer, (status, message) in zip(answers, marks, strict=True):
        counts[answer["expected"], status] += 1
        if status != answer["expected"]:
            print(f"card {answer['id']}: expected {answer['expected']}, marked {status}: {answer['typed']}   {message}")
    statuses = ["right", "wrong", "unsure", "unreadable", "retyped"]
    statuses += sorted({status for _, status in counts}.difference(statuses))
    print(f"{'expected':<10}", *(f"{status:>10}" for status in statuses))
    for expected in ("right", "wrong"):
        print(f"{expected:<10}", *(f"{counts[expected, status]:>10}" for status in statuses))
    unfair = counts["right", "wrong"] + counts["wrong", "right"]
    print(f"{len(answers)} answers on {len({each['id'] for each in answers})} cards: {unfair} marked unfairly")
    return unfair


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    sampling, marking = commands.add_parser("sample"), commands.add_parser("mark")
    sampling.add_argument("vaults", nargs="+", type=Path)
    sampling.add_argument("--to", type=Path, required=True, help="The JSON file to write.")
    sampling.add_argument("--count", type=int, default=100)
    sampling.add_argument("--seed", type=int, default=0, help="The same seed gives the same sample.")
    sampling.add_argument("--jobs", type=int, default=0, help="How many processes read the notes.")
    marking.add_argument("answers", type=Path)
    marking.add_argument("--cards", type=Path, required=True, help="The file that `sample` wrote.")
    given = parser.parse_args()
    if given.command == "sample":
        write_sample(given.vaults, given.to, given.count, given.seed, given.jobs)
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, _BROWSERS)), None))
        unfair = mark(given.answers, given.cards, browser)
    raise SystemExit(1 if unfair else 0)


if __name__ == "__main__":
    main()
