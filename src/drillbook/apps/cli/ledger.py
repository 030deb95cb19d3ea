"""`drillbook leftovers`, `join`, `split` and `recover`."""

import time
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from drillbook.apps.cli.console import say
from drillbook.apps.cli.options import Commands, add_shared, command
from drillbook.model.problems import count

if TYPE_CHECKING:
    from drillbook.history.ledger.store import LedgerStore


def declare(commands: Commands) -> None:
    """Adds this module's commands and their flags to the parser."""
    command(commands, leftovers, "path", "--state")
    joining = command(commands, join)
    joining.add_argument("old", metavar="OLD", help="The id of the retired card, which has the history.")
    joining.add_argument("new", metavar="NEW", help="The id of the card that is in your notes now.")
    add_shared(joining, "path", "--state")
    splitting = command(commands, split)
    splitting.add_argument("ids", metavar="ID", nargs="+", help="The id of a card whose history is another's.")
    splitting.add_argument("path", metavar="PATH", type=Path, help="The vault.")
    add_shared(splitting, "--state")
    recovering = command(commands, recover)
    recovering.add_argument("package", metavar="PACKAGE", type=Path, help="An earlier package, or an export from Anki.")
    recovering.add_argument(
        "--deck", metavar="NAME", default="", help="The root deck, where the package holds several."
    )
    add_shared(recovering, "path", "--state")


def _store(given: Namespace) -> "LedgerStore":
    from drillbook.history.ledger.store import LedgerStore
    from drillbook.notes.vault.vault import find_root

    root = find_root(given.path)
    return LedgerStore.of_vault(root, given.state)


def leftovers(given: Namespace) -> int:
    """Print Anki searches for every card that has left your notes or its deck."""
    from drillbook.apps.cli.summary import leftover_searches, move_searches, with_reason

    entries = _store(given).load_caught_up().entries.values()
    dropped = [(entry, entry.dropped) for entry in entries if entry.dropped and not entry.retired]
    retired = [entry for entry in entries if entry.retired and entry.was_sent]
    searches = list(leftover_searches(retired, dropped))
    searches += move_searches(entry for entry in entries if entry.former_decks and not entry.retired)
    if not searches:
        say("No card has left your notes or its deck.")
        return 0
    for entry in sorted(retired, key=lambda entry: entry.source):
        say(f"retired {with_reason(entry)}")
    say("\n".join(["Paste each search into Anki's Browse window.", *searches]))
    return 0


def join(given: Namespace) -> int:
    """Give a retired card's history to the card that replaced it."""
    from drillbook.history.ledger import join as joining
    from drillbook.history.searches import notes_search

    store = _store(given)
    with store.locked():
        ledger, spare = joining.join(store.load_caught_up(), given.old.lower(), given.new.lower(), int(time.time()))
        store.save(ledger)
    say(f"Joined. Build and import again. If you imported the new card already, suspend it: {notes_search([spare])}")
    return 0


def split(given: Namespace) -> int:
    """Give cards new ids, so that they part from the histories that they have."""
    from drillbook.history.ledger import join as joining

    store = _store(given)
    with store.locked():
        store.save(joining.split(store.load_caught_up(), map(str.lower, given.ids), int(time.time())))
    say(f"{count(len(given.ids), 'card')} will be new at the next build. Build and import again.")
    return 0


def recover(given: Namespace) -> int:
    """Rebuild a lost or damaged ledger."""
    from drillbook.deck.apkg.reader import read_ledger
    from drillbook.history.ledger.recover import restore
    from drillbook.notes.vault.text import nfc
    from drillbook.notes.vault.vault import find_root

    found = read_ledger(given.package, nfc(find_root(given.path).name), given.deck)
    store = _store(given)
    with store.locked():
        kept = restore(store, found)
    if kept:
        say(f"The damaged ledger is kept as {kept}.")
    say(f"Recovered {count(len(found.entries), 'Anki note')} into {store.path}. Next: build as usual.")
    return 0
