"""Where the author plainly meant a card and none is made, the build says so."""

import pytest

from tests.support.commands import run

SCHEDULE = "<!--SR:!2030-01-02,4,270-->"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Q: What is a quota?\nA: A cap.\n<!--ID: 1700000000022-->", 3),
        ("quota - cap\nID: 1700000000022", 2),
        ("quota #karte\ncap\n^1700000000022", 3),
        ("quota\n<!-- anki-id: 1700000000022 -->", 2),
        (f"Why? :: So\n\nquota ;; cap\n{SCHEDULE}", 4),
        (f"%%\nquota :: cap\n{SCHEDULE}\n%%", 3),
        (f"#flashcards\n\nWhy? :: So\n\n```\nquota :: cap\n{SCHEDULE}\n```", 7),
        ("---\nnoteId: 1700000000022\n---\nquota", 1),
        ("Text\n\nSTART\nBasic\nWhy?\nBack: So", 3),
        ("START\nBasic\nWhy?\nBack: So\n\nSTART\nBasic\nHow?\nBack: Thus\nEND", 1),
        ("START\nVokabel\nWort: Hund\nBedeutung: dog\nEND", 1),
        ("START\nEinfach\nHund\ndog\nEND", 1),
        ("STARTI [Basic] Why? Back: So", 1),
        ("Remember to stretch #card-spaced", 1),
        ("A cap on imports.\n\n#card", 3),
        ("A {{c1::cap on imports", 1),
        ("```anki\nWhy?\n===\nSo\n```", 1),
        ("Text\n\n> [!flashcard] What is a quota?", 3),
        ("#flashcards\n\nWhy? :: So\n\nQ: quota\nA: cap", 5),
        ("# Trade\n#flashcards\n\nquota ;; cap", 4),
        ("# Trade\n#flashcards\n\nquota is cap", 2),
        ("#flashcards\n\nWhy? :: So\n\nA quota\n?is a cap", 6),
        ("#flashcards\n\nWhy? :: So\n\nA quota\n**?**\nA cap", 6),
        ("- big dog:: Hund\n- cat:: Katze", 2),
        ("Stretch daily. #card-reminder\n^q-k3m6", 1),
        ("```flashcard\ntype: reminder\ncontent: Stretch\n```", 1),
        ("```flashcard\nfront: Why?\n```", 1),
        ("quota - cap\n^q-k3m6", 2),
        ("---\ntest: title\nflashcards:\n  q-k3m6: { cue: a, hash: b }\n---\nA cap.", 1),
        ("A {{c1:cap}} on imports", 1),
        ("What is a quota? #cards\nA cap", 1),
        ("Start\nBasic\nQuota\nBack: cap\nEnd", 1),
        ("#flashcards\n\nWhy? :: So\n\nA ==cap= on imports", 5),
        ("Modulo? :: %%\nWhy? :: So\nRest? :: a %% b", 1),
        ("| a | b |\n|---|---|\n| x :: 1 | y :: 2 |", 3),
        ("Which?\n?\n| a | b |\n|---|---|\n| given | P(A|B) |", 5),
        ("A {c1::cap} on imports", 1),
        ("A {{c1::cap {{c2::on}} imports}}", 1),
        ("Quota? :: A {{c1::cap}}", 1),
        *((f"Why? :: So\n\nProse.\n\nA quota\n{mark}\nA cap", 6) for mark in ("???", "?.", "::", "/", "- ?")),
        ("Why?\n?\nSo\nA quota\n?.\nA cap", 5),
        *((f"Why? :: So\n\nquota{mark}cap", 3) for mark in (" ;; ", ":;", " : : ", "?: ", "? : ", "? ")),
        *((f"- a :: 1\n- quota{mark}cap\n- b :: 2", 2) for mark in (": ", " : ", " - ", " ; ", ":: ", " ? ")),
        ("a :: 1\nb :: 2\nquota : cap", 3),
        ("a :: 1\nb :: 2\n\nProse.\n\nquota ;; cap", 6),
        ("Why?\n?\nSo\n\nAnd the quota?\nA cap\n\nHow?\n?\nThus", 5),
        ("Why?\n?\nSo.\n\nAlso for the cost.\n\nHow?\n?\nThus", 5),
    ],
)
def test_a_warning_names_the_line(vault, text, line):
    assert [(each.source, each.line, each.code) for each in vault.plan(text).problems] == [
        ("Note.md", line, "other-plugin")
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"Why? :: So\n{SCHEDULE}",
        f"The plugin writes `<!--ID: 1700000000022-->` or\n```\n{SCHEDULE}\n```",
        "See [[Trade#^1700000000022]] at 1700000000022 ms. ^a1b2c3",
        "DELETE\n<!--ID: 1700000000022-->",
        "START\nboil the water\nEND\n\nSTART",
        "Q: How was the trip\nA: Long",
        "#flashcards\n\n# Index\n[[Trade]]\nup:: [[Home]]",
        "#flashcards\n\n%% drillbook: skip %%\nWhy? :: So",
        "%% drillbook: ignore other-plugin %%\nquota - cap ^1700000000022",
        "expected date::",
        "quota ;; cap\n\nA quota\n???\nA cap",
        "Note: these are for Monday.\n\nWhy? :: So\nHow? :: Thus",
        "a :: 1\nsource:: [[Book]]\nb :: 2",
        "- a :: 1\n- Trade: words\n  - b :: 2\n- c :: 3",
        "Why?\n?\nSo\n\nProse.\n\nHow?\n?\nThus\n\nMore prose.\n\nWho?\n?\nMe\n\nThe end.",
        f"Why?\n?\nSo\n{SCHEDULE}\n\nProse.\n\nHow?\n?\nThus",
        "---\ntest: true\n---\nProse.",
    ],
)
def test_no_false_alarm(vault, text):
    assert vault.codes(text) == []


