"""Ways of writing a card that are easily missed."""

import json
import unicodedata

import pytest

from drillbook.notes.vault.obsidian import SETTINGS_FILES

TAGGED = "#flashcards\n\n"
FLASHCARDS = ".obsidian/plugins/flashcards-obsidian/data.json"
TABLE = "| Metal | °C |\n|---|---|\n| Tin | 232 |"


def written(vault, text):
    return [(card.front, card.back) for card in vault.cards(text, kind="basic")]


def test_the_flashcards_plugins_tag_and_separators(vault):
    vault.write(
        FLASHCARDS, json.dumps({"flashcardsTag": "karte", "inlineSeparator": r"\|\|", "inlineSeparatorReverse": "<->"})
    )
    cards = vault.cards(
        "Warum? #karte\nDarum\n\nHund #karte-reverse\ndog\n\na || 1\nb <-> 2\n\nOld #card\nstays\n\nc :: 3"
    )
    assert [(card.front, card.is_two_way) for card in cards] == [
        *(("Warum?", False), ("Hund", True), ("a", False), ("b", True), ("Old", False), ("c", False))
    ]
    assert {card.tags for card in cards} == {("drillbook::basic",)} and FLASHCARDS in SETTINGS_FILES


@pytest.mark.parametrize(
    ("text", "backs"),
    [
        ("- {1:Noi} {2:siamo} qui\n^1700000000031\n- Io {sono} qui ^1700000000032", ["Noi; siamo", "sono"]),
        ("The ==sun== is a star.\n^1700000000031", ["sun"]),
        ("---\ncards-deck: It\n---\n{1:Noi} siamo\n\nThe set {a, b}", ["Noi"]),
        ("The map {1:2} and the set {a, b}", []),
    ],
)
def test_the_flashcards_plugins_clozes(vault, text, backs):
    assert [card.back for card in vault.cards(text, kind="cloze")] == backs


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("# 什么是速度？#card\n位移的变化率", [("什么是速度？", "位移的变化率")]),
        ("速度#card #物理\n位移的变化率", [("速度", "位移的变化率")]),
        ("Why?#card\nSo", [("Why?", "So")]),
        ("See https://example.org/a#card\nfor more", []),
        ("速度：：位移的变化率", [("速度", "位移的变化率")]),
        ("什么是速度\n？\n位移的变化率", [("什么是速度", "位移的变化率")]),
        ("甲：：乙 :: 丙", [("甲：：乙", "丙")]),
        ("注意：速度有方向。", []),
        ("Hund::dog ^1700000000033", [("Hund", "dog")]),
    ],
)
def test_marks_as_other_keyboards_type_them(vault, text, pairs):
    assert written(vault, text) == pairs


def test_full_width_separators_make_reverses(vault):
    assert [card.is_two_way for card in vault.cards("犬：：：dog\n\n猫\n？？\ncat")] == [True, True]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("- Primary colours:::\n  - red\n  - blue\n- Other", [("Primary colours", "- red\n- blue")]),
        ("1. Steps ::\n\t1. mix\n\t\t- well\n\t2. bake", [("Steps", "1. mix\n\t- well\n2. bake")]),
        ("> - Colours ::\n>   - red", [("Colours", "- red")]),
        (TAGGED + "symptoms::\n- fever\n- cough", [("symptoms", "- fever\n- cough")]),
        ("Area? ::\n$$r^2$$", [("Area?", "$$r^2$$")]),
        (f"Melting points? ::\n\n{TABLE}", [("Melting points?", TABLE)]),
        ("- Animals ::\n  - dog :: Hund", [("dog", "Hund")]),
        ("related notes::\n- [[Gears]]", []),
    ],
)
def test_an_answer_below_its_separator(vault, text, pairs):
    assert written(vault, text) == pairs


