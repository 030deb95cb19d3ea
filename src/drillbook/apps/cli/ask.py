"""`drillbook ask`."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from drillbook.apps.cli.console import complain, progress_bar, say, say_json
from drillbook.apps.cli.options import Commands, UsageError, between, command
from drillbook.model.problems import count

if TYPE_CHECKING:
    from drillbook.asking.endpoint import Endpoint
    from drillbook.asking.session import Asking

Say = Callable[[str], None]
_INTERRUPTED = 130
_SEE_THE_CARDS = "Look over the cards with drillbook preview PATH, and then build."


def declare(commands: Commands) -> None:
    """Adds the command and its flags to the parser."""
    add = command(commands, ask, "path", "--state", "--jobs", "--json").add_argument
    add("--url", help="The server, such as http://localhost:11434/v1. By default, DRILLBOOK_URL.")
    add("--model", metavar="NAME", help="By default, DRILLBOOK_MODEL.")
    add("--key-from", metavar="VARIABLE", help="The environment variable that holds the key for this server.")
    add("--requests", metavar="FILE", type=Path, help="Send nothing, and write what is open to this Batch JSONL file.")
    add("--replies", metavar="FILE", type=Path, action="append", help="Take the replies in this Batch JSONL file.")
    add("--parallel", metavar="N", type=between(1, 64), default=0, help="How many requests at once.")
    add("--timeout", metavar="SECONDS", type=between(1, 86_400), default=0, help="How long one request may take.")
    add("--dry-run", action="store_true", help="Only say what would be sent, and where.")
    add("--yes", action="store_true", help="Do not ask before sending to a server outside your own network.")


def ask(given: Namespace) -> int:
    """Have a language model write questions on new and changed sections. The note itself answers them.

    Only this and its button in the preview send anything. Comments, frontmatter and excluded notes are never sent.
    """
    from drillbook.asking import report
    from drillbook.asking.endpoint import chosen_endpoint, chosen_model
    from drillbook.asking.session import Asking
    from drillbook.build.options import Options
    from drillbook.build.stages import plan_build

    uses_files, tell = bool(given.requests or given.replies), complain if given.json else say
    if uses_files:
        _check_file_flags(given, chosen_model(given.model))
    endpoint = None if uses_files else chosen_endpoint(given.url, given.model, given.key_from)
    with progress_bar() as progress:
        asking = Asking(plan_build(given.path, Options(state=given.state, jobs=given.jobs), progress), None, progress)
    for sentence in asking.withheld:
        complain(sentence)
    status = _with_a_server(given, asking, endpoint, tell) if endpoint else _with_files(given, asking, tell)
    if given.json:
        tally = asking.tally
        costs = {purpose: vars(cost) for purpose, cost in tally.costs.items()}
        failed = [each._asdict() for each in tally.failed]
        say_json([{**vars(tally), "costs": costs, "failed": failed, "open": asking.outlook()._asdict()}])
    for line in report.failures(asking.tally):
        complain(f"error: {line}")
    return status or int(bool(asking.tally.failed))


def _check_file_flags(given: Namespace, model: str) -> None:
    target = given.requests
    if given.url or given.key_from or given.dry_run:
        raise UsageError("With --requests and --replies nothing is sent, so leave out --url, --key-from and --dry-run.")
    if target and not model:
        raise UsageError("Each request names its model, so give --model.")
    if target and any(target.resolve() == each.resolve() for each in given.replies or ()):
        raise UsageError("--requests would overwrite the replies. Name another file.")
    if target and target.suffix.lower() not in (".jsonl", ".json"):
        raise UsageError("--requests takes a file that ends in .jsonl.")


def _with_files(given: Namespace, asking: "Asking", tell: Say) -> int:
    from drillbook.asking import batch_files, report
    from drillbook.asking.endpoint import chosen_model

    model, status = chosen_model(given.model), 0
    if given.replies:
        lines = batch_files.take_replies(asking, given.replies, model)
        before = f" Taken before: {lines.taken_before:,}." if lines.taken_before else ""
        tell(f"Replies taken: {lines.taken:,}.{before}")
        if lines.stale:
            tell(f"Left out: {lines.stale:,} that fit no open request, as when a note has changed or is not in PATH.")
        for line in report.results(asking.tally):
            tell(line)
        if lines.unreadable:
            complain(f"error: {lines.unreadable[0]}: {count(len(lines.unreadable), 'line')} could not be read.")
            complain(f"    A reply is one line: {batch_files.REPLY_LINE}")
            status = 1
    outlook = asking.outlook()
    if given.requests:
        batch_files.write_requests(given.requests, asking.open_requests(), model)
    if not outlook.requests:
        tell(f"{report.NOTHING_OPEN} {_SEE_THE_CARDS}")
        return status
    if outlook.second_requests:
        tell("A question is only a suggestion until a second request has checked it.")
    if given.requests:
        tell(f"Wrote {given.requests}: {outlook.in_words()}. Nothing was sent.")
        further = " --model NAME --requests NEXT.jsonl" if outlook.later_requests else ""
        tell(f"Have them answered, and then run: drillbook ask PATH --replies REPLIES.jsonl{further}")
    else:
        tell(f"Still open: {outlook.in_words()}.")
        tell("Write them with: drillbook ask PATH --model NAME --requests NEXT.jsonl")
    return status


def _with_a_server(given: Namespace, asking: "Asking", endpoint: "Endpoint", tell: Say) -> int:
    from drillbook.asking import report
    from drillbook.asking.sending import Pace, send

    if not (outlook := asking.outlook()).requests:
        tell(report.NOTHING_OPEN)
        return 0
    for line in report.announcement(outlook, endpoint):
        tell(line)
    if given.dry_run or not (given.yes or endpoint.is_local or _is_confirmed()):
        tell("Nothing was sent.")
        return 0
    with _stopped_by_ctrl_c() as stop, progress_bar() as progress:
        sent = send(asking, endpoint, progress, stop, Pace(given.parallel, given.timeout))
    if sent.had_no_schemas:
        tell("The server takes no JSON schemas, so the model was told the format in words alone.")
    for line in report.results(asking.tally):
        tell(line)
    if left := asking.outlook().requests:
        opening = "Stopped. " if sent.was_stopped else "Gave up for now. " if sent.gave_up else ""
        tell(f"{opening}Still open: {count(left, 'request')}. Every reply is saved. Run the same command to go on.")
    else:
        tell(_SEE_THE_CARDS)
    return _INTERRUPTED if sent.was_stopped else 0


def _is_confirmed() -> bool:
    """In a script, the command itself is the consent."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return True
    print("Send them? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def _stopped_by_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl+C sets the event, and the second ends the command at once."""
    stop = threading.Event()

    def on_interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop.set()
        complain("Stopping, after a short wait for the replies that are under way. Press Ctrl+C again to drop them.")

    before = signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, before)
