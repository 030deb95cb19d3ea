"""Counts the derived cards of some vaults by tier, and draws a random sample for a judge to read.

python -m benchmarks.sure_cards VAULT… --sample sample.json [--suggested] [--seed N]
"""

import argparse
import json
import random
from pathlib import Path

from drillbook.build.options import Options
from drillbook.build.stages import plan_build
from drillbook.model.card_kinds import DERIVED_KINDS

_SAMPLED = 50  # from each vault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaults", nargs="+", type=Path)
    parser.add_argument("--sample", type=Path, required=True)
    parser.add_argument("--suggested", action="store_true", help="Draw suggestions, and not sure cards.")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    sample: list[dict[str, object]] = []
    for vault in given.vaults:
        plan = plan_build(vault, Options(drills="none", jobs=0))
        sure, suggested = (
            [card for card in plan.listing(is_suggested) if card["kind"] in DERIVED_KINDS]
            for is_suggested in (False, True)
        )
        print(f"{vault.name}: {len(plan.readings)} notes, {len(sure)} sure, {len(suggested)} suggested")
        cards = suggested if given.suggested else sure
        drawn = random.Random(given.seed).sample(cards, min(_SAMPLED, len(cards)))
        # Our own doubt would sway the judge.
        sample += ({"vault": vault.name, **card, "reason": ""} for card in drawn)
    given.sample.write_text(json.dumps(sample, indent=1, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
