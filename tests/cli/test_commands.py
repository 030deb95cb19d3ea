import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import run
from tests.support.needs import ROOT
from tests.support.vault import copy_example


def test_build_writes_to_output_and_says_what_to_do_next(vault, tmp_path):
    vault.write("Note.md", "Why? ::: So")
    result = run("build", vault.root, cwd=tmp_path)
    assert (tmp_path / "output" / "Vault.apkg").exists()
    assert "File > Import" in result.stdout and 'reverse = "auto"' in result.stdout and result.stderr == ""


@pytest.mark.parametrize(
    ("path", "output", "note", "flags", "message"),
    [
        ("gone", "deck.apkg", "a :: 2", [], "does not exist"),
        ("Vault", "deck.apkg", "no cards here", [], "no cards were found"),
        ("Vault", "deck.apkg", b"\xe9 :: 2", [], "not UTF-8"),
        ("Vault", "deck.apkg/x.apkg", "a :: 2", [], "could not be written"),
        ("Vault", "Vault/Note.md", "a :: 2", [], "ends in .apkg"),
        ("Vault", "deck.apkg", "a :: ![[gone.png]]", ["--strict"], "--strict"),
    ],
)
def test_a_failure_is_explained_and_changes_nothing(vault, tmp_path, path, output, note, flags, message):
    vault.guids("a :: 1")
    vault.write("Note.md", note)
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    result = run("build", tmp_path / path, "-o", tmp_path / output, *flags)
    assert result.returncode == 1 and message in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before


@pytest.mark.parametrize(
    "arguments", [["build"], ["build", ".", "--drills", "singular"], ["drill", "nosuch"], ["drill"]]
)
def test_wrong_usage_exits_with_2(arguments):
    assert run(*arguments).returncode == 2


def test_cards_and_a_dry_run_write_nothing(vault, tmp_path):
    vault.write("Sub/Note.md", "\n$a$ ::: b\n\n> [!todo] Later")
    [card] = json.loads(run("cards", vault.root, "--json", cwd=tmp_path).stdout)
    assert '"todo" is not mapped' in run("cards", vault.root, "--skipped", cwd=tmp_path).stdout
    assert "1 new" in run("build", vault.root, "--dry-run", cwd=tmp_path).stdout
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["Note.md"]
    assert card == {
        "id": vault.guids()["$a$"],
        "kind": "basic",
        "source": "Sub/Note.md",
        "line": 2,
        "deck": "Vault::Sub",
        "tags": ["drillbook::basic"],
        "context": ["Note"],
        "front": "$a$",
        "back": "b",
        "reverse": True,
        "reason": "",
    }


def test_invalid_frontmatter_in_many_notes_is_summed_up(vault):
    for number in range(30):
        vault.write(f"{number}.md", f"---\na: b: c\n---\nq{number} :: a")
    result = run("build", vault.root, "-o", vault.package)
    assert "30 new" in result.stdout and len(result.stderr.splitlines()) == 3 and "29 more" in result.stderr


def test_a_diagram_is_drawn_quietly(vault):
    vault.write("Note.md", "Flow?\n?\n```mermaid\ngraph TD\nA-->B\n```")
    assert run("build", vault.root, "-o", vault.package).stderr == ""


def test_help_imports_nothing_heavy():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "drillbook", "--help"], capture_output=True, text=True
    )
    assert "build" in imported.stdout and "drillbook.apps.cli" in imported.stderr
    assert not [name for name in ("numpy", "genanki", "jinja2", "markdown_it") if name in imported.stderr]


def test_the_wheel_builds_a_deck_outside_the_checkout(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", ROOT]
    subprocess.run(install, check=True, capture_output=True)
    copy_example(tmp_path / "notes")
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    where = [sys.executable, "-c", "from drillbook.resources import TEMPLATES; print(TEMPLATES)"]
    assert Path(subprocess.check_output(where, text=True, **options).strip()).is_relative_to(tmp_path)
    assert run("build", "notes", **options).returncode == 0
