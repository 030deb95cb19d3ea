import importlib
import re
import tomllib
from pathlib import Path

import pytest

import drillbook
from drillbook.notes.language import Language, WordList, Words, any_language, language_of

SOURCE = Path(drillbook.__file__).parent
FILES = sorted((SOURCE / "notes" / "languages").glob("*/*.toml"))


@pytest.fixture(scope="module")
def topics():
    for path in SOURCE.rglob("*.py"):
        if re.search(r"^class \w+\(WordList,", path.read_text(encoding="utf-8"), re.MULTILINE):
            importlib.import_module(".".join(path.relative_to(SOURCE.parent).with_suffix("").parts))
    return {lists.topic: lists for lists in WordList.__subclasses__()}


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_file_has_only_the_lists_of_its_topic_in_lower_case(path, topics):
    for key in tomllib.loads(path.read_text(encoding="utf-8")):
        phrases = Language(path.parent.name).phrases(topics[path.stem][key.upper()])
        assert all(phrase and phrase == phrase.lower() for phrase in phrases), key


def test_english_has_every_list(topics):
    assert [words for lists in topics.values() for words in lists if not Language("en").phrases(words)] == []


def test_a_note_is_read_with_english_and_its_own_language():
    german = language_of("Die Ableitung ist die Steigung der Tangente.")
    assert german.has(Words.PROOF, "Beweisidee") and german.has(Words.PROOF, "A short proof")
    assert not german.has(Words.PROOF, "Dimostrazione")
    assert any_language().has(Words.PROOF, "Dimostrazione")


def test_a_phrase_is_found_as_whole_words_unless_its_script_has_no_spaces():
    assert not any_language().has(Words.PROOF, "waterproof")
    assert any_language().has(Words.PROOF, "定理的证明如下")


@pytest.mark.parametrize(
    "text", ["see “beweis” here", "a proof.", "waterproof", "定理的证明如下", "док-во: пусть", "proofs_1", "pro of", ""]
)
def test_the_quick_search_of_a_long_text_finds_what_the_plain_one_does(text):
    assert any_language().mentions(Words.PROOF, text) == any_language().has(Words.PROOF, text)
