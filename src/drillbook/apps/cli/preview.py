"""`drillbook preview`."""

import threading
from argparse import Namespace
from contextlib import suppress
from functools import partial

from drillbook.apps.cli.console import complain, fail, progress_bar, say
from drillbook.apps.cli.options import CHOICES, Commands, between, command


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, preview, "path", *CHOICES).add_argument
    add("--port", metavar="N", type=between(0, 65535), default=0, help="By default, any free one.")
    add("--no-open", action="store_true", help="Print the address, and do not open a browser.")
    add("--url", help="The server for the button Ask a model, as for drillbook ask. By default, DRILLBOOK_URL.")
    add("--model", metavar="NAME", help="By default, DRILLBOOK_MODEL.")
    add("--key-from", metavar="VARIABLE", help="The environment variable that holds the key for this server.")


def preview(given: Namespace) -> int:
    """See the cards in a browser, live as you edit, choose among them, and make your own.

    Your choices and questions are kept in the ledger. Nothing else is written.
    """
    import webbrowser

    from drillbook.apps.preview.model_runs import ModelFlags, ModelRuns
    from drillbook.apps.preview.server import PreviewServer
    from drillbook.apps.preview.session import Session
    from drillbook.build.cache import Cache
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build
    from drillbook.history.ledger.folders import ledger_folder
    from drillbook.notes.vault.vault import find_root
    from drillbook.notes.vault.watch import saves

    root = find_root(given.path)
    options, cache = Options(given.deck, given.state, given.drills, given.seed, jobs=given.jobs), Cache(root)
    plan = partial(plan_build, given.path, options, cache=cache)
    model_runs = ModelRuns(ModelFlags(given.url, given.model, given.key_from))
    with suppress(KeyboardInterrupt), PreviewServer(given.port) as server:
        changes = saves(root, ledger_folder=ledger_folder(root, given.state))
        next(changes)
        with progress_bar() as progress:
            server.session = Session(plan(progress), plan, model_runs)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(server.address)
        complain("The page follows your edits. Stop with Ctrl+C.")
        if not given.no_open:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        for _ in changes:
            if error := server.session.refresh():
                fail(error)
    if model_runs.state.is_running:
        complain("Stopping, after a short wait for the replies that are under way. Press Ctrl+C again to drop them.")
        model_runs.stop()
        with suppress(KeyboardInterrupt):
            model_runs.wait()
    return 0
