"""The manual's examples run, and its tables are complete."""

import json
import re
import shlex
import textwrap
from pathlib import Path

import pytest

from drillbook.apps.cli.app import parser
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.model.problems import CODES
from drillbook.notes.vault.settings import Settings
from tests.support.commands import run
from tests.support.needs import ROOT
from tests.support.vault import copy_read_example

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXT = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
_FENCE = re.compile(r'^( *)(`{3,})(\w+)(?: (\w+)="(.*?)")?\n(.*?)^\1\2$', re.DOTALL | re.MULTILINE)


def examples(language, *pages):
    found = (fence for page in pages or TEXT for fence in _FENCE.finditer(TEXT[page]))
    return [(fence[4], fence[5], textwrap.dedent(fence[6])) for fence in found if fence[3] == language]


@pytest.mark.parametrize(("claim", "expected", "note"), examples("markdown"))
def test_a_note_gives_what_its_fence_says(vault, claim, expected, note):
    found = {"cards": [card.kind for card in vault.cards(note)], "finds": vault.codes()}
    assert found == {"cards": [], "finds": [], claim: expected.split()}


@pytest.mark.parametrize("lines", [text.splitlines() for _, _, text in examples("console")])
def test_the_commands_succeed(lines, tmp_path):
    copy_read_example(tmp_path / "notes")
    for line in lines:
        result = run(*shlex.split(line, comments=True)[2:], cwd=tmp_path, input="")
        assert line.startswith("$ drillbook ") and result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", ["guide.md", "checking.md"])
def test_the_finding_is_printed_as_shown(vault, page):
    vault.write("Note.md", next(note for claim, _, note in examples("markdown", page) if claim == "finds"))
    assert run("check", vault.root).stdout.startswith(examples("text", page)[0][2])


def test_the_settings_take_effect(vault):
    vault.write("drillbook.toml", examples("toml", "settings.md")[0][2])
    vault.write("Journal/Day.md", "Mood? :: Fine")
    vault.write("Year 2/Linear algebra/Rank.md", "> [!insight] Why is the rank at most n?\n> There are n columns.")
    assert [card["deck"] for card in vault.plan().listing()] == ["University::Maths::Algebra"]


@pytest.mark.parametrize(("command", "keys"), re.findall(r"^\| `(.+?)` \| (`\w+`, .*) \|$", TEXT["commands.md"], re.M))
def test_the_json_has_the_listed_keys(command, keys, tmp_path):
    copy_read_example(tmp_path / "notes")
    (tmp_path / "notes" / "Wrong.md").write_text("$$2 + 2 = 5$$", encoding="utf-8")
    assert list(json.loads(run(*command.split(), "--json", cwd=tmp_path).stdout)[0]) == re.findall(r"\w+", keys)


def test_every_command_flag_setting_code_and_drill_is_in_the_manual():
    commands = parser()._subparsers._group_actions[0].choices
    flags = {flag for command in commands.values() for flag in re.findall(r"--[a-z-]+", command.format_help())}
    names = {
        "commands.md": {*commands, *flags} - {"--help"},
        "settings.md": vars(Settings()),
        "checking.md": CODES,
        "drills.md": catalogue(),
    }
    assert [name for page in names for name in names[page] if not re.search(f"`{name}[` ]", TEXT[page])] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", _FENCE.sub("", TEXT[page])):
        assert (PAGES[page].parent / target).exists()
        headings = re.findall(r"^#+ (.*)", TEXT.get(Path(target).name or page, ""), re.M)
        assert not anchor or anchor in [heading.lower().replace(",", "").replace(" ", "-") for heading in headings]
