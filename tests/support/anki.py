"""A real Anki collection."""

import re
import time

from anki._backend import RustBackend
from anki.collection import Collection, ExportAnkiPackageOptions, ImportAnkiPackageRequest


def wait_for_the_next_second():
    """Anki tells which of two changes is later by whole seconds."""
    time.sleep(1.02 - time.time() % 1)


class Anki:
    def __init__(self, folder, backup=None):
        folder.mkdir(parents=True, exist_ok=True)
        path = str(folder / "collection.anki2")
        if backup:
            media = {"media_folder": str(folder / "collection.media"), "media_db": str(folder / "collection.media.db2")}
            RustBackend().import_collection_package(col_path=path, backup_path=str(backup), **media)
        self.col = Collection(path)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.col.close()

    def load(self, package, **changes):
        """Imports with the dialog's defaults."""
        options = self.col._backend.get_import_anki_package_presets()
        for name, value in changes.items():
            setattr(options, name, value)
        log = self.col.import_anki_package(ImportAnkiPackageRequest(package_path=str(package), options=options)).log
        self.col.models._clear_cache()
        return log

    def export(self, path, legacy=False):
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=legacy)
        self.col.export_anki_package(out_path=str(path), options=options, limit=None)
        return path

    def cards(self, search=""):
        return [self.col.get_card(card) for card in sorted(self.col.find_cards(search))]

    def note(self, guid):
        [note] = self.col.find_notes(f"DrillbookId:{guid}")
        return self.col.get_note(note)

    def review(self, search="", button=4):
        for card in self.cards(search):
            card.start_timer()
            self.col.sched.answerCard(card, button)

    def clozes(self, search=""):
        """The cloze cards, by the text that each hides."""
        return {
            hidden: card
            for card in self.cards(f'"note:Drillbook Cloze" {search}')
            for hidden in re.findall(rf"{{{{c{card.ord + 1}::(.*?)}}}}", card.note()["Text"])
        }

    def type_into(self, search, **fields):
        [note] = map(self.col.get_note, self.col.find_notes(search))
        for name, text in fields.items():
            note[name] = text
        self.col.update_note(note)

    def set_steps(self, learning=None, relearning=None):
        """In minutes, in every preset."""
        for preset in self.col.decks.all_config():
            for key, steps in (("new", learning), ("lapse", relearning)):
                preset[key]["delays"] = preset[key]["delays"] if steps is None else steps
            self.col.decks.update_config(preset)

    def clear_custom_data(self):
        """As FSRS Helper's command of that name does."""
        cards = [card for card in self.cards() if card.custom_data]
        for card in cards:
            card.custom_data = ""
        self.col.add_custom_undo_entry("Clear custom data")
        self.col.update_cards(cards)

    def empty_cards(self):
        return list(self.col.get_empty_cards().notes)
