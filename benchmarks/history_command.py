"""The command line of a benchmark that replays a repository, and says what became of each card."""

import argparse
import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

Record = Mapping[str, object]
Replay = Callable[[Path, Path, int, int], Iterable[Record]]  # of a repository, a vault, --first and --commits


def print_fates(description: str | None, replay: Replay, counted_as: Callable[[Record], object]) -> None:
    """Prints each record whose card was touched, and then the totals."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("repository", type=Path, help="A clone, bare or not.")
    parser.add_argument("--first", type=int, default=0, help="Pass over so many commits.")
    parser.add_argument("--commits", type=int, default=100, help="Stop after so many more.")
    given = parser.parse_args()
    totals = Counter[object]()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DRILLBOOK_CACHE"] = str(Path(scratch, "cache"))
        for record in replay(given.repository, Path(scratch, "Vault"), given.first, given.commits):
            totals[counted_as(record)] += 1
            if record["fate"] != "untouched":
                print(json.dumps(record, ensure_ascii=False), flush=True)
    print(json.dumps({"totals": totals}))
