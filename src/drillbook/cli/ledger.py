"""`drillbook leftovers`, `join` and `recover`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from drillbook.cli.console import say
from drillbook.cli.options import Deck, NotesPath, State
from drillbook.problems import count

if TYPE_CHECKING:
    from drillbook.ledger.store import LedgerStore


def _store(path: Path, state: Path | None) -> "LedgerStore":
    from drillbook.ledger.store import LedgerStore
    from drillbook.vault.vault import find_root

    root = find_root(path)
    return LedgerStore(state or root)


def leftovers(path: NotesPath, state: State = None) -> None:
    """Print Anki searches for every card that has left your notes."""
    from drillbook.cli.summary import leftover_searches

    entries = _store(path, state).load().entries.values()
    dropped = [(entry, entry.dropped) for entry in entries if entry.dropped and not entry.retired]
    searches = list(leftover_searches([entry for entry in entries if entry.retired], dropped))
    say(
        "\n".join(["Paste each search into Anki's Browse window.", *searches])
        if searches
        else "No card has left your notes."
    )


def join(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The id of the retired card, which has the history.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The id of the card that is in your notes now.")],
    path: NotesPath,
    state: State = None,
) -> None:
    """Give a retired card's history to the card that replaced it."""
    from drillbook.ledger import join as joining
    from drillbook.ledger.searches import notes_search

    store = _store(path, state)
    with store.locked():
        ledger, spare = joining.join(store.load(), old.lower(), new.lower(), int(time.time()))
        store.save(ledger)
    say(f"Joined. Build and import again. If you imported the new card already, suspend it: {notes_search([spare])}")


def recover(
    package: Annotated[Path, typer.Argument(metavar="PACKAGE", help="An earlier package, or an export from Anki.")],
    path: NotesPath,
    state: State = None,
    deck: Deck = None,
) -> None:
    """Rebuild a lost or damaged ledger."""
    from drillbook.ledger.recover import restore
    from drillbook.package.reader import read_ledger
    from drillbook.vault.text import nfc
    from drillbook.vault.vault import find_root

    found = read_ledger(package, nfc(find_root(path).name), deck or "")
    store = _store(path, state)
    with store.locked():
        kept = restore(store, found)
    if kept:
        say(f"The damaged ledger is kept as {kept}.")
    say(f"Recovered {count(len(found.entries), 'Anki note')} into {store.path}. Next: build as usual.")
