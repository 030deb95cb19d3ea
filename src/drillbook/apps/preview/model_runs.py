"""Has a model write questions for the page: it says what would go where, and sends that once the learner agrees."""

import hashlib
import threading
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct, json

from drillbook.asking import report
from drillbook.asking.endpoint import Endpoint, chosen_endpoint
from drillbook.asking.session import Asking
from drillbook.build.plan import Plan
from drillbook.model.problems import DrillbookError, count


class ModelFlags(NamedTuple):
    """As they were given to the command. What is missing comes from the environment."""

    url: str | None = None
    model: str | None = None
    key_from: str | None = None


class AskRequest(Struct):
    """`url` and `model` are what was typed in the page, if anything."""

    scope: str
    url: str = ""
    model: str = ""
    agreed: str = ""  # the digest of the announcement that the learner has agreed to
    stops: bool = False


class RunState(NamedTuple):
    """How far a run is, or how it ended."""

    is_running: bool = False
    task: str = ""
    done: int = 0
    total: int = 0
    results: Sequence[str] = ()
    failures: Sequence[str] = ()


class ModelRuns:
    """One at a time."""

    def __init__(self, flags: ModelFlags) -> None:
        self._flags, self._lock, self._stop = flags, threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self.state = RunState()

    def ask(self, plan: Plan, request: AskRequest) -> dict[str, object]:
        """Announces what is open. It starts only if that is just what was agreed to. Raises a DrillbookError."""
        # A key that --key-from names is for the command's address, and not for one that is typed.
        key_from = None if request.url else self._flags.key_from
        endpoint = chosen_endpoint(request.url or self._flags.url, request.model or self._flags.model, key_from)
        with self._lock:
            if self.state.is_running:
                raise DrillbookError("The model is being asked already.")
            asking = Asking(plan, request.scope)
            outlook = asking.outlook()
            lines = list(report.announcement(outlook, endpoint)) if outlook.requests else [report.NOTHING_OPEN]
            sent = [lines, [each.id for each in asking.open_requests()]]
            digest = hashlib.sha256(json.encode(sent)).hexdigest() if outlook.requests else ""
            if has_started := bool(digest) and request.agreed == digest:
                self._stop, self.state = threading.Event(), RunState(True, "Asking", 0, outlook.requests)
                self._thread = threading.Thread(target=self._run, args=(asking, endpoint), daemon=True)
                self._thread.start()
        return {"lines": lines, "withheld": asking.withheld, "digest": digest, "hasStarted": has_started}

    def stop(self) -> None:
        self._stop.set()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _progress(self, task: str, done: int, total: int) -> None:
        stopping = "Stopping, after the replies that are under way"
        self.state = RunState(True, stopping if self._stop.is_set() else task, done, total)

    def _run(self, asking: Asking, endpoint: Endpoint) -> None:
        results, failures = list[str](), ["Drillbook failed. Please report what its terminal shows."]
        try:
            from drillbook.asking.sending import send

            sent = send(asking, endpoint, self._progress, self._stop)
            results, failures = list(report.results(asking.tally)), list(report.failures(asking.tally))
            if left := asking.outlook().requests:
                opening = "Stopped. " if sent.was_stopped else "Gave up for now. " if sent.gave_up else ""
                results.append(f"{opening}Still open: {count(left, 'request')}. Every reply is saved.")
        except (DrillbookError, OSError) as error:
            failures = [error.reason if isinstance(error, DrillbookError) else str(error)]
        finally:
            self.state = RunState(results=results, failures=list(map(endpoint.without_key, failures)))
