import pytest

TAGGED = "#flashcards\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "owner:: [[Workshop]]",
        "- [ ] sand the shelf [due:: 2030-05-06]",
        "It is late (mood:: tired) today",
        "status::open",
        "**Rating**:: 4",
        "Last read:: 2030-05-06",
        "---\nkey: a::b\n---\n",
        "%% hidden :: card %%",
        "%%\nhidden :: card\n\nand :: another\n%%",
        "<!-- hidden :: card -->",
        "Use `a :: b` here",
        "So $a :: b$ holds",
        "$$\na :: b\n$$",
        "See [[Page|a :: b]] and [c :: d](http://example.org/e::f)",
        "```\na :: b\n```",
        "~~~\na :: b\n~~~",
        "- item\n    ```\n    a :: b\n    ```",
        "> ```\n> a :: b\n> ```",
        "Text\n\n    a :: b",
        "Prefer std::array, then call Vec::new or make::a_thing() on fe80::1.",
        "expr ::= term",
        ":::",
        "$$y=2$$\n??\n\nLater",
        "A ==highlight== in a note with no tag",
    ],
)
def test_no_card(vault, text):
    assert vault.pairs(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q::A", [("Q", "A")]),
        ("What is `ns::item`?::A thing", [("What is `ns::item`?", "A thing")]),
        ("What is std::map? :: A tree", [("What is std::map?", "A tree")]),
        ("Local address?::It is ::1", [("Local address?", "It is ::1")]),
        ("Q\n?\nCall Box::new", [("Q", "Call Box::new")]),
        ("Q\n?\nFirst\nThen Box::new", [("Q", "First\nThen Box::new")]),
        ("Q\n?\nA\nNext? :: B", [("Q", "A"), ("Next?", "B")]),
        ("Law::$a$\nLaw::$b$", [("Law", "$a$"), ("Law", "$b$")]),
        ("Name two knots\n? \n- reef\n- bowline", [("Name two knots", "- reef\n- bowline")]),
        ("# Pitch\n\n?\nthreads per inch", [("Pitch", "threads per inch")]),
        ("Q\n?\n```\na\n\nb\n```\nend", [("Q", "```\na\n\nb\n```\nend")]),
        ("Q\n?\n$$\na\n\nb\n$$", [("Q", "$$\na\n\nb\n$$")]),
        ("<!--\nlater\n-->\n\nQ::A", [("Q", "A")]),
        ("Size::About $$r^3$$ or so", [("Size", "About $$r^3$$ or so")]),
        ("> [!note] Box\n> Why? :: Because", [("Why?", "Because")]),
        ("> Q\n> ?\n> A", [("Q", "A")]),
        ("1. [x] One? :: 1", [("One?", "1")]),
        ("**Term :: meaning**", [("**Term**", "**meaning**")]),
        ("Q :: A\n<!--ID: 1234-->", [("Q", "A")]),
        (TAGGED + "Outline::![[blob.png]]", [("Outline", "![[blob.png]]")]),
        (TAGGED + "Hund:: dog\nowner:: [[Workshop]]", [("Hund", "dog")]),
        ("Hund:: dog\n<!--SR:!2030-01-02,4,270-->", [("Hund", "dog")]),
        ("#flashcards/a\nQ\n?\nA\n<!--SR:!2030-01-02,4,270-->\nR\n?\nB", [("Q", "A"), ("R", "B")]),
        ("Q::A\n> [!sr|card-metadata]\n> <!--SR:!2030-01-02,4,270-->\nR::B", [("Q", "A"), ("R", "B")]),
        ("What is a cam? #card\nA lobed wheel.\n^1700000000002", [("What is a cam?", "A lobed wheel.")]),
        ("## Cam #card-reverse\n\nA lobed wheel.", [("Cam", "A lobed wheel.")]),
        ("START\nBasic\nFront: Q\n\nmore\nBack: A\nTags: x\n<!--ID: 7-->\nEND", [("Q\n\nmore", "A")]),
    ],
)
def test_cards(vault, text, expected):
    assert vault.pairs(text) == expected


def test_a_two_way_item_loses_its_bullet_and_id(vault):
    [card] = vault.cards("- owl ::: сова ^1700000000009")
    assert (card.front, card.back, card.is_two_way, card.location.block_id) == ("owl", "сова", True, "1700000000009")


def test_two_callouts_around_a_question_mark_are_one_card(vault):
    [card] = vault.cards("> [!definition] Pitch\n> Ask $$\n> a\n> $$\n?\n> [!theorem] Lead\n> Tell")
    assert (card.front, card.back) == ("> [!definition] Pitch\n> Ask $$\n> a\n> $$", "> [!theorem] Lead\n> Tell")


def test_an_empty_side_is_reported_with_its_line(vault):
    [problem] = vault.plan("---\na: b\n---\n\nWhy? ::").problems
    assert (problem.code, problem.line) == ("empty-side", 5)


def test_lines_count_in_the_file_as_saved(vault):
    text = "---\na: b\n---\n$$\nx\n\ny\n$$\n%%\nc\n%%\n```\nd\n```\nQ :: A"
    assert [card.line for card in vault.cards(text)] == [15]


def test_the_plugins_separators_are_used(vault):
    vault.plugin(singleLineCardSeparator=":=", singleLineReversedCardSeparator="", multilineCardSeparator="+++")
    text = "$p := q$ := alias\nno :: card\nnor ::: this\n\nQ\n+++\nA"
    assert vault.pairs(text) == [("$p := q$", "alias"), ("Q", "A")]


def test_a_separator_that_is_punctuation_needs_a_marked_note(vault):
    vault.plugin(singleLineCardSeparator="—", flashcardTags=["#learn"])
    assert vault.pairs("It rained — again") == []
    assert vault.pairs("#learn/words\nrain — Regen") == [("rain", "Regen")]


def test_an_end_marker_lets_an_answer_hold_blank_lines(vault):
    vault.plugin(multilineCardEndMarker="---")
    assert vault.pairs("Q\n?\nA\n\nB\n---\nR\n?\nC\n\nS\n?\nD") == [("Q", "A\n\nB"), ("R", "C"), ("S", "D")]


def test_the_plugins_ignored_tags_and_folders_are_left_out(vault):
    vault.plugin(flashcardTagsToIgnore=["#draft"], noteFoldersToIgnore=["Old", "**/*.tmp.md"])
    vault.write("Old/a.md", "a :: 1")
    vault.write("x/b.tmp.md", "b :: 2")
    vault.write("c.md", "#draft/early\nc :: 3")
    assert vault.pairs("d :: 4") == [("d", "4")]


@pytest.mark.parametrize(
    ("setting", "expected"), [("always", [True, True]), ("auto", [True, False]), ("never", [False, False])]
)
def test_reverse(vault, setting, expected):
    vault.write("drillbook.toml", f'reverse = "{setting}"')
    assert [card.is_two_way for card in vault.cards("owl ::: Eule\nWhy fly? ::: To hunt")] == expected


def test_the_context_leaves_out_what_gives_the_answer_away(vault):
    vault.write("Capitals.md", "# Europe\n## Lisbon\nPortugal ::: Lisbon, on the Tagus\nIts river? :: The Tagus")
    first, second = vault.cards()
    assert first.location.context == ("Capitals", "Europe")
    assert first.content.reverse_context == second.location.context == ("Capitals", "Europe", "Lisbon")