@pytest.mark.parametrize(
    ("answer", "is_whole"),
    [
        (f"At one bar:\n\n{TABLE}", True),
        (f"\n{TABLE}", True),
        ("They are:\n\n- tin\n- lead", True),
        ("It is:\n\n$$r^2$$", True),
        (f"See the table.\n\n{TABLE}\n<!--SR:!2030-01-02,4,270-->", True),
        (f"Tin is lowest.\n\n{TABLE}", False),
        ("They are:\n\nAnother paragraph", True),
        ("They are:\n\n- tin :: 232", False),
    ],
)
def test_a_block_below_a_blank_line(vault, answer, is_whole):
    answer_shown = answer.partition("\n<!--")[0].strip() if is_whole else answer.partition("\n")[0]
    assert written(vault, f"Melting points?\n?\n{answer}")[0] == ("Melting points?", answer_shown)


@pytest.mark.parametrize(
    "text", ["`ls {{c1::-a}}`", "List all:\n```sh\nls {{c1::-a}}\n```", "Text\n\n    ls {{c1::-a}}", "## ls {{c1::-a}}"]
)
def test_a_cloze_in_code_or_a_heading(vault, anki, reviewer, text):
    vault.write("Note.md", text)
    vault.build()
    anki.load(vault.package)
    [card] = anki.cards()
    reviewer.show(card)
    assert "ls [...]" in reviewer.text(".side")


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("> [!sr]- What is pH?\n> Acidity", "What is pH?"),
        ("> [!define] pH\n> Acidity", "pH"),
        ("> [!card]: What is pH?\n> Acidity", "What is pH?"),
        ("```ad-question\ntitle: What is pH?\ncollapse: true\n\nAcidity\n```\nMore text", "What is pH?"),
        ("- item\n  ~~~ad-definition\n  title: pH\n  Acidity\n  ~~~", "pH"),
        ("````ad-quote\n```ad-question\ntitle: What is pH?\nAcidity\n```\n````", "What is pH?"),
    ],
)
def test_callouts(vault, text, question):
    assert [(card.question, card.back) for card in vault.cards(text)] == [(question, "Acidity")]


def test_a_type_that_the_settings_map_to_sr_and_the_plugins_own_callout(vault):
    vault.write("drillbook.toml", '[callouts]\nsr = "question"')
    text = "> [!sr]- What is pH?\n> Acidity\n\nQ::A\n> [!sr|card-metadata]\n> <!--SR:!2030-01-02,4,270-->"
    assert vault.pairs(text) == [("What is pH?", "Acidity"), ("Q", "A")] and vault.codes() == []


def test_admonitions_stay_apart_and_keep_their_lines(vault):
    one = "```ad-question\ntitle: What is {}?\nA thing\n```\n"
    assert [card.line for card in vault.cards(one.format("pH") + one.format("pKa") + "Why? :: So")] == [1, 5, 9]


@pytest.mark.parametrize("row", ["| ==b== | ==2== | ==over== |", "| ==b== | ==2== | over |==x=="])
def test_the_visible_clozes_of_a_table_make_cards(vault, anki, row):
    vault.write("Note.md", f"{TAGGED}| k | v |\n|---|---|\n{row}\n| c | ==3== |")
    plan = vault.build()
    anki.load(vault.package)
    assert plan.outcome.issued[0].card.back == "b; 2; 3" and len(anki.cards()) == 3
    assert [(problem.code, problem.line) for problem in plan.problems] == [("empty-side", 3)]


def test_two_names_that_differ_only_in_normalisation(vault):
    for form in ("NFC", "NFD"):
        vault.write(unicodedata.normalize(form, "Café.md"), f"{form}? :: yes")
    if len(list(vault.root.glob("*.md"))) == 1:
        pytest.skip("this file system takes the two names for one")
    assert [(problem.source, problem.code) for problem in vault.plan().problems] == [("Café.md", "unreadable")]


