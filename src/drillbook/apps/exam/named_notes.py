"""Reads the notes that the user named for an exam. The paths may overlap, and may lie in several vaults."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from drillbook.build.options import Options
from drillbook.build.plan import Plan
from drillbook.build.progress import Progress
from drillbook.build.stages import plan_build
from drillbook.files import NOTE_SUFFIXES
from drillbook.model.problems import DrillbookError
from drillbook.notes.vault.index import note_name
from drillbook.notes.vault.text import nfc
from drillbook.notes.vault.vault import find_root, open_vault, within

_MOST_IN_A_TITLE = 3  # names


class NamedNotes(NamedTuple):
    """A plan, and those of its notes that the exam is about. "" stands for the drills that are beside no note."""

    plan: Plan
    sources: frozenset[str]


def read_named_notes(paths: Sequence[Path], state: Path | None, progress: Progress) -> list[NamedNotes]:
    """Each note comes once. A vault is planned once for all its paths, from the folder that holds them."""
    by_root = defaultdict[Path, list[Path]](list)
    for path in _in_order(paths):
        by_root[find_root(path)].append(path)
    if state and len(by_root) > 1:
        raise DrillbookError("--state names the ledger of one vault, and these paths are in several.")
    found, taken = list[NamedNotes](), set[Path]()

    def take(path: Path, named: Sequence[Path]) -> set[str]:
        plan = plan_build(path, Options(state=state, jobs=0), progress)
        vault = plan.vault
        scopes = {vault.scope} if path in named else {nfc(each.relative_to(vault.root).as_posix()) for each in named}
        sources = {each.source for each in plan.own_readings if any(within(each.source, scope) for scope in scopes)}
        sources = {source for source in sources | ({""} & scopes) if vault.root / source not in taken}
        taken.update(vault.root / source for source in sources)
        found.append(NamedNotes(plan, frozenset(sources)))
        return {each.source for each in plan.own_readings}

    for root, inside in sorted(by_root.items()):
        around = Path(os.path.commonpath(inside))
        read = take(around, inside)
        # A note that the settings exclude, or plain text among Markdown, is read only where it is named.
        for path in inside:
            if path != around and not any(within(source, nfc(path.relative_to(root).as_posix())) for source in read):
                take(path, [path])
    return found


def title_of(paths: Sequence[Path], notes: Sequence[NamedNotes]) -> str:
    """The names of the paths that lie in no other, if they are few."""
    named = _in_order(paths)
    outer = [path for path in named if not set(path.parents).intersection(named)]
    roots = {each.plan.vault.root: each.plan.after.choices.root for each in notes}
    if len(outer) > _MOST_IN_A_TITLE:
        return ", ".join(dict.fromkeys(roots.values()))
    return ", ".join(roots.get(path) or (note_name(path.name) if path.is_file() else path.name) for path in outer)


def _in_order(paths: Sequence[Path]) -> list[Path]:
    """So that the order in which they were typed does not change the paper."""
    for path in paths:
        if not (path.is_dir() or (path.exists() and path.suffix.lower() in NOTE_SUFFIXES)):
            open_vault(path)  # which says what is wrong with it
    return sorted({path.resolve() if path.is_dir() else path.absolute().parent.resolve() / path.name for path in paths})
