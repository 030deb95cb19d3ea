"""Counts the derived cards of some vaults by tier, and draws a random sample of the sure ones for a judge to read.

python -m benchmarks.sure_cards VAULT… --sample sample.json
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
    given = parser.parse_args()
    sample: list[dict[str, object]] = []
    for vault in given.vaults:
        plan = plan_build(vault, Options(drills="none", jobs=0))
        sure = [{"vault": vault.name, **card} for card in plan.listing() if card["kind"] in DERIVED_KINDS]
        print(f"{vault.name}: {len(plan.readings)} notes, {len(sure)} sure, {len(plan.suggested)} suggested")
        sample += random.Random(0).sample(sure, min(_SAMPLED, len(sure)))
    given.sample.write_text(json.dumps(sample, indent=1, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