def test_each_of_two_adjacent_blocks_is_named(vault):
    assert [problem.line for problem in vault.plan("```anki\nWhy?\n===\nSo\n```\n" * 2).problems] == [1, 6]


def test_a_block_whose_card_was_read_is_not_called_lost(vault):
    vault.write(".obsidian/plugins/obsidian-to-anki-plugin/data.json", '{"settings": {}}')
    plan = vault.plan("Text\n\n```anki\nSTART\nBasic\nWhy?\nBack: So\n<!--ID: 1700000000022-->\nEND\n```")
    assert vault.pairs() == [("Why?", "So")] and not [each for each in plan.problems if "left out" in each.message]
    vault.edit("Note.md", "END", "END\n\nSTART\nBasic\nHow?\nBack: Thus\nEND")
    assert [each.line for each in vault.plan().problems if "left out" in each.message] == [3]


def test_a_zero_byte_is_named_by_its_line(vault):
    assert [problem[1:4] for problem in vault.plan("Why? :: So\n\nNull? :: \x00").problems] == [
        (3, "error", "encoding")
    ]


def test_the_name_of_a_deck_is_no_card(vault):
    assert vault.pairs("#flashcards\n\ncards-deck: Places::Peru\n\nCapital? :: Lima") == [("Capital?", "Lima")]


def test_the_warning_about_duplicates_hides_no_lost_card(vault):
    for name in "AB":
        vault.write(f"{name}.md", f"Why {name}? :: So\n<!--ID: 17000000000{ord(name)}-->")
    vault.write("C.md", "quota - cap\n<!--ID: 1700000000022-->\n\ntariff - tax\n<!--ID: 1700000000023-->")
    printed = run("build", vault.root, "-o", vault.package, "--drills", "none").stderr
    assert "C.md:2: warning[other-plugin]" in printed and "C.md:5:" in printed and "B.md" not in printed
