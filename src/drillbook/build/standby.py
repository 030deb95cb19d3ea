"""A process that loads the modules for reading notes while the build loads its ledger and its cache.

After one edit, those modules take ten times as long to load as the note takes to read.
"""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection

from drillbook.build.workers import WORKER_DIED, Task, processors, start_method
from drillbook.model.problems import DrillbookError


class Standby:
    """The build's end of the line to that process."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def start(self, work: Callable[[Task], bytes], tasks: Sequence[Task]) -> Iterator[bytes]:
        """Returns at once. Take all the results before starting more work."""
        with suppress(OSError):  # which taking the results reports
            self._connection.send((work, tasks))
        return self._results()

    def _results(self) -> Iterator[bytes]:
        try:
            yield from self._connection.recv()
        except (EOFError, OSError):
            raise DrillbookError(WORKER_DIED, terminal_advice="Try again with --jobs 1.") from None


@contextmanager
def standby(modules: Sequence[str], jobs: int) -> Iterator[Standby | None]:
    """None where it would gain nothing: with one processor, with no quick fork, or with the modules loaded."""
    if (jobs or processors()) < 2 or start_method() != "fork" or modules[0] in sys.modules:
        yield None
        return
    ours, theirs = Pipe()
    process = get_context("fork").Process(target=_serve, args=(theirs, ours, modules))
    process.start()
    theirs.close()
    try:
        yield Standby(ours)
    finally:
        process.kill()
        process.join()


def _serve(connection: Connection, other_end: Connection, modules: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    other_end.close()  # so that the line breaks, and this process ends, if the build is killed
    for module in modules:
        import_module(module)
    with suppress(EOFError, ConnectionError):
        while True:
            work, tasks = connection.recv()
            connection.send(list(map(work, tasks)))
