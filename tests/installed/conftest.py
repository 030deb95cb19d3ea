"""The wheel as `.ci/install-wheel` installs it."""

import os
import subprocess

import pytest

from tests.support.needs import ROOT, missing

INSTALLED = ROOT / ".venv" / "wheel"


class Windows:
    """Runs programs under Wine, in one folder that also holds their cache."""

    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def path(path):
        return "Z:" + str(path).replace("/", "\\")

    def run(self, *command, typed=""):
        environment = {**os.environ, "DRILLBOOK_CACHE": self.path(self.folder / "windows cache"), "PYTHONPATH": ""}
        arguments = [self.path(word) if isinstance(word, os.PathLike) else word for word in command]
        result = subprocess.run(
            [INSTALLED / "wine", *arguments],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=self.folder,
            env=environment,
            timeout=300,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def drillbook(self, *arguments):
        return self.run("drillbook.exe", *arguments)

    def type_into_cmd(self, line):
        return self.run("cmd.exe", typed=f"{line}\r\nexit\r\n")


@pytest.fixture(autouse=True, scope="session")
def installed():
    if not (INSTALLED / "prefix").is_dir():
        missing("`make test-installed` installs the wheel for these")
    return INSTALLED


@pytest.fixture(scope="session")
def booted(installed):
    """Wine shuts down whenever its last program ends, and takes seconds to start again."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([installed / "wine", "cmd.exe"], **pipes) as prompt:
        prompt.stdout.readline()
        yield
        prompt.kill()  # It only keeps Wine up, so no test depends on its still listening.


@pytest.fixture
def windows(booted, tmp_path):
    return Windows(tmp_path)
