"""The add-on in Anki's real desktop app."""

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
    vault.write("Slips.md", "".join(f"$${n} + 2 = {n}$$\n\n![[gone{n}.png]]\n\n" for n in range(1, 16)))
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


def test_a_students_week(tmp_path):
    in_desktop(a_students_week, tmp_path)


def test_switching_from_another_plugin_and_typing_in_anki(tmp_path):
    in_desktop(switching_from_another_plugin, tmp_path)


def test_the_report_counts_every_problem_and_joins_a_reworded_card(tmp_path):
    in_desktop(reading_the_report, tmp_path)


def test_the_update_follows_a_sync_and_not_a_failed_one(tmp_path):
    in_desktop(opening_with_a_sync, tmp_path)
