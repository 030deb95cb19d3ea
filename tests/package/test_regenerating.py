import json
import re
import shlex
import time
import zipfile
from datetime import date, timedelta

import pytest

from tests.support.commands import run


def rebuild(vault, *flags):
    return run("build", vault.root, "-o", vault.package, *flags).stdout


def search_after(label, output):
    return re.search(rf"{label}.*:\n +(.*)", output)[1]


def test_cards_arrive_in_reading_order(vault, anki):
    vault.write("Week 10.md", "last :: 1")
    vault.write("Week 2.md", "```drill\nuse singularity\n```\n\nfirst :: 1\nsecond :: 2")
    vault.build(drills="singularity")
    anki.load(vault.package)
    order = [card.note().fields[0][-7:] for card in sorted(anki.cards(), key=lambda card: card.due)]
    assert order == ["first", "level 1", "second", "last", "level 2", "level 3"]


def test_only_changed_notes_are_touched(vault, anki):
    guids = vault.guids("a :: 1\nb :: 2", drills="singularity")
    anki.load(vault.package)
    anki.review()
    anki.col.tags.bulk_add([anki.note(guids["a"]).id], "mine")
    note_type = anki.col.models.by_name("Drillbook Card")
    anki.col.models.update_dict({**note_type, "css": "/* mine */"})
    vault.guids("\n\n\na :: 1\nb :: 2", drills="singularity")
    assert list(anki.load(vault.package).updated) == []
    for answer in ("3", "4"):  # within one second
        vault.guids(f"a :: 1\nb :: {answer}", drills="singularity")
    time.sleep(1)
    log = anki.load(vault.package)
    assert (len(log.updated), len(log.new), anki.note(guids["b"])["Back"]) == (1, 0, "4")
    assert anki.note(guids["a"]).has_tag("mine") and all(card.reps == 1 for card in anki.cards())
    assert anki.col.models.by_name("Drillbook Card")["css"] == "/* mine */"


def test_refresh_sends_a_note_that_anki_skipped(vault, anki):
    guid = vault.guids("a :: 1")["a"]
    anki.load(vault.package)
    vault.guids("a :: 2")
    anki.col.db.execute("UPDATE notes SET mod = ?", vault.plan().after.entries[guid].mod)
    anki.load(vault.package)
    assert anki.note(guid)["Back"] == "1"
    rebuild(vault, "--refresh", "Note")
    anki.load(vault.package)
    assert anki.note(guid)["Back"] == "2"


def test_another_seed_brings_new_numbers_to_the_same_cards(vault, anki):
    vault.build(drills="singularity")
    anki.load(vault.package)
    anki.review()
    before = {card.id: card.note()["Variants"] for card in anki.cards()}
    vault.build(drills="singularity", seed=9)
    anki.load(vault.package)
    assert all(card.reps == 1 and card.note()["Variants"] != before[card.id] for card in anki.cards())


def test_the_printed_searches_select_exactly_the_cards_concerned(vault, anki):
    many = "\n".join(f"q{n} :: {n}" for n in range(1200))
    guids = vault.guids(f"#flashcards\nboth ::: ways\nstays ::: here\nmoves :: on\n\nA ==b== c ==d== e\n\n{many}")
    anki.load(vault.package)
    vault.write("Note.md", "#flashcards\nboth :: ways\nstays ::: here\n\nA b c ==d== e")
    vault.write("Sub/Other.md", "moves :: on")
    output = rebuild(vault)
    anki.load(vault.package)
    assert "0 new, 2 changed, 1 moved, 1,200 retired" in output

    def found(label, output):
        return [(card.note().guid, card.ord) for card in anki.cards(search_after(label, output))]

    assert found("retired cards", output) == [(guids[f"q{n}"], 0) for n in range(1200)]
    assert found("dropped", output) == [(guids["both"], 1), (guids["A ==b== c ==d== e"], 0)]
    assert found("deck Vault::Sub", output) == [(guids["moves"], 0)]
    rebuild(vault)
    assert found("dropped", run("leftovers", vault.root).stdout) == found("dropped", output)
    state = json.loads(zipfile.ZipFile(vault.package).read("drillbook.json"))
    assert len(state["retired"]) == 1200 and state["live"][guids["moves"]]["deck"] == "Vault::Sub"


def test_an_unsure_pair_is_named_and_can_be_joined(vault):
    old = vault.guids("Who wrote Emma? :: Austen")["Who wrote Emma?"]
    vault.write("Note.md", "Who penned Emma? :: Austen")
    command = re.search(r"drillbook (join \w+ \w+)", rebuild(vault))[1]
    assert run(*command.split(), vault.root).returncode == 0
    assert vault.guids() == {"Who penned Emma?": old}


