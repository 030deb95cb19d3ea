"""`ask` against llama.cpp's own server. The model is far too small for good cards, so only the exchange is tested."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from drillbook.asking.note_questions import UNCHECKED
from tests.asking.stand_in import Model, suggested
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


def test_the_server_answers_both_requests_in_their_schemas(files, vault):
    vault.write("Note.md", SENTENCES[0])
    files.reply(files.lines(Model({"What is momentum good for?": ["zigzag"]})))
    vault.write("Other.md", SENTENCES[1])
    with llama_server("--ctx-size", "2048", "--n-predict", "70") as url:
        result = run("ask", vault.root, "--url", url, "--model", "small", "--json")
    (counts,) = json.loads(result.stdout)
    assert "no JSON schemas" not in result.stderr
    assert counts["costs"]["questions"]["tokens_in"] > 400 and not counts["costs"]["check"]["is_estimated"]
    assert suggested(vault).get("What is momentum good for?") != UNCHECKED
    # It may ramble, or point at pieces that are not there, but what it writes has the shape that we read.
    assert counts["unusable"] or all("cut off" in each["message"] for each in counts["failed"])
    assert {card.back for card in vault.offers(kind="quote")} <= set(SENTENCES)


def test_its_errors_are_understood(files, vault, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    with llama_server("--ctx-size", "256", "--api-key", KEY) as url:
        ask = ["ask", vault.root, "--url", url, "--model", "small"]
        assert "wants a key" in run(*ask).stderr
        assert "context is too short" in run(*ask, "--key-from", "LLAMA_KEY").stderr
    assert len(files.requests()) == 1
