"""The process that reads a few edited notes for a build."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

OPENING = """
import os, sys
from drillbook.build.standby import standby
from drillbook.model.problems import DrillbookError
def loaded(name): return bytes([name in sys.modules])
def die(task): os._exit(1)
def own_id(task): return str(os.getpid()).encode()
"""


def printed_by(script):
    """In a new Python, which has no threads. Its output ends only when every process that it started has."""
    return subprocess.run([sys.executable, "-c", OPENING + script], capture_output=True, text=True, timeout=60)


def test_it_loads_the_modules_in_place_of_the_build():
    script = "with standby(['wave'], 2) as it: print([*it.start(loaded, ['wave', 'cmd']), loaded('wave')])"
    assert printed_by(script).stdout.strip() == str([b"\1", b"\0", b"\0"])


def test_its_death_is_an_error_for_the_user():
    script = "with standby(['wave'], 2) as it:\n try: [*it.start(die, [1])]\n except DrillbookError as e: print(e)"
    assert "Try again with --jobs 1" in printed_by(script).stdout


def test_it_ends_with_a_build_that_is_killed():
    done = printed_by("with standby(['wave'], 2) as it: [*it.start(own_id, [1])]; os.kill(os.getpid(), 9)")
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, "")


def test_a_rebuild_through_it_gives_the_package_of_one_process(vault):
    def package(jobs):
        command = [sys.executable, "-m", "drillbook", "build", vault.root, "-o", vault.package, "--jobs", jobs]
        subprocess.run(
            command, check=True, capture_output=True, env={**os.environ, "DRILLBOOK_CACHE": f"{vault.root}-{jobs}"}
        )
        return vault.package.read_bytes()

    vault.write("Note.md", "What is $2 + 2$? :: $4$")
    assert package("2") == package("1")
