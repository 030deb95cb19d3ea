"""Writes out the drills that some vaults get from their formulas and examples, for a judge to work from the front.

python -m benchmarks.formula_drills VAULT… --sample sample.json

The file holds every such drill of each default deck, and a random sample of those that are only suggested.
"""

import argparse
import json
import random
from collections.abc import Iterable
from pathlib import Path

from drillbook.build.options import Options
from drillbook.build.stages import plan_build
from drillbook.history.issuing import Issued, Listed
from drillbook.model.card_content import Drill


def _for_the_judge(vault: Path, notes: Iterable[Issued | Listed]) -> list[dict[str, object]]:
    drills: list[dict[str, object]] = []
    for card in (note.card for note in notes):
        if isinstance(card.content, Drill) and (origin := card.content.origin) in ("formula", "example"):
            answer, _, working = card.back.partition("\n\n")
            place = {"vault": str(vault), "source": card.source, "line": card.line, "origin": origin}
            sides = {"context": card.location.context, "front": card.front, "answer": answer, "working": working}
            drills.append({**place, **sides, "doubt": card.doubt})
    return drills


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("vaults", nargs="+", type=Path)
    parser.add_argument("--sample", type=Path, required=True, help="The JSON file to write.")
    parser.add_argument("--suggested", type=int, default=40, help="How many suggested drills to sample.")
    parser.add_argument("--seed", type=int, default=0, help="The same seed gives the same sample.")
    parser.add_argument("--jobs", type=int, default=0, help="How many processes read the notes.")
    given = parser.parse_args()
    in_decks: list[dict[str, object]] = []
    suggested: list[dict[str, object]] = []
    for vault in given.vaults:
        plan = plan_build(vault, Options(jobs=given.jobs))
        sure, offered = _for_the_judge(vault, plan.outcome.issued), _for_the_judge(vault, plan.suggested)
        examples = sum(drill["origin"] == "example" for drill in sure)
        print(f"{vault.name}: {len(sure)} in the deck, {examples} of them from examples; {len(offered)} suggested")
        in_decks += sure
        suggested += offered
    print(f"In all: {len(in_decks)} in the decks; {len(suggested)} suggested")
    sample = random.Random(given.seed).sample(suggested, min(given.suggested, len(suggested)))
    text = json.dumps({"in_decks": in_decks, "suggested": sample}, indent=1, ensure_ascii=False)
    given.sample.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
