"""Builds each commit of a vault's git history, and lists the edited cards to read."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.edit_pairs import Pair, Version, pairs, version
from benchmarks.git_history import play
from drillbook.build.cache import Cache
from drillbook.build.options import Options
from drillbook.build.stages import plan_build
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import DrillbookError

_SETTINGS = 'kinds = ["basic", "cloze"]'  # the cards that the user wrote


def replay(repository: Path, folder: str, vault: Path) -> Iterator[tuple[str, list[Pair]]]:
    vault.mkdir()
    (vault / "drillbook.toml").write_text(_SETTINGS, encoding="utf-8")
    cache, store = Cache(vault), LedgerStore(vault)
    before: dict[str, Version] = {}
    earlier: dict[str, Version] = {}
    for commit in play(repository, folder, vault):
        try:
            plan = plan_build(vault, Options(jobs=0), cache=cache)
        except DrillbookError as error:
            print(f"{commit[:10]} was passed over: {error}", file=sys.stderr)
            continue
        store.save(plan.after)
        after = {note.entry.guid: version(note, plan.after) for note in plan.outcome.issued}
        yield commit, list(pairs(before, after, earlier))
        earlier.update(before := after)


def describe(number: int, commit: str, pair: Pair) -> str:
    lines = [f"## {number}. {pair.outcome} in {commit[:10]}"]
    for label, card in [("was", pair.before), *(("now", card) for card in pair.after)]:
        lines.append(f"{label} {card.source}:{card.line} › {card.heading}".removesuffix(" › "))
        sides = [f"c{n}: {text}" for n, text in card.hidden.items()] or [f"A: {card.back}"]
        lines += ("    " + " ".join(side.split()) for side in [f"Q: {card.front}", *sides])
        if label == "now" and (taken := [f"c{ours} from c{theirs}" for ours, _, theirs in card.continues]):
            lines.append(f"    takes over, from an earlier card: {', '.join(taken)}")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="A clone, bare or not.")
    parser.add_argument("--folder", default="", help="The vault, where it is not the repository's root.")
    parser.add_argument("--most", type=int, default=sys.maxsize, help="Stop at the commit that lists so many pairs.")
    parser.add_argument("--json", action="store_true", help="Print one object a line.")
    given = parser.parse_args()
    totals: Counter[str] = Counter()
    listed = commits = 0
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DRILLBOOK_CACHE"] = str(Path(scratch, "cache"))
        try:
            for commit, found in replay(given.repository, given.folder, Path(scratch, "Vault")):
                commits += 1
                totals.update(pair.outcome for pair in found)
                for pair in (pair for pair in found if pair.outcome != "restyled"):
                    listed += 1
                    cards = {"before": pair.before._asdict(), "after": [card._asdict() for card in pair.after]}
                    record = {"number": listed, "commit": commit, "outcome": pair.outcome, **cards}
                    print(json.dumps(record, ensure_ascii=False) if given.json else describe(listed, commit, pair))
                if listed >= given.most:
                    break
        except subprocess.CalledProcessError as error:
            sys.exit(error.stderr.decode(errors="replace").strip())
    counts = ", ".join(f"{totals[outcome]:,} {outcome}" for outcome in ("restyled", "kept", "handed", "retired"))
    print(f"{commits:,} commits: {counts}.", file=sys.stderr)


if __name__ == "__main__":
    main()
