"""`ask` against llama.cpp's own server. The model is far too small for good cards, so only the exchange is tested."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from drillbook.asking.endpoint import chosen_endpoint
from drillbook.asking.sending import Pace, send
from drillbook.asking.session import Asking
from tests.asking.stand_in import Model
from tests.support.commands import run
from tests.support.needs import ROOT, missing

FOLDER = ROOT / ".venv" / "llama"
SENTENCES = ["Momentum damps the zigzag across a narrow valley.", "A warm-up avoids huge early steps."]
KEY = "a-key-for-this-test"


@contextmanager
def llama_server(*flags):
    if not (FOLDER / "small.gguf").exists():
        missing("llama.cpp and its model are not installed: run `make small-model`")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [FOLDER / "bin" / "llama-server", "--model", FOLDER / "small.gguf", "--host", "127.0.0.1"]
    command += ["--port", str(port), "--threads", "1", "--parallel", "1", "--seed", "1", "--no-warmup", *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready(port):
                assert process.poll() is None
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def is_ready(port):
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port, timeout=10)
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


def test_the_server_answers_both_requests_in_their_schemas(files, vault, monkeypatch):
    vault.write("Note.md", SENTENCES[0])
    files.reply(files.lines(Model({"What is momentum good for?": ["zigzag"]})))
    vault.write("Other.md", SENTENCES[1])
    asking, replies = Asking(vault.plan()), []
    take = asking.take
    monkeypatch.setattr(asking, "take", lambda request, reply: (replies.append(reply), take(request, reply)))
    with llama_server("--ctx-size", "2048", "--n-predict", "30") as url:
        sent = send(asking, chosen_endpoint(url, "small"), pace=Pace(parallel=1))
    assert not sent.had_no_schemas and min(reply.tokens_in for reply in replies) > 200
    # The server holds the model to each schema. What it writes there is chance, and may be cut off.
    assert re.search(r'\{\s*"answers"\s*:\s*\[', replies[0].text)
    assert re.search(r'\{\s*"questions"\s*:\s*\[', replies[1].text)
    assert all(reply.is_cut_off or reply.text.rstrip("`\n ").endswith("}") for reply in replies)
    assert {card.back for card in vault.offers(kind="quote")} <= set(SENTENCES)


def test_its_errors_are_understood(files, vault, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    with llama_server("--ctx-size", "256", "--api-key", KEY) as url:
        ask = ["ask", vault.root, "--url", url, "--model", "small"]
        assert "wants a key" in run(*ask).stderr
        assert "context is too short" in run(*ask, "--key-from", "LLAMA_KEY").stderr
    assert len(files.requests()) == 1
