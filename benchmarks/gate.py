"""Records all that vaults give, and lists what a later version of the program gives differently."""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Prefix

Record = dict[str, dict[str, object]]  # each item under a name that stays when its content changes
_LEDGER = "drillbook.ledger"
_LISTINGS = {
    "cards": (["cards"], ("id",)),
    "suggested": (["cards", "--suggested"], ("id",)),
    "skipped": (["cards", "--skipped"], ("source", "line", "kind", "text")),
    "findings": (["check"], ("source", "line", "code")),
}
_SHOWN_CHARACTERS = 200
_SHOWN_BEFORE_A_DIFFERENCE = 40


def run(vault: Path, folder: Path, *arguments: str) -> str:
    """Runs the program with its cache in `folder`."""
    environment = {**os.environ, "DRILLBOOK_CACHE": str(folder / "cache")}
    command = [sys.executable, "-m", "drillbook", *arguments, str(vault), "--jobs", "1"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode > 1 or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    return done.stdout


def build(vault: Path, folder: Path) -> Record:
    """The Anki notes by guid. `DrillbookOrigin` is left out, since it holds the time of the build."""
    run(vault, folder, "build", "-o", str(folder / "deck.apkg"), "--seed", "1")
    if not (folder / "deck.apkg").exists():  # no card is in the deck
        return {}
    with zipfile.ZipFile(folder / "deck.apkg") as package:
        database = sqlite3.connect(package.extract("collection.anki2", folder))
    note_types = json.loads(database.execute("SELECT models FROM col").fetchone()[0])
    notes: Record = {}
    for guid, note_type, fields, tags in database.execute("SELECT guid, mid, flds, tags FROM notes"):
        names = [field["name"] for field in note_types[str(note_type)]["flds"]]
        notes[guid] = {**dict(zip(names, fields.split("\x1f"), strict=True)), "tags": tags, "DrillbookOrigin": ""}
    return notes


def record(vault: Path, folder: Path) -> dict[str, Record]:
    """Builds a copy of the vault, which stays in `folder` with its ledger."""
    copy = Path(shutil.copytree(vault, folder / vault.name, ignore=shutil.ignore_patterns(_LEDGER)))
    records = {"notes": build(copy, folder)}
    for listing, (command, keys) in _LISTINGS.items():
        records[listing] = {}
        for item in json.loads(run(copy, folder, *command, "--json")):
            name = " ".join(str(item.get(key)) for key in keys)
            while name in records[listing]:
                name += "+"
            records[listing][name] = item
    return records


def differences(before: Record, after: Record) -> list[tuple[str, str]]:
    """Each is what differs, and a line that shows it."""
    found = [("gone", f"{name}: {_shown(before[name])}") for name in before if name not in after]
    found += [("new", f"{name}: {_shown(after[name])}") for name in after if name not in before]
    for name in (name for name in before if name in after):
        for key in {**before[name], **after[name]}:
            old, new = str(before[name].get(key)), str(after[name].get(key))
            if old != new:
                start = max(0, Prefix.similarity(old, new) - _SHOWN_BEFORE_A_DIFFERENCE)
                found.append((key, f"{name}:\n      - {_shown(old[start:])}\n      + {_shown(new[start:])}"))
    return found


def _shown(item: object) -> str:
    if isinstance(item, dict):
        item = [item[key] for key in ("source", "line", "kind", "front", "reason", "message") if key in item] or item
    return repr(item)[:_SHOWN_CHARACTERS]


def compare(recorded: Path, examples: int, checks_held_cards: bool) -> bool:
    """Whether today's program gives just what was recorded."""
    before = json.loads((recorded / "record.json").read_text(encoding="utf-8"))
    is_same = True
    with tempfile.TemporaryDirectory() as scratch:
        after = record(recorded / recorded.name, Path(scratch))
        for listing in before:
            found = differences(before[listing], after[listing])
            is_same = is_same and not found
            counts = Counter(what for what, _ in found)
            print(f"{recorded.name}, {len(before[listing])} {listing}: {dict(counts) or 'the same'}")
            for what in counts:
                for line in [line for each, line in found if each == what][:examples]:
                    print(f"    {what} {line}")
        if checks_held_cards:
            folder = Path(scratch, "held")
            held = build(Path(shutil.copytree(recorded / recorded.name, folder / recorded.name)), folder)
            lost = [guid for guid in before["notes"] if guid not in held]
            print(f"{recorded.name}, with the recorded ledger: {len(lost)} held cards are lost", *lost)
            is_same = is_same and not lost
    return is_same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    recording, comparing = commands.add_parser("record"), commands.add_parser("compare")
    recording.add_argument("into", type=Path, help="Each vault gets a folder here.")
    recording.add_argument("vaults", type=Path, nargs="+")
    comparing.add_argument("records", type=Path, nargs="+", help="Folders that `record` made, one for each vault.")
    comparing.add_argument("--examples", type=int, default=3, help="How many of each difference to show.")
    comparing.add_argument("--held", action="store_true", help="Also build with the recorded ledger.")
    given = parser.parse_args()
    if given.command == "compare":
        same = [compare(recorded, given.examples, given.held) for recorded in given.records]
        return 0 if all(same) else 1
    for vault in given.vaults:
        folder = given.into / vault.name
        (folder / "record.json").write_text(json.dumps(record(vault, folder)), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
