"""Run by Windows' Python: the installed add-on updates a collection, before and after the vault is edited."""

import json
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from anki.collection import Collection

folder = Path(sys.argv[1], "addons21", "drillbook_addon")
# Its __init__.py would put a menu into Anki's window.
sys.modules["addon"] = ModuleType("addon")
sys.modules["addon"].__path__ = [str(folder)]
package, runner, settings, update = (
    import_module(f"addon.{name}") for name in "package runner settings update".split()
)

chosen = settings.AddonSettings(folder, "Student")
assert chosen.add_offered_vaults()
[vault] = chosen.vaults
col = Collection(str(Path(sys.argv[1], "collection.anki2")))


def updated():
    report = runner.build(chosen.command, vault, built := chosen.packages / "deck.apkg")
    assert not report.failure, report
    change = update.Update(col, [package.Package(built)], chosen.folder)
    change.apply()
    return change.summary()


first = updated()
[card] = map(col.get_card, col.find_cards("Peru"))
card.start_timer()
col.sched.answerCard(card, 3)
note = Path(vault.path, "Places.md")
note.write_text(note.read_text(encoding="utf-8").replace("Capital of", "What is the capital of"), encoding="utf-8")
note.rename(Path(vault.path, "Übung", "Places.md"))
second = updated()
cards = col.db.all("SELECT guid, sfld, reps FROM cards JOIN notes ON notes.id = nid")
print(json.dumps({"updates": [first, second], "cards": cards, "media": len(list(Path(col.media.dir()).iterdir()))}))
col.close()
