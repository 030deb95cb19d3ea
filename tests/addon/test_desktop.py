"""The add-on in Anki's real desktop app."""

import json

from tests.support.addon import program_of_version
from tests.support.anki import Anki
from tests.support.commands import run
from tests.support.desktop import in_desktop, press
from tests.support.desktop_addon import choose, finished, install_addon, menu, open_page, page_text
from tests.support.sync import log_in, sync, sync_fully, sync_server
from tests.support.vault import TestVault

CARDS = "Capital of Peru? :: Lima\n\nCapital of Chile? :: Santiago\n\ndog ::: Hund\n"


def install(desktop, folder):
    vault = TestVault(folder / "My vault; $(x)")
    vault.write("Places/Note.md", CARDS)
    expect(install_addon(desktop, vault), "4 new")
    return vault


def expect(report, summary):
    assert report.startswith(f"Drillbook: {summary}."), report


def state(col):
    return col.db.all("SELECT flds, tags, did, queue, reps FROM notes JOIN cards ON nid = notes.id ORDER BY cards.id")


def a_students_week(desktop, folder):
    vault, mw = install(desktop, folder), desktop.mw
    col = desktop.col
    desktop.wait_for_decks()
    for _ in ("today's cards", "the reverse, which waits a day"):
        desktop.study(vault.root.name)
        while mw.state == "review":
            desktop.flip()
            desktop.answer(4)
        col.sched.unbury_cards(col.find_cards("is:buried"))
    col.tags.bulk_add(col.find_notes(""), "mine")
    history = col.db.all("SELECT * FROM revlog")
    assert len(history) == 4

    (vault.root / "Places/Note.md").unlink()
    vault.write("Towns/Note.md", "What is the capital of Peru? :: Lima\n\ndog :: Hund\n\nRoot of 81? :: 9\n")
    before = state(col)
    expect(finished(desktop), "1 new, 2 changed, 2 moved, 2 retired")
    assert len(col.find_cards("deck:*::Towns tag:mine prop:reps=1 -is:suspended")) == 2
    assert len(col.find_cards("tag:mine is:suspended (tag:drillbook::retired or tag:drillbook::dropped)")) == 2
    assert col.db.all("SELECT * FROM revlog") == history and col.find_cards('"What is the capital"')

    assert "Drillbook Update" in mw.form.actionUndo.text()
    mw.form.actionUndo.trigger()
    desktop.until(lambda: not mw.progress.busy() and state(col) == before)

    vault.write("drillbook.toml", "revers = 1")
    finished(desktop)
    assert 'Did you mean "reverse"' in page_text(desktop) and state(col) == before
    vault.write("drillbook.toml", "")

    vault.ledger.unlink()
    asked = desktop.when_asked(lambda dialog: press(dialog, "Recover the ledger"))
    expect(finished(desktop), "1 new, 2 changed, 2 moved, 2 retired")
    assert "ledger does not know" in asked[0] and col.card_count() == 5

    vault.ledger.write_text("drillbook-ledger 2\n[", encoding="utf-8")
    asked = desktop.when_asked(lambda dialog: press(dialog, "Recover the ledger"))
    expect(finished(desktop), "up to date")
    assert "damaged" in asked[0] and col.card_count() == 5

    vault.write("Big.md", "\n".join(f"Square of {n}? :: {n * n}" for n in range(20)))
    finished(desktop)
    (vault.root / "Big.md").unlink()
    asked = desktop.when_asked(lambda dialog: press(dialog, "Keep them for now"))
    expect(finished(desktop), "up to date")
    assert "20 of 23" in asked[0]

    vault.root.rename(folder / "Gone")
    asked = desktop.when_asked(lambda dialog: press(dialog, "Cancel"))
    choose(desktop, "Update Now")
    assert f"Not found: {vault.root}" in asked[0]


