"""All that earlier builds left behind: the ledger, later versions of it, and the ledgers of other vaults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from drillbook.build.options import Options, choose, package_path
from drillbook.build.subfolders import take_over_ledgers
from drillbook.deck.apkg.manifest import holds_other_content
from drillbook.history.ledger.lineage import catch_up, is_version_of
from drillbook.history.ledger.model import Entry, Ledger
from drillbook.history.ledger.store import LedgerStore
from drillbook.model.problems import DrillbookError, Problem
from drillbook.model.schema import BUILT_IN, Choices
from drillbook.notes.vault.vault import Vault


class Namesakes:
    """Other vaults on this computer with the same root deck, whose cards would get the same guids as ours."""

    def __init__(self, store: LedgerStore, ledger: Ledger, root: str) -> None:
        self._store, self._ledger, self._root = store, ledger, root

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        others = (other for other in self._store.others_with_root(self._root) if not is_version_of(self._ledger, other))
        return {guid: entry for other in others for guid, entry in other.entries.items() if not entry.retired}

    def __bool__(self) -> bool:
        return bool(self._entries)

    def hold(self, guid: str, card: Entry) -> bool:
        """Whether one has another card under this guid. With the same answer it is this one, as in a copied vault."""
        theirs = self._entries.get(guid)
        return theirs is not None and theirs.back != card.back and not card.key.startswith(BUILT_IN)


@dataclass(frozen=True)
class Memory:
    """What a build knows before it reads a note."""

    ledger: Ledger
    choices: Choices  # of this build
    output: Path
    last_package: Ledger | None  # what lies at `output`, if it differs from the stored ledger and may be this vault's
    outdated_entries: Mapping[str, Entry]  # entries as the stored ledger has them, where a later version was found
    recovered_guids: frozenset[str]  # guids that only a later version knew
    taken_over: Sequence[Path]  # ledgers of subfolders
    namesakes: Namesakes
    problems: Sequence[Problem]


def recall(vault: Vault, store: LedgerStore, options: Options, chosen_output: Path | None, now: int) -> Memory:
    """Loads the ledger and brings it up to date. A missing one gets only the choices: it may be a fresh start."""
    stored = store.load()
    root = choose(vault, stored.choices, options, now).root
    output = package_path(root, chosen_output)
    ledger = store.caught_up(stored, root)
    package = _last_package(output, root, stored)
    if package and package.choices.lineage and ledger.choices.lineage:
        ledger, package = (catch_up(ledger, package), package) if is_version_of(ledger, package) else (ledger, None)
    later = {} if ledger is stored else ledger.entries
    outdated_entries = {
        guid: old for guid, entry in later.items() if (old := stored.entries.get(guid, entry)) is not entry
    }
    recovered_guids = frozenset(guid for guid in later if guid not in stored.entries)
    ledger, taken_over, problems = take_over_ledgers(vault, ledger, store.path, now)
    choices, namesakes = choose(vault, ledger.choices, options, now), Namesakes(store, ledger, root)
    return Memory(
        ledger,
        choices,
        output,
        package,
        outdated_entries,
        recovered_guids,
        taken_over,
        namesakes,
        store.problems + problems,
    )


def _last_package(path: Path, root: str, stored: Ledger) -> Ledger | None:
    if not holds_other_content(path, root, stored):
        return None
    from drillbook.deck.apkg.reader import read_ledger

    try:
        return read_ledger(path, stored.choices.vault, root)
    except DrillbookError:
        return None  # a damaged package knows nothing, and is about to be replaced
