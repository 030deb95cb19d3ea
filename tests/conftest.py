import pytest
from hypothesis import HealthCheck, settings

from tests.support.addon import Addon
from tests.support.anki import Anki
from tests.support.browser import Reviewer, launch_chromium
from tests.support.vault import TestVault

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRILLBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def new_computer(tmp_path_factory, monkeypatch):
    """Call it to forget all that builds left outside the vault. A test that asks for it starts on one."""

    def move():
        monkeypatch.setenv("DRILLBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))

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
def addon(vault, anki, tmp_path, new_computer):
    return Addon(vault, anki, tmp_path / "user_files")
