"""What git, backups, iCloud and sync tools do to a vault and its ledger."""

import time

import pytest

from drillbook.apps.addon.plugin.mismatches import SharedIds
from drillbook.apps.addon.plugin.package import Package
from drillbook.apps.addon.plugin.update import Update
from drillbook.build.options import Options
from drillbook.build.stages import build
from tests.support.commands import run
from tests.support.git import Repository
from tests.support.vault import TestVault

CARDS = "Capital of Peru? :: Lima\n\nWhat is a kernel? :: The inputs sent to zero\n"


@pytest.fixture
def studied(addon, vault, anki):
    vault.write("Note.md", CARDS)
    addon.update()
    anki.review()
    return addon


def reviews(anki):
    return sorted(card.reps for card in anki.cards("-is:suspended"))


@pytest.mark.parametrize("keeps", ["this computer's copy", "the last package"])
def test_after_a_switch_of_branch_the_text_is_sent_again(studied, vault, anki, new_computer, keeps):
    repository = Repository(vault.root)
    repository.commit()
    repository.git("switch", "-c", "idea")
    vault.edit("Note.md", "Lima", "Cusco, perhaps")
    anki.load(vault.build().written)
    repository.commit()
    repository.git("switch", "main")
    new_computer() if keeps == "the last package" else vault.package.unlink()
    assert "1 changed" in run("build", vault.root, "-o", vault.package).stdout
    anki.load(vault.package)
    assert studied.card("Lima").reps == 1 and not anki.cards("Cusco")


@pytest.mark.parametrize("keeps", ["this computer's copy", "the last package"])
def test_a_ledger_from_an_old_backup_is_brought_up_to_date(studied, vault, anki, new_computer, keeps):
    backup = vault.ledger.read_bytes()
    vault.write("New.md", "Root of 81? :: 9")
    studied.update()
    anki.review("81")
    vault.edit("New.md", "Root of 81?", "What is the root of 81?")
    for old, new in (("What is a kernel?", "Which vectors are in a kernel?"), ("The inputs sent to zero", "Null ones")):
        vault.edit("Note.md", old, new)
        studied.update()
    vault.ledger.write_bytes(backup)
    new_computer() if keeps == "the last package" else vault.package.unlink()
    assert "The ledger was older" in run("build", vault.root, "-o", vault.package).stdout
    anki.load(vault.package)
    assert reviews(anki) == [1, 1, 1]


def test_where_a_sync_kept_the_other_computers_ledger_the_add_on_mends_it_from_anki(studied, vault, anki, new_computer):
    theirs = vault.ledger.read_bytes()
    vault.write("New.md", "Root of 81? :: 9")
    studied.update()
    anki.review("81")
    vault.edit("New.md", "Root of 81?", "What is the root of 81?")
    new_computer()
    vault.package.unlink()
    vault.ledger.write_bytes(theirs)
    studied.recover()
    assert studied.update() == "1 changed" and reviews(anki) == [1, 1, 1]


@pytest.fixture
def namesakes(tmp_path, new_computer):
    vaults = [TestVault(tmp_path / place / "Notes") for place in ("work", "home")]
    for vault, answer in zip(vaults, ("The core of an operating system", "The inputs sent to zero"), strict=True):
        vault.write("Terms.md", f"What is a kernel? :: {answer}")
    return vaults


def test_two_vaults_of_one_name_are_kept_apart(namesakes, anki):
    for vault in namesakes * 2:
        anki.load(vault.build().written)
    assert len(anki.cards("core")) == len(anki.cards("zero")) == 1


def test_where_both_were_imported_under_one_id_the_build_says_how_to_part_them(namesakes, anki, new_computer):
    work, home = namesakes
    anki.load(work.build().written)
    anki.review()
    new_computer()
    anki.load(home.build().written)
    said = run("build", work.root, "-o", work.package).stdout
    [command] = (line.split() for line in said.splitlines() if "drillbook split" in line)
    assert run(*command[1:-1], home.root).returncode == 0
    for vault in namesakes:
        anki.load(vault.build(refresh=(".",)).written)
    assert [card.reps for answer in ("core", "zero") for card in anki.cards(answer)] == [1, 0]