def switching_from_another_plugin(desktop, folder):
    vault, col = install(desktop, folder), desktop.col
    theirs = col.new_note(col.models.by_name("Basic"))
    theirs.fields = ["Root of 81?", "9"]
    col.add_note(theirs, 1)
    col.sched.set_due_date(theirs.card_ids(), "30!")
    vault.write("Old.md", f"Root of 81? :: 9\n<!--ID: {theirs.id}-->\n")
    asked = desktop.when_asked(lambda dialog: press(dialog, "Keep both"))
    expect(finished(desktop), "1 new")
    assert "Another plugin" in asked[0]
    expect(finished(desktop), "up to date")  # and not asked again
    desktop.when_asked(lambda dialog: press(dialog, "Take their schedules"))
    expect(finished(desktop, lambda: choose(desktop, "Take Over From Other Plugins…")), "1 scheduled, 1 replaced")
    assert len(col.find_cards("prop:ivl=30 tag:drillbook::basic -is:suspended")) == 1

    for search in ("Peru", "Chile"):
        note = col.get_note(*col.find_notes(search))
        note["Back"] = f"Typed for {search}"
        col.update_note(note)
    vault.edit("Places/Note.md", "Lima", "Lima, by the sea")
    expect(finished(desktop), "1 changed")
    replaced, _, kept = page_text(desktop).partition("Kept until")
    assert "Typed for Peru" in replaced and "Typed for Chile" in kept
    choose(desktop, "Edits Made in Anki…")
    assert "Typed for Peru" in page_text(desktop)


def reading_the_report(desktop, folder):
    vault, col = install(desktop, folder), desktop.col
    vault.write("Books.md", "Who wrote Emma? :: Austen")
    finished(desktop)
    emma = col.find_cards("Emma")
    vault.write("Slips.md", "".join(f"$${n} + 2 = {n}$$\n\n![[gone{n}.png]]\n\n" for n in range(3, 18)))
    vault.write("Books.md", "Who penned Emma? :: Austen")
    headline = finished(desktop)
    assert "15 errors, 15 warnings, 1 unsure rewording" in headline, headline
    choose(desktop, "Last Update…")
    page = open_page(desktop)
    text = page.js("document.body.textContent").partition("// Sends")[0]
    assert text.index("15 errors and 15 warnings") < text.index("Cards: 1 new, 1 retired"), text
    assert text.count("Slips.md, line") == 30
    assert not [word for word in ("drillbook ", "--", ".apkg", str(folder), "/tmp") if word in text]
    page.picture(folder / "report.png")
    expect(finished(desktop, lambda: page.click("[data-action^=join]")), "1 retired, 1 back")
    assert col.find_cards("penned -is:suspended") == emma

    vault.write("Terms.md", "> [!definition] Kernel\n> The vectors that a matrix sends to zero.")
    [guid] = [guid for front, guid in vault.guids(drills=None).items() if "Kernel" in front]
    assert run("reject", guid, vault.root).returncode == 0
    (vault.root / "Terms.md").unlink()
    assert "1 unplaced choice" in finished(desktop)
    choose(desktop, "Last Update…")
    page = open_page(desktop)
    headline = finished(desktop, lambda: page.click("[data-action^=forget]"))
    assert headline.startswith("Drillbook: up to date.") and "unplaced" not in headline


def opening_with_a_sync(desktop, folder):
    vault, mw = install(desktop, folder), desktop.mw

    def close_then_open():
        closed = []
        mw.pm.profile["autoSync"] = False
        mw.unloadProfile(lambda: closed.append(True))
        desktop.until(lambda: closed)
        mw.pm.profile["autoSync"] = True
        mw.loadProfile()

    with sync_server(folder / "server") as address:
        auth = log_in(desktop.col, address)
        sync_fully(desktop.col, auth, upload=True)
        mw.pm.set_custom_sync_url(address)
        mw.pm.profile.update(syncKey=auth.hkey, syncMedia=False)
        vault.write("More.md", "Root of 81? :: 9")
        expect(finished(desktop, close_then_open), "1 new")
        sync(desktop.col, auth)

        desktop.col.mod_schema(check=False)
        desktop.col.set_config("changed", True)
        asked = desktop.when_asked(lambda dialog: press(dialog, "Cancel"))
        close_then_open()
        desktop.until(lambda: asked)
        desktop.pause(2)
        assert menu().flow is None
        desktop.when_asked(lambda dialog: press(dialog, "Upload to AnkiWeb"))  # which here is our own server
        expect(finished(desktop, mw.on_sync_button_clicked), "up to date")

    vault.write("More.md", "Root of 81? :: 9\n\nCapital of Cuba? :: Havana")
    warned = desktop.when_asked(lambda dialog: dialog.close())
    close_then_open()
    desktop.until(lambda: warned)
    desktop.pause(2)
    assert menu().flow is None and not desktop.col.find_cards("Cuba")


