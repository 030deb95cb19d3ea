"""The `drillbook` command, each time in a process of its own.

Starting Python and loading the program takes longer than most commands do. So each process is forked from one that has
loaded the modules and done nothing else.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from multiprocessing.reduction import DupFd
from pathlib import Path
from typing import NamedTuple

import drillbook

_PATIENCE_SECONDS = 300
_SOURCE = Path(drillbook.__file__).parents[1]
_MODULES = [
    ".".join(file.relative_to(_SOURCE).with_suffix("").parts)
    for file in sorted(_SOURCE.glob("drillbook/**/[a-z]*.py"))
    if "plugin" not in file.parts  # which runs inside Anki
]
_LIBRARIES_LOADED_LATE = ["filelock", "jinja2", "nh3", "openai", "rapidfuzz", "regex", "yaml"]
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, *_MODULES, *_LIBRARIES_LOADED_LATE])


def run(*arguments, input="", cwd=None, env=None):
    """Like `subprocess.run`. With `env`, which may say where the program lies, a new Python is started."""
    if env or not _is_worth_forking():
        command = [sys.executable, "-m", "drillbook", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", input=input, cwd=cwd, env=env)
    else:
        with tempfile.TemporaryFile() as stdin, _text_file() as stdout, _text_file() as stderr:
            stdin.write(input.encode())
            stdin.seek(0)
            process = _start(arguments, cwd, [stdin.fileno(), stdout.fileno(), stderr.fileno()])
            process.join()
            result = subprocess.CompletedProcess(arguments, process.exitcode, _text_of(stdout), _text_of(stderr))
    assert "Traceback" not in result.stderr, result.stderr
    return result


def _is_worth_forking():
    """Not inside Anki's desktop app, which would load the whole program for one or two commands."""
    return getattr(sys.modules.get("aqt"), "mw", None) is None


class Running:
    def __init__(self, stdout):
        self.stdout, self.returncode = stdout, None


@contextmanager
def running(*arguments, merged=False):
    """A command that goes on until Ctrl+C, which it gets at the end, or when it has run far too long."""
    reading, writing = os.pipe()
    process = _start(arguments, None, [sys.__stdin__.fileno(), writing, writing if merged else sys.__stderr__.fileno()])
    os.close(writing)
    watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
    watchdog.start()
    with os.fdopen(reading, encoding="utf-8") as stdout:
        command = Running(stdout)
        try:
            yield command
        finally:
            if process.is_alive():
                os.kill(process.pid, signal.SIGINT)
            process.join()
            watchdog.cancel()
            command.returncode = process.exitcode


def _text_file():
    return tempfile.TemporaryFile("w+", encoding="utf-8")


def _text_of(file):
    file.seek(0)
    return file.read()


class _Stream(NamedTuple):
    """A file descriptor that reaches the new process."""

    descriptor: int

    def __reduce__(self):
        return _receive, (DupFd(self.descriptor),)


def _receive(duplicate):
    return duplicate.detach()


def _start(arguments, folder, descriptors):
    given = (list(map(str, arguments)), folder or Path.cwd(), dict(os.environ), list(map(_Stream, descriptors)))
    process = _FORKS.Process(target=_be_the_command, args=given)
    process.start()
    return process


def _be_the_command(arguments, folder, environment, descriptors):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(number, mode, encoding="utf-8", closefd=False) for number, mode in enumerate("rww")
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background ignores it
    sys.argv[1:] = arguments
    runpy.run_module("drillbook", run_name="__main__", alter_sys=True)