@pytest.mark.parametrize("front", ["The heart has ==four== chambers.", "The heart has {{c1::four}} chambers."])
def test_a_front_with_a_deletion_is_a_cloze(vault, front):
    [card] = vault.cards(f"{front}\n?\nTwo atria and two ventricles")
    assert (card.kind, card.back, card.content.extra) == ("cloze", "four", "Two atria and two ventricles")


@pytest.mark.parametrize(
    "text",
    [
        "What does ==terse== mean?\n?\nBrief",
        "==Terse==.\n?\nBrief",
        "His reply was ==terse==.\n?\nterse: brief",
        "His reply was ==terse==.\n??\nBrief",
        "His reply was ==terse==. :: Brief",
        "His reply was ==terse==.\n?\nBrief\n<!--SR:!2030-01-02,4,270-->",
    ],
)
def test_a_highlight_that_only_points_stays_on_the_front(vault, text):
    assert [card.kind for card in vault.cards(TAGGED + text)] == ["basic"]


def test_a_front_that_was_sent_with_two_sides_keeps_its_card(vault):
    text = "The heart has ==four== chambers.\n?\nTwo atria ^1700000000034"
    vault.write("drillbook.toml", 'kinds = ["basic"]')
    [guid] = vault.guids(text).values()
    vault.write("drillbook.toml", "")
    issued = {note.entry.kind: note.entry.guid for note in vault.build().outcome.issued}
    assert issued.keys() == {"basic", "cloze"} and issued["basic"] == guid


def test_a_word_and_a_plain_value_are_a_card_in_a_tagged_note_only(vault):
    text = "status:: draft\ndog:: Hund\nup:: [[Home]]"
    assert vault.pairs(TAGGED + text) == [("status", "draft"), ("dog", "Hund")]
    assert vault.pairs(text) == []


def test_a_logseq_card_is_its_bullet_and_its_children(vault):
    text = (
        "- Why? #card\n  id:: 64f1a2b3-0c4d-4e5f-8a6b-7c8d9e0f1a2b\n  card-repeats:: 2\n  collapsed:: true\n"
        "\t- So\n\t  id:: 64f1a2b3-0c4d-4e5f-8a6b-7c8d9e0f1a2c\n- Another thought"
    )
    assert vault.pairs(text) == vault.pairs(TAGGED + text) == [("Why?", "- So")]


def test_a_terminals_colour_codes_are_dropped_whole(vault):
    assert vault.pairs("\x1b[1;32mWhy?\x1b[0m :: So") == [("Why?", "So")]


def test_a_card_in_a_heading_stands_under_its_parent_and_not_the_heading_before_it(vault):
    cards = vault.cards("# Animals\n## Cat #card\nmeows\n\n## Dog #card\nbarks\n\n## Bird :: sings")
    assert {(card.location.context, card.location.heading) for card in cards} == {
        (("Note", "Animals"), "Animals")
    } and len(cards) == 3


def test_a_headings_marks_need_no_space_before_a_card_tag(vault):
    assert vault.pairs("###Cow#card\nmoos") == [("Cow", "moos")]


@pytest.mark.parametrize(
    ("text", "pairs", "codes"),
    [
        ("What is it? #card\n### A hammer", [("What is it?", "A hammer")], []),
        ("What is it? #card\n\n### Tools", [], ["empty-side"]),
        ("### What is it? #card\n### Tools", [], ["empty-side"]),
        ("Cone? #card\n\nCube? #card\nSix faces", [("Cube?", "Six faces")], ["empty-side"]),
    ],
)
def test_what_may_open_the_answer_to_a_card_tag(vault, text, pairs, codes):
    assert vault.pairs(text) == pairs and vault.codes() == codes


def test_properties_in_the_middle_of_a_note_are_no_context(vault):
    [card] = vault.cards("Text\n\n---\ncards-deck: Places::Peru\n---\n\nCapital? #card\nLima")
    assert card.location.context == ("Note",)
