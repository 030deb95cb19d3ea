"""Spreads work over processes, where there is enough of it to pay for starting them."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, TypeVar

from drillbook.model.problems import DrillbookError

Task = TypeVar("Task")
WORKER_DIED = "A worker process died, so nothing was written."
_MOST_WORKERS = 8
_SECONDS_FOR_A_WORKER = {"fork": 0.15, "spawn": 0.5}
_BATCHES_FOR_A_WORKER = 24
_work: Callable[[Any], bytes]


def processors() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str:
    """How worker processes are started."""
    # A fork is much quicker, but unsafe on macOS and beside other threads.
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def spread(
    work: Callable[[Task], bytes], tasks: Sequence[Task], seconds: float, jobs: int, needs: Sequence[str] = ()
) -> Iterator[bytes]:
    """The results in order. `seconds` is a guess at the whole work; `jobs` is the most processes, or 0 for any.

    `needs` are modules that forked workers had better inherit than each import.
    """
    worthwhile = int(seconds / _SECONDS_FOR_A_WORKER[start_method()])
    workers = min(jobs or min(processors(), _MOST_WORKERS, worthwhile), len(tasks))
    if workers < 2:
        return map(work, tasks)
    for module in needs if start_method() == "fork" else ():
        import_module(module)
    return _in_processes(work, tasks, workers)


def _in_processes(work: Callable[[Task], bytes], tasks: Sequence[Task], workers: int) -> Iterator[bytes]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context(start_method()), _prepare, (work,))
    try:
        yield from pool.map(_do, tasks, chunksize=1 + len(tasks) // (workers * _BATCHES_FOR_A_WORKER))
    except BrokenProcessPool:
        raise DrillbookError(WORKER_DIED, terminal_advice="Try again with --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(work: Callable[[Any], bytes]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_seldom()


def _end_with_parent() -> None:
    """A forked worker shares the ledger's lock, so one that outlived a killed build would block the next."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(task: object) -> bytes:
    return _work(task)


def collect_seldom() -> None:
    """A build makes millions of small objects and few cycles."""
    gc.set_threshold(200_000, 50, 100)
