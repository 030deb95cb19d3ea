"""The one module that the command and the add-on share."""

import ast
import json
import sys
import zipfile
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from drillbook.apps.addon.bundle import addon_files
from drillbook.apps.addon.plugin import schema as addons_schema
from drillbook.model import schema
from drillbook.model.schema import Manifest, Report, from_json, origin_in, to_json

SOURCE = Path(schema.__file__).read_text(encoding="utf-8")
CARD = ["cloze", "Birds.md", "", "A wren is small", "small", "", [1], [[1, "", "", ""], [2, "small", "is ", ""]]]
FORMAT_1 = {"format": 1, "root": "R", "vault": "V", "hash": "0a", "card": CARD, "deck": "R", "tags": ["t"], "mod": 7}
FORMAT_2 = FORMAT_1 | {"format": 2, "position": 16, "sent": [1, 0], "after": ["ab"], "refreshed": 5, "folder": "F/"}


def field_of(record):
    return b64encode(json.dumps(record).encode()).decode()


def test_the_addon_ships_the_very_file_and_in_the_source_tree_has_the_very_types():
    assert addon_files()["schema.py"] == SOURCE and addons_schema.Origin is schema.Origin


@pytest.mark.parametrize("name", [name for name in addon_files() if name.endswith(".py")])
def test_the_addon_is_python_3_9_and_needs_only_anki(name):
    nodes = list(ast.walk(ast.parse(addon_files()[name], feature_version=(3, 9))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    allowed = set() if name == "schema.py" else {"anki", "aqt"}
    assert {module.partition(".")[0] for module in modules} - sys.stdlib_module_names <= allowed


@pytest.mark.parametrize("record", [FORMAT_1, FORMAT_2, FORMAT_2 | {"drills": ["auto", 3]}])
def test_an_origin_is_written_as_it_was_read(record):
    origin = origin_in(field_of(record))
    assert origin.card.hidden == {1: "small"}
    assert json.loads(b64decode(origin.as_field(to_json))) == record


def test_a_key_that_a_later_release_adds_is_passed_over():
    assert origin_in(field_of(FORMAT_2 | {"later": 1})) == origin_in(field_of(FORMAT_2))


@pytest.mark.parametrize(
    "text", ["", "typed over", "é", field_of([]), field_of({"card": CARD}), field_of(FORMAT_1 | {"tags": "t"})]
)
def test_a_field_that_was_typed_over_is_no_origin(text):
    assert origin_in(text) is None


@pytest.mark.parametrize("problems", [None, {}, [1], [{"source": "Note.md"}]])
def test_a_record_of_another_shape_is_refused(problems):
    with pytest.raises(TypeError):
        from_json(Report, {"version": "1", "problems": problems})


def test_the_addon_reads_all_that_the_command_writes_into_a_manifest(vault):
    vault.write("Birds.md", "#flashcards/Old\n\nSmallest bird? :: Wren\n\nLargest bird? :: Ostrich")
    vault.build()
    vault.write("Birds.md", "#flashcards/New\n\nSmallest bird? :: Wren")
    vault.build()
    with zipfile.ZipFile(vault.package) as archive:
        written = json.loads(archive.read(schema.MANIFEST_ENTRY))
    manifest = from_json(Manifest, written)
    assert [len(note.former) for note in manifest.live.values()] == [1] and len(manifest.sealed) == 1
    assert json.loads(to_json(manifest)) == written
