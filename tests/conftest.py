import gc
import os
import sys
import tempfile
import time

import pytest
from hypothesis import HealthCheck, settings

from drillbook.build.workers import collect_seldom
from tests.support.addon import Addon
from tests.support.anki import Anki
from tests.support.browser import Reviewer, launch_chromium
from tests.support.once import FOLDER_VARIABLE
from tests.support.vault import TestVault

# Without stored bytecode, each Python that a test starts would compile the whole program again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it
if hasattr(time, "tzset"):  # Anki's day ends at four, and a learning step that crosses it waits. So it is noon here.
    os.environ["TZ"] = f"NOON{time.gmtime().tm_hour - 12:+}"
    time.tzset()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a browser, for Anki or for its clock."""
    return min(os.cpu_count() + 1, 8)


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit it
        folder = tempfile.TemporaryDirectory(prefix="drillbook-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ[FOLDER_VARIABLE] = folder.name


def pytest_collection_finish():
    """As the command does. Or each build in a test would search all the collected tests for cycles, many times."""
    gc.freeze()
    collect_seldom()


@pytest.fixture(autouse=True, scope="session")
def computers(tmp_path_factory):
    """A folder of caches. Fixtures that outlive a test get one too, and so never touch the user's own."""
    folder = tmp_path_factory.mktemp("computers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRILLBOOK_CACHE", str(folder / "shared"))
        yield folder


@pytest.fixture(autouse=True)
def new_computer(computers, monkeypatch):
    """Call it to forget all that builds left outside the vault.

    Each test starts on one, or its builds would read the ledger of every earlier test's vault of the same name.
    """

    def move():
        monkeypatch.setenv("DRILLBOOK_CACHE", tempfile.mkdtemp(dir=computers))

    move()
    return move


@pytest.fixture
def vault(tmp_path):
    return TestVault(tmp_path / "Vault")


@pytest.fixture
def anki(tmp_path):
    with Anki(tmp_path / "anki") as collection:
        yield collection


@pytest.fixture(scope="session")
def chromium():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def reviewer(chromium, anki):
    with Reviewer(chromium, anki.col.media.dir()) as page:
        yield page


@pytest.fixture
def addon(vault, anki, tmp_path):
    return Addon(vault, anki, tmp_path / "user_files")