def test_built_on_two_computers_they_are_refused_with_the_way_out(namesakes, anki, tmp_path, new_computer):
    def update():
        return Update(anki.col, [Package(vault.build().written) for vault in namesakes], tmp_path / "user_files")

    for vault in namesakes:
        new_computer()
        vault.build()
        time.sleep(1)  # so that their note types differ in age, which Anki counts in seconds
    with pytest.raises(SharedIds, match="Two vaults are both called Notes") as refusal:
        update()
    assert run("split", *refusal.value.guids, namesakes[refusal.value.vaults[1]].root).returncode == 0
    update().apply()
    assert len(anki.cards("core")) == len(anki.cards("zero")) == 1 and not update().is_needed()


@pytest.mark.parametrize("name", ["Note.md", "Renamed.md"])
def test_a_subfolders_ledger_is_taken_over_when_the_root_is_built(vault, anki, new_computer, name):
    (vault.root / ".obsidian").rmdir()
    vault.write("Maths/Note.md", CARDS)
    vault.write("Words.md", "dog :: Hund")
    anki.load(vault.build("Maths").written)
    anki.review()
    (vault.root / "Maths/Note.md").rename(vault.root / "Maths" / name)
    assert "now belong to this vault" in run("build", vault.root, "-o", vault.package).stdout
    anki.load(vault.package)
    assert reviews(anki) == [0, 1, 1]
    anki.load(vault.build("Maths").written)
    assert reviews(anki) == [0, 1, 1] and not (vault.root / "Maths" / "drillbook.ledger").exists()


def test_a_subfolder_with_its_own_settings_still_belongs_to_obsidians_vault(vault, anki):
    vault.plugin(singleLineCardSeparator=";;")
    vault.write("Year 2/drillbook.toml", 'deck = "Second year"')
    vault.write("Year 2/Note.md", "Capital of Peru? ;; [[Lima]]")
    vault.write("Year 2/Lima.md", "A city.")
    anki.load(build(vault.root / "Year 2", vault.package, Options()).written)
    [card] = anki.cards('"deck:Second year"')
    assert all(f"vault=Vault&amp;file={file}" in card.answer() for file in ("Year%202%2FNote", "Lima"))


def evict(path):
    return path.rename(path.with_name(f".{path.name}.icloud"))


def test_a_note_in_icloud_is_not_deleted(studied, vault):
    vault.write("Other.md", "One? :: 1")
    evict(vault.root / "Note.md")
    said = run("build", vault.root, "-o", vault.package)
    assert "Note.md" in said.stderr and "iCloud" in said.stderr
    assert studied.update() == "1 new"


@pytest.mark.parametrize("name", ["Proof.md", "map.svg"])
def test_nor_does_an_embedded_file_in_icloud_leave_its_card(studied, vault, name):
    vault.write(name, "<svg/>")
    vault.write("Other.md", f"Why? :: ![[{name}]]")
    studied.update()
    evict(vault.root / name)
    assert f"{name} is in iCloud" in run("build", vault.root, "-o", vault.package).stderr
    assert studied.update() == "up to date"


@pytest.mark.parametrize("name", ["drillbook.ledger", "drillbook.toml"])
def test_with_the_ledger_or_the_settings_in_icloud_nothing_is_written(studied, vault, name):
    vault.write("drillbook.toml", "")
    evict(vault.root / name)
    package = vault.package.read_bytes()
    result = run("build", vault.root, "-o", vault.package)
    assert result.returncode == 1 and f"{name} is in iCloud" in result.stderr
    assert not (vault.root / name).exists() and vault.package.read_bytes() == package


def test_a_linked_ledger_is_written_through(studied, vault, tmp_path):
    target = vault.ledger.rename(tmp_path / "kept elsewhere.ledger")
    vault.ledger.symlink_to(target)
    vault.write("New.md", "Root of 81? :: 9")
    assert not vault.build().problems
    assert vault.ledger.is_symlink() and b"Root of 81" in target.read_bytes()


@pytest.mark.parametrize("name", ["drillbook.ledger notes.md", "drillbook and its .ledger.md", "drillbook.ledger.md"])
def test_a_note_named_like_the_ledger_is_a_note(studied, vault, name):
    vault.write(name, "drillbook-ledger is its first word.\n\nWhat is it for? :: Histories")
    assert studied.update() == "1 new" and not vault.plan().problems
