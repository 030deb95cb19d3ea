"""Sends all that is open to a server, several requests at once, and saves each reply as it comes."""

import asyncio
import threading
import time
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from drillbook.asking.client import Busy, Client, connected
from drillbook.asking.endpoint import Endpoint
from drillbook.asking.failures import Cause, Failure
from drillbook.asking.replies import Reply
from drillbook.asking.requests import Purpose, ReplyFormat, Request
from drillbook.asking.session import Asking
from drillbook.build.progress import Progress, quietly

GRACE_SECONDS = 15  # after a stop, for the replies that are paid for and under way
_WAITS = (1, 2, 4, 8)  # seconds, before each new try at a busy server that does not say when
_LONGEST_WAIT = 90
_MOST_FAILURES_IN_A_ROW = 6
_POLL_SECONDS = 0.1
# After one of these, every other request would fail too.
_HOPELESS = (Cause.NO_KEY, Cause.NO_CREDIT, Cause.NOT_FOUND, Cause.REDIRECT, Cause.UNREACHABLE, Cause.RATE_LIMIT)


class Pace(NamedTuple):
    """How many requests are under way at once, and how many seconds each may take. 0 leaves it to the address."""

    parallel: int = 0
    timeout: float = 0


class Sent(NamedTuple):
    """How a run ended. Its counts and its failures are in the tally."""

    was_stopped: bool
    gave_up: bool
    had_no_schemas: bool


def send(
    asking: Asking,
    endpoint: Endpoint,
    progress: Progress = quietly,
    stop: threading.Event | None = None,
    pace: Pace | None = None,
) -> Sent:
    """Returns when all is done or, once another thread or a signal has set `stop`, within GRACE_SECONDS.

    Raises a DrillbookError if the ledger cannot be written.
    """
    parallel, timeout = pace or Pace()
    # A local server works on one or two requests at a time, and those that wait would only time out.
    usual = Pace(2, 600) if endpoint.is_local else Pace(4, 180)

    async def run() -> Sent:
        async with connected(endpoint, timeout or usual.timeout) as client:
            return await _Run(asking, client, progress, stop or threading.Event()).finish(parallel or usual.parallel)

    try:
        return asyncio.run(run())
    finally:
        asking.save()


class _Run:
    def __init__(self, asking: Asking, client: Client, progress: Progress, stop: threading.Event) -> None:
        self._asking, self._client, self._progress, self._stop = asking, client, progress, stop
        self._waiting, self._under_way = deque(asking.open_requests()), dict[asyncio.Task[Reply | None], Request]()
        self._open_on = Counter(request.source for request in self._waiting)
        self._awaits_checks = {each.source for each in self._waiting if each.prompt.purpose is Purpose.QUESTIONS}
        self._tried = {request.id for request in self._waiting}
        self._done, self._failures_in_a_row, self._gave_up, self._resumes_at = 0, 0, False, 0.0

    @property
    def _is_ending(self) -> bool:
        return self._gave_up or self._stop.is_set()

    async def finish(self, parallel: int) -> Sent:
        leaves_at = float("inf")
        while (self._under_way or (self._waiting and not self._is_ending)) and time.monotonic() < leaves_at:
            while self._waiting and len(self._under_way) < parallel and not self._is_ending:
                request = self._waiting.popleft()
                self._under_way[asyncio.create_task(self._reply_to(request))] = request
            total = self._done + len(self._waiting) + len(self._under_way) + len(self._awaits_checks)
            is_waiting = time.monotonic() < self._resumes_at
            self._progress("Waiting for a busy server" if is_waiting else "Asking", self._done, total)
            if self._under_way:
                ended, _ = await asyncio.wait(self._under_way, timeout=_POLL_SECONDS, return_when="FIRST_COMPLETED")
                for task in ended:
                    self._settle(self._under_way.pop(task), task)
                self._asking.save()
            if self._stop.is_set():
                leaves_at = min(leaves_at, time.monotonic() + GRACE_SECONDS)
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
        return Sent(self._stop.is_set(), self._gave_up, self._client.reply_format is not ReplyFormat.SCHEMA)

    async def _reply_to(self, request: Request) -> Reply | None:
        """None if the run ended before it was sent. Only a request that has cost nothing is tried again."""
        waits = list(_WAITS)
        while True:
            while time.monotonic() < self._resumes_at and not self._is_ending:
                await asyncio.sleep(_POLL_SECONDS)
            if self._is_ending:
                return None
            try:
                return await self._client.reply_to(request)
            except Busy as busy:
                was_never_reached = busy.cause is Cause.UNREACHABLE and not self._done and len(waits) < len(_WAITS)
                if not waits or busy.seconds > _LONGEST_WAIT or was_never_reached:
                    raise
                usual = waits.pop(0)
                self._resumes_at = max(self._resumes_at, time.monotonic() + (busy.seconds or usual))

    def _settle(self, request: Request, task: asyncio.Task[Reply | None]) -> None:
        try:
            if (reply := task.result()) is None:
                return
            self._asking.take(request, reply)
            self._failures_in_a_row = 0
        except Failure as failure:
            halves = request.halves() if failure.cause in (Cause.TOO_LONG, Cause.CUT_OFF) else ()
            self._queue(halves)
            if not halves:
                self._asking.note_failure(request, failure)
                self._failures_in_a_row += 3 if isinstance(failure, Busy) else 1
                self._gave_up |= failure.cause in _HOPELESS or self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW
        self._done += 1
        self._open_on[request.source] -= 1
        if not self._open_on[request.source] and request.source in self._awaits_checks:
            self._awaits_checks.remove(request.source)
            self._queue(
                [each for each in self._asking.second_requests_on(request.source) if each.id not in self._tried]
            )

    def _queue(self, requests: Sequence[Request]) -> None:
        """Ahead of the other notes, so that a run which is stopped leaves whole notes behind."""
        self._waiting.extendleft(reversed(requests))
        self._open_on.update(request.source for request in requests)
        self._tried.update(request.id for request in requests)
