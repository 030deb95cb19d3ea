"""Studies vaults with an earlier release, upgrades them by both routes, and lists each card that is lost or doubled."""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from anki.collection import Collection, ImportAnkiPackageRequest

from drillbook.apps.addon.plugin.package import Package
from drillbook.apps.addon.plugin.update import Update
from drillbook.build.options import Options
from drillbook.build.plan import Plan
from drillbook.build.stages import build

_COMMITS = {1: "07a96fc", 2: "133c031"}
_CARDS = "SELECT cards.id, guid, reps, queue FROM cards JOIN notes ON notes.id = nid"
_SUSPENDED, _EASY = -1, 4


def build_with_release(number: int, vault: Path, package: Path) -> None:
    folder = package.parent / "release"
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", "--format=zip", _COMMITS[number]]
    zipfile.ZipFile(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)).extractall(folder)
    environment = {**os.environ, "PYTHONPATH": str(folder / "src")}
    command = [sys.executable, "-m", "drillbook", "build", str(vault), "-o", str(package)]
    subprocess.run(command, env=environment, capture_output=True, check=True)


def import_plainly(col: Collection, package: Path) -> None:
    options = col._backend.get_import_anki_package_presets()
    col.import_anki_package(ImportAnkiPackageRequest(package_path=str(package), options=options))


def study(path: Path, package: Path) -> None:
    col = Collection(str(path))
    import_plainly(col, package)
    for card in map(col.get_card, col.find_cards("")):
        card.start_timer()
        col.sched.answerCard(card, _EASY)  # type: ignore[arg-type]
    col.close()


def upgrade(path: Path, package: Path, by_addon: bool) -> str:
    """Counts the studied cards that are suspended, that are not in the package, and that lost a review."""
    col = Collection(str(path))
    assert col.db
    before = {card: reps for card, _, reps, _ in col.db.all(_CARDS)}
    incoming = Package(package)
    if by_addon:
        Update(col, [incoming], path.parent / "user_files").apply()
    else:
        import_plainly(col, package)
    studied = [row for row in col.db.all(_CARDS) if row[0] in before]
    col.close()
    suspended = sum(queue == _SUSPENDED for *_, queue in studied)
    left = sum(guid not in incoming.notes for _, guid, *_ in studied)
    lost = len(before) - sum(reps == before[card] for card, _, reps, _ in studied)
    return f"{len(before)} studied, {suspended} suspended, {left} not in the package, {lost} lost a review"


def twins(plan: Plan) -> list[str]:
    """New cards with the answer of a card that the same note gave before, but for markup."""

    def words(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    earlier = defaultdict(list)
    for entry in plan.before.entries.values():
        earlier[entry.source, entry.kind == "drill", words(entry.back)].append(entry)
    return [
        f"{new.source}: {new.kind} {new.front[:70]!r}, beside {old.kind} {old.front[:70]!r}"
        for new in plan.outcome.changes.new
        for old in (earlier[new.source, new.kind == "drill", words(new.back)] if words(new.back) else ())
    ]


def measure(source: Path, release: int, scratch: Path) -> None:
    os.environ["DRILLBOOK_CACHE"] = str(scratch / "cache")
    vault, package = Path(shutil.copytree(source, scratch / source.name)), scratch / "deck.apkg"
    build_with_release(release, vault, package)
    study(scratch / "addon.anki2", package)
    shutil.copy(scratch / "addon.anki2", scratch / "import.anki2")
    plan = build(vault, package, Options(jobs=0))
    print(f"{source.name}, from release {release}: {len(plan.outcome.changes.new)} new Anki notes")
    for route in ("addon", "import"):
        print(f"  {route}: {upgrade(scratch / f'{route}.anki2', package, by_addon=route == 'addon')}")
    for entry in plan.outcome.changes.retired:
        print(f"  retired {entry.kind} {entry.source}: {entry.front[:70]!r} {entry.back[:70]!r} ({entry.why_out})")
    for entry, ordinals in plan.outcome.changes.dropped:
        print(f"  dropped {ordinals} of {entry.source}: {entry.front[:70]!r}")
    for twin in twins(plan):
        print(f"  twin {twin}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaults", type=Path, nargs="+", help="They are copied, and not changed.")
    parser.add_argument("--release", type=int, choices=_COMMITS, action="append", help="By default, each.")
    given = parser.parse_args()
    for vault in given.vaults:
        for release in given.release or _COMMITS:
            with tempfile.TemporaryDirectory() as scratch:
                measure(vault, release, Path(scratch))


if __name__ == "__main__":
    main()
