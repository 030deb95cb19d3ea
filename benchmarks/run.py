"""Times Drillbook's commands beside a peer's. docs/measurements.md has the results."""

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.derivations import EQUATIONS_A_NOTE, write_derivations
from benchmarks.timing import Program
from benchmarks.workload import CARDS_A_NOTE, write_workload

_NOTES, _DECKS, _NOTES_OF_DERIVATIONS = 1000, 20, 200
_EQUATIONS = _NOTES_OF_DERIVATIONS * EQUATIONS_A_NOTE
_REAL_VAULT = Path("../shared/vaults/engineering")
_PEER = "ankcompiler"
_FIRST, _UNCHANGED, _EDITED = "First build, 10,000 cards", "Rebuild with nothing changed", "Rebuild after one edit"
_AWKWARD = ("$", "[[", "==", ">")


def _replace(notes: Iterable[Path], old: str, new: str) -> None:
    for note in notes:
        note.write_text(note.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def _time_the_workload(program: Program) -> None:
    write_workload(vault := program.folder / "vault", _NOTES, _DECKS)
    program.first_build(_FIRST, vault)
    program.require_notes([program.package], _NOTES * CARDS_A_NOTE)
    program.build(_UNCHANGED, vault)
    _replace([vault / "part7" / "Page 7.md"], "Item 7.3: which", "Item 7.3: tell me, which")
    program.build(_EDITED, vault)


def _time_a_rewording(program: Program) -> None:
    """Of the workload, as it was last built."""
    vault = program.folder / "vault"
    _replace(vault.rglob("*.md"), "belongs to", "really belongs to")
    program.build("All 10,000 questions reworded", vault)


def _time_a_real_vault(program: Program, original: Path) -> None:
    vault = program.folder / "real" / original.name
    for file in (path for path in original.rglob("*") if path.is_file() and ".git" not in path.parts):
        (copy := vault / file.relative_to(original)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)  # without its permissions, as the original may be read-only
    notes = sorted(vault.rglob("*.md"), key=lambda note: (note.stat().st_size, note))
    program.first_build(f"Real vault of {len(notes):,} notes, first build", vault)
    program.build("Real vault, nothing changed", vault)
    with notes[len(notes) // 2].open("a", encoding="utf-8") as middling:
        middling.write("\n\nWhat was added to this note? :: One card\n")
    program.build("Real vault, one edit", vault)


def _time_equations(program: Program) -> int | None:
    """Returns how many were confirmed, where the program says so."""
    write_derivations(vault := program.folder / "derivations", _NOTES_OF_DERIVATIONS)
    program.forget(vault)
    printed = program.time(f"`check` of {_EQUATIONS:,} equations", "check", vault)
    said = re.search(r"([\d,]+) equations? confirmed", printed)
    return int(said[1].replace(",", "")) if said else None


def _time_ten_times_the_workload(program: Program) -> None:
    write_workload(vault := program.folder / "large", 10 * _NOTES, 100 * _DECKS)
    program.first_build("100,000 cards in 2,000 decks", vault)
    program.require_notes([program.package], 10 * _NOTES * CARDS_A_NOTE)


def _time_small_vaults(program: Program) -> int:
    """Returns the size of the package of all drills, in bytes."""
    (vault := program.folder / "small").mkdir()
    (vault / "Note.md").write_text("One? :: 1\n", encoding="utf-8")
    program.first_build("All built-in drills", vault, "--drills", "all")
    size = program.package.stat().st_size
    for length in (100_000, 200_000):
        for index, mark in enumerate(_AWKWARD):
            (vault / f"Line {index}.md").write_text(mark * length, encoding="utf-8")
        program.first_build(f"Four lines of {length:,} marks", vault, "--jobs", "1")
    return size


def _time_the_peer(peer: Program) -> None:
    write_workload(peer.folder / "unused", _NOTES, _DECKS, peer.folder / "notes")
    peer.time(_PEER, "build", "--deck", "Bench", "--path", "notes", "--output", "notes")
    peer.require_notes((peer.folder / "notes").glob("*.apkg"), _NOTES * CARDS_A_NOTE)


def _table(ours: Program, peer: Program | None, other: Program | None) -> str:
    def lead(program: Program, work: str) -> str:
        is_comparable = work in (_FIRST, _UNCHANGED, _EDITED)
        return f"{peer.median(_PEER) / program.median(work):.1f}×" if peer and is_comparable else ""

    rows = [["Work", "Median", "Range", "Against the peer", "Largest process"]]
    rows[0] += ["Other installation", "Against the peer"] if other else []
    rows.append(["---"] * len(rows[0]))
    for program in filter(None, (peer, ours)):
        for work, runs in program.runs.items():
            spread = f"{min(runs).seconds:.2f}–{max(runs).seconds:.2f}" if runs[1:] else "one run"
            memory = f"{max(run.megabytes for run in runs):.0f} MB"
            rows.append([work, f"{program.median(work):.2f} s", spread, lead(program, work), memory])
            if other:
                rows[-1] += [f"{other.median(work):.2f} s", lead(other, work)] if program is ours else ["", ""]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _time_the_rest(program: Program, real_vault: Path | None, is_quick: bool) -> str:
    """Once each. Returns what there is to say beside the table."""
    _time_a_rewording(program)
    if real_vault:
        _time_a_real_vault(program, real_vault)
    confirmed = _time_equations(program)
    if not is_quick:
        _time_ten_times_the_workload(program)
    size = _time_small_vaults(program)
    count = "gives no count of the" if confirmed is None else f"confirmed {confirmed:,} of the"
    return f"{count} {_EQUATIONS:,} equations, and its package of all drills is {size / 1e6:.1f} MB."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="The program ankc, from ankcompiler 0.6.0.")
    parser.add_argument("--other", type=Path, help="The program drillbook of another installation, to time as well.")
    parser.add_argument("--vault", type=Path, default=_REAL_VAULT, help="A real vault. Only a copy of it is built.")
    parser.add_argument("--rounds", type=int, default=3, help="Of the peer and the rows that are compared with it.")
    parser.add_argument("--quick", action="store_true", help="Leave out the 100,000 cards.")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error("--rounds must be 1 or more")
    real_vault = given.vault.resolve() if any(given.vault.rglob("*.md")) else None
    if not real_vault:
        print(f"No real vault is timed, since {given.vault} holds no notes. Name one with --vault.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        ours = Program([sys.executable, "-m", "drillbook"], Path(folder, "ours"))
        other = Program([given.other.absolute()], Path(folder, "other")) if given.other else None
        peer = Program([given.peer.absolute()], Path(folder, "peer")) if given.peer else None
        for _ in range(given.rounds):  # in turns, so that a busy moment slows all alike
            if peer:
                _time_the_peer(peer)
            for program in filter(None, (ours, other)):
                program.time("`--help`", "--help")
                _time_the_workload(program)
        remarks = [f"Drillbook {_time_the_rest(ours, real_vault, given.quick)}"]
        remarks += [f"The other installation {_time_the_rest(other, real_vault, given.quick)}"] if other else []
        print(_table(ours, peer, other), "", *remarks, sep="\n")


if __name__ == "__main__":
    main()