def test_schedules_come_with_each_sibling(vault, anki):
    soon, late = (date.today() + timedelta(days) for days in (3, 40))
    fsrs = f"fsrs,{late}T09:00:00.000Z,21,22.5,6.25,2,7,1,0,2024-01-02T09:00:00.000Z"
    text = (
        f"#flashcards\na ::: 1\n<!--SR:!2000-01-01,1,250!{soon},4,270-->\n\n==b== ==c== <!--SR:!{fsrs}!{soon},9,230-->"
    )
    vault.write("Note.md", f"{text}\n\nd :: 2\n<!--SR:{soon:%d-%m-%Y},5,250-->")
    assert "Import any learning progress" in rebuild(vault)
    anki.load(vault.package, with_scheduling=True)
    # Before four in the morning it is still yesterday to Anki.
    today = anki.col.sched.today + (date.today() - date.fromtimestamp(anki.col.sched.day_cutoff - 86400)).days
    new, reverse, first, second, old_form = anki.cards()
    assert new.type == 0
    assert [(c.type, c.due - today, c.ivl, c.factor) for c in (reverse, second, old_form)] == [
        (2, 3, 4, 2700),
        (2, 3, 9, 2300),
        (2, 3, 5, 2500),
    ]
    assert (first.due - today, first.reps, first.lapses) == (40, 7, 1)
    assert (first.memory_state.stability, first.memory_state.difficulty) == (22.5, 6.25)
    vault.edit("Note.md", ",4,270", ",11,290")
    assert "0 new, 0 changed" in rebuild(vault)


@pytest.mark.parametrize("source", ["package", "export", "legacy export"])
@pytest.mark.parametrize("loss", ["deleted", "damaged", "rebuilt"])
def test_recover(vault, anki, tmp_path, source, loss):
    vault.guids("#flashcards\nCapital :: Lima\n\nA b and ==c== d", deck="Mine", drills="singularity", seed=3)
    text = "#flashcards\nPeru's capital :: Lima\n\nA ==b== and ==c== d"
    before = vault.guids(text, drills=None) and vault.plan(drills=None).after
    anki.load(vault.package)
    earlier = vault.package.rename(tmp_path / "earlier.apkg")
    if source != "package":
        earlier = anki.export(tmp_path / "export.apkg", legacy=source != "export")
    vault.ledger.write_text("junk", encoding="utf-8") if loss == "damaged" else vault.ledger.unlink()
    if loss == "rebuilt":
        vault.build()
    assert run("recover", earlier, vault.root).returncode == 0
    issued = vault.build(drills=None).outcome.issued
    assert {n.entry.guid: (n.entry.mod, n.entry.siblings) for n in issued} == {
        guid: (entry.mod, entry.siblings) for guid, entry in before.entries.items()
    }


def test_a_join_outlives_a_recovery_from_an_export(vault, anki, tmp_path):
    [old] = vault.guids("What is a critical point? :: Where $f'(x) = 0$").values()
    anki.load(vault.package)
    anki.review()
    [new] = vault.guids("Define a stationary place. :: A flat spot of the graph").values()
    anki.load(vault.package)
    assert run("join", old, new, vault.root).returncode == 0
    vault.build()
    anki.load(vault.package)
    vault.ledger.unlink()
    assert run("recover", anki.export(tmp_path / "export.apkg"), vault.root).returncode == 0
    assert list(vault.guids().values()) == [old]


def test_the_search_for_moved_cards_can_be_had_again(vault, anki):
    vault.write("Other.md", "Two? :: 2")
    vault.guids("One? :: 1")
    anki.load(vault.package)
    vault.guids("One? :: 1 #flashcards/Moved")
    vault.build()
    *_, deck, search = run("leftovers", vault.root).stdout.splitlines()
    assert "Vault::Moved" in deck and [card.note()["Front"] for card in anki.cards(search)] == ["One?"]


def test_a_build_with_no_ledger_keeps_the_package_that_recovery_needs(vault):
    vault.guids("Capital of Peru? :: Lima")
    before = vault.guids("What is the capital of Peru? :: Lima")
    vault.ledger.unlink()
    advice = run("build", vault.root, "-o", vault.package).stdout.splitlines()[-1]
    assert run(*shlex.split(advice)[1:]).returncode == 0 and vault.guids() == before
