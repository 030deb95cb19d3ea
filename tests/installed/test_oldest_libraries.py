"""The wheel, with each library at the lower bound that pyproject.toml declares."""

import json
import subprocess
from urllib.request import urlopen

import pytest

from tests.support.commands import run
from tests.support.vault import copy_example


@pytest.fixture
def oldest(installed, vault, new_computer, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    copy_example(vault.root)
    vault.write("More.md", "---\ntags: [a]\n---\nCode? :: <b>In</b> `x`\n\nShown?\n?\n```python\nx = 1\n```")
    vault.write("Regex.md", "Q: A quota?\nA: A cap.")
    settings = {"CUSTOM_REGEXPS": {"Basic": r"^Q: (.+)\nA: (.+)"}}
    vault.write(".obsidian/plugins/obsidian-to-anki-plugin/data.json", json.dumps({"settings": settings}))
    return installed / "oldest" / "bin" / "drillbook"


def test_the_commands_work_and_give_the_same_cards(oldest, vault, anki):
    def output(*arguments):
        result = subprocess.run([oldest, *arguments], capture_output=True, encoding="utf-8", cwd=vault.root.parent)
        assert result.returncode == 0 and "[internal]" not in result.stderr, result.stderr
        return result.stdout

    listed = output("cards", vault.root, "--json", "--drills", "all")
    assert listed == run("cards", vault.root, "--json", "--drills", "all").stdout and "A quota?" in listed
    output("build", vault.root, "-o", vault.package)
    vault.edit("More.md", "Shown?", "What is shown?")
    assert "0 new, 1 changed" in output("build", vault.root, "-o", vault.package)
    assert "Recovered" in output("recover", vault.package, vault.root)
    assert "confirmed" in output("check", vault.root) and "Wrote" in output("exam", vault.root)
    assert len(anki.load(vault.package).new) > 70


def test_the_preview_serves_its_page_and_mathjax(oldest, vault):
    with subprocess.Popen([oldest, "preview", vault.root, "--no-open"], stdout=subprocess.PIPE, text=True) as preview:
        try:
            [address] = [word for word in preview.stdout.readline().split() if word.startswith("http://")]
            assert b"<html" in urlopen(address).read()
            assert b"MathJax" in urlopen(f"{address}mathjax/tex-chtml-full.js").read()
        finally:
            preview.terminate()
