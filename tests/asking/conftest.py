import os

import pytest

from tests.asking.stand_in import NOTE, Files, Server


@pytest.fixture(autouse=True)
def no_chosen_server(monkeypatch):
    """Whoever runs the tests may have a real address and key in their environment."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "DRILLBOOK_URL", "DRILLBOOK_MODEL", "DRILLBOOK_API_KEY")):
            monkeypatch.delenv(name)


@pytest.fixture
def files(vault):
    vault.write("Note.md", NOTE)
    return Files(vault)


@pytest.fixture
def server(vault):
    vault.write("Note.md", NOTE)
    with Server() as listening:
        yield listening
