import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drillbook.model.problems import DrillbookError
from tests.support.vault import TestVault

NOTE = (
    "---\ntags: [flashcards]\n---\n# Café\n\nQué ::: é\n\nTwo\n?\n$$\na\n$$\n\nA ==naïve== one\n\n> [!def] Öl\n> Fett\n"
)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + NOTE,
        NOTE.replace("\n", "\r\n"),
        NOTE.replace("\n", "\r"),
        NOTE.replace("\n", "\r\n", 6),
        NOTE.replace(" ", "\xa0"),
        unicodedata.normalize("NFD", NOTE),
        NOTE.rstrip("\n"),
        NOTE.replace("[flashcards]", "[#flashcards]"),
        NOTE.replace("[flashcards]", "#flashcards"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(vault, saved):
    def read(text):
        return [(note.entry.guid, note.rendered.digest, note.card.line) for note in vault.plan(text).outcome.issued]

    assert len(read(NOTE)) == 4 and read(saved) == read(NOTE)


def test_a_name_in_another_normal_form_is_the_same_note(vault):
    vault.write(unicodedata.normalize("NFD", "Öl.md"), "a :: ![[Öl.png]]")
    vault.write(unicodedata.normalize("NFD", "Öl.png"), "x")
    assert vault.cards()[0].source == "Öl.md" and vault.codes() == []


def test_invalid_frontmatter_keeps_the_properties_that_can_be_read(vault):
    [card] = vault.cards("---\ntitle: a: b: [\ntags:\n  - flashcards/x\n---\nA ==b==")
    assert card.placement.deck == ("x",) and vault.codes() == ["frontmatter"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("ok\nÖl :: oil".encode("cp1252"), "encoding"),
        ("a :: b".encode("utf-16"), "encoding"),
        ("a :: b".encode("utf-16-le"), "encoding"),
        (b"a" * (10 * 2**20 + 1), "too-large"),
        (">" * 51 + " a :: b", "too-deep"),
        ("".join(f"{'  ' * depth}- a\n" for depth in range(52)), "too-deep"),
        ("---\ndrillbook-revers: auto\n---\na :: b", "settings"),
    ],
    ids=range(7),
)
def test_a_bad_note_is_named_and_the_rest_is_built(vault, content, code):
    vault.write("Bad.md", content)
    plan = vault.plan("fine :: yes")
    assert [(problem.source, problem.code) for problem in plan.problems] == [("Bad.md", code)]
    assert len(plan.outcome.issued) == 1


def test_runaway_embeds_are_refused(vault):
    for level in range(9):
        vault.write(f"L{level}.md", f"![[L{level + 1}]] " * 9)
    vault.write("L9.md", "end")
    assert vault.pairs("a :: ![[L0]]\nb :: fine") == [("b", "fine")] and vault.codes() == ["too-deep"]


def test_drawings_trash_and_templates_are_skipped(vault):
    vault.write("Sketch.md", "---\nexcalidraw-plugin: parsed\n---\na :: b")
    for name in (".trash/a.md", "Templates/a.md", "a.excalidraw.md"):
        vault.write(name, "a :: b")
    vault.write("C++/Templates/a.md", "kept :: b")
    assert vault.pairs("") == [("kept", "b")]


def test_a_text_file_is_read_alone_named_or_known(vault):
    vault.write("a.txt", "plain :: text")
    assert vault.pairs() == [("plain", "text")]
    assert vault.pairs("mark :: down") == [("mark", "down")]
    assert len(vault.build("a.txt").outcome.issued) == 1
    assert len(vault.pairs()) == 2


def test_settings_choose_notes_and_kinds(vault):
    vault.write(
        "drillbook.toml", 'include = ["In"]\nexclude = ["In/old*", "In/One"]\nexclude_tags = ["#x"]\nkinds = ["basic"]'
    )
    for name in ("Out/a.md", "In/older/a.md", "In/One.md"):
        vault.write(name, "no :: card")
    vault.write("In/tagged.md", "#x/y\nno :: card")
    vault.write("In/opted.md", "---\ndrillbook: false\n---\nno :: card")
    vault.write("In/a.md", "yes :: card\n\n> [!def] Cam\n> A lobe.")
    vault.write("In/b.md", "---\ndrillbook:\n  kinds: [callout]\n---\nno :: card\n\n> [!def] Pin\n> A peg.")
    assert [card.back for card in vault.cards()] == ["card", "A peg."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nrevers = "auto"', r'toml:2: .*Did you mean "reverse"'),
        ('kinds = ["formulas"]', r'toml:1: .*Did you mean "formula"'),
        ("deck = 3", "toml:1: .*must be text"),
        ("\n\ndeck = “Maths”", "toml:3: .*straight quotes"),
    ],
)
def test_bad_settings_name_the_line(vault, text, message):
    vault.write("drillbook.toml", text)
    with pytest.raises(DrillbookError, match=message):
        vault.plan()


def test_unreadable_plugin_settings_stop_the_build(vault):
    vault.write(".obsidian/plugins/obsidian-spaced-repetition/data.json", '{"settings":\n{')
    with pytest.raises(DrillbookError, match=r"data\.json:2"):
        vault.plan()


PIECES = [
    *(
        "$",
        "$$",
        "`",
        "```",
        "```drill",
        "==",
        "::",
        ":::",
        "?",
        "??",
        "\n",
        "\n",
        "\n\n",
        " ",
        "> ",
        "- ",
        "1. ",
        "\t",
    ),
    *(
        "[[",
        "]]",
        "![[",
        "[",
        "](",
        ")",
        "|",
        "|---|",
        "# ",
        " ## A",
        "#flashcards",
        "#card",
        "%%",
        "<!--",
        "-->",
        "<b>",
    ),
    *(
        "<!--SR:!2030-01-02,4,270-->",
        "> [!def] ",
        "> [!example]",
        "> [!note]",
        "> [!mistake] ",
        "^id",
        "[^a]",
        "[^a]: ",
    ),
    *(
        "{{c1::",
        "}}",
        "{",
        "}",
        "\\",
        "\\\\",
        "&",
        "=",
        "x",
        "Word ",
        "2",
        "**",
        "---",
        "START\nCloze\n",
        "\nEND",
        ";;",
    ),
    *("\\begin{align}", "\\end{align}", "\\boxed{", "\\def\\a", "\\frac", "Note", "\ufdd0", "é", "It ends. Why so? "),
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=45).map("".join))
def test_no_text_crashes_the_parser_or_leaks_a_mask(tmp_path_factory, text):
    vault = TestVault(tmp_path_factory.getbasetemp() / "fuzz")
    for note in vault.plan("#flashcards\n" + text).outcome.issued:
        shown = note.card.front + note.card.back + "".join(note.rendered.fields)
        assert not set(shown) & set("\ufdd0\ufdd1\ufdd2\ufdd3\x1f")


def test_an_emoji_that_the_frontmatter_escapes_in_halves_is_read(vault):
    [card] = vault.cards('---\ncards-deck: "Fun \\ud83d\\ude00"\n---\nq :: a')
    assert card.placement.deck == ("Fun 😀",)