def beside_a_phone_and_other_addons(desktop, folder):
    vault, mw, col = install(desktop, folder), desktop.mw, desktop.col
    vault.write("Drills.md", "```drill\nuse rank\n```")
    expect(finished(desktop), "3 new")
    marks = col.db.all("SELECT id, data FROM cards")
    cleared = [col.get_card(card) for card in col.find_cards("is:suspended")]
    for card in cleared:
        card.custom_data = ""
    col.update_cards(cleared)
    mw.reset()  # as FSRS Helper does
    assert len(cleared) == 2 and col.db.all("SELECT id, data FROM cards") == marks

    with sync_server(folder / "server") as address, Anki(folder / "phone") as phone:
        auth = log_in(col, address)
        sync_fully(col, auth, upload=True)
        sync_fully(phone.col, auth, upload=False)
        mw.pm.set_custom_sync_url(address)
        mw.pm.profile.update(syncKey=auth.hkey, syncMedia=True, autoSync=True)

        vault.write("More.md", "Root of 81? :: 9")
        phone.load(vault.build(drills=None).written)
        phone.review("tag:drillbook::level::1")
        sync(phone.col, auth)
        mw.on_sync_button_clicked()
        desktop.until(lambda: not mw.progress.busy() and not mw.media_syncer.is_syncing() and col.find_cards("Root"))
        desktop.until(lambda: not col.db.scalar("SELECT count() FROM cards WHERE usn = -1") and not mw.progress.busy())
        sync(phone.col, auth)
        assert phone.cards("tag:drillbook::level::2 -is:suspended")

        col.remove_notes(col.find_notes("Root"))
        expect(finished(desktop), "up to date")

        phone.review("tag:drillbook::level::2")
        sync(phone.col, auth)
        closed = []
        mw.unloadProfile(lambda: closed.append(True))
        desktop.until(lambda: closed)
        sync(phone.col, auth)
        assert not phone.cards("is:suspended")


def a_damaged_file_and_a_newer_program(desktop, folder):
    vault = install(desktop, folder)
    user_files = menu().settings().folder
    file = user_files / "settings.json"
    whole = file.read_bytes()
    file.write_bytes(whole[:-3])
    asked = desktop.when_asked(lambda dialog: press(dialog, "Not now"))
    desktop.reopen_profile()
    desktop.until(lambda: asked)
    assert "settings.json could not be read" in asked[0] and file.read_bytes() == whole[:-3]
    file.write_bytes(whole)

    [record] = user_files.glob("records/*.json")
    record.write_bytes(b"{")
    vault.edit("Places/Note.md", "Capital of Chile? :: Santiago", "")
    desktop.when_asked(lambda dialog: press(dialog, "Go on without it"))
    choose(desktop, "Update Now")
    desktop.until(lambda: menu().flow.headline and not desktop.mw.progress.busy())
    assert "1 card left the deck" in menu().flow.headline
    assert record.with_name(f"{record.name}.unreadable-1").read_bytes() == b"{"
    expect(finished(desktop, desktop.reopen_profile), "up to date")
    choose(desktop, "Last Update…")
    assert "Capital of Chile?" in page_text(desktop).partition("1 card left the deck earlier")[2]

    col, settings = desktop.col, menu().settings()
    vault.write("More.md", "Root of 81? :: 9")
    settings.command = program_of_version("99.0.0", folder)
    settings.save()
    told = desktop.when_asked(lambda dialog: press(dialog, "OK"))
    finished(desktop)
    assert "Restart Anki" in told[0] and not col.find_cards("Root")
    assert json.loads((user_files.parent / "manifest.json").read_bytes())["human_version"] == "99.0.0"
    assert [each.path for each in menu().settings().vaults] == [str(vault.root)]


def test_marks_are_restored_at_once_and_one_sync_takes_a_freed_card_to_the_phone(tmp_path):
    in_desktop(beside_a_phone_and_other_addons, tmp_path)


def test_a_damaged_file_is_put_to_the_user_and_a_newer_program_asks_for_a_restart(tmp_path):
    in_desktop(a_damaged_file_and_a_newer_program, tmp_path)


def test_a_students_week(tmp_path):
    in_desktop(a_students_week, tmp_path)


def test_switching_from_another_plugin_and_typing_in_anki(tmp_path):
    in_desktop(switching_from_another_plugin, tmp_path)


def test_the_report_counts_every_problem_and_joins_a_reworded_card(tmp_path):
    in_desktop(reading_the_report, tmp_path)


def test_the_update_follows_a_sync_and_not_a_failed_one(tmp_path):
    in_desktop(opening_with_a_sync, tmp_path)
