"""A card that the user wrote says what they typed."""

import json
import re
from html import escape

import pytest

TAGGED = "#flashcards\n\n"
TABLE = "| Metal | g/cm³ |\n|---|---|\n| Tin | 7.3 |\n| Lead | 11.3 |"
SIGNS = [">= 30", ">38 °C", "> limit", "-", "+", "*", "#", ">", "- 2", "+ ion", "1945.", "3)", "# of moles", "---"]


def sides(vault, text):
    return [fields[:2] for fields in vault.html(text)]


@pytest.mark.parametrize(
    "form", ["Q? :: {}", "Q? ::: {}", "- Q?::{}", "START\nBasic\nQ?\nBack: {}\nEND", "STARTI [Basic] Q? Back: {} ENDI"]
)
def test_an_answer_in_the_middle_of_a_line_is_text(vault, form):
    signs = [*SIGNS, "[A]: b.c"]
    text = "\n\n".join(form.format(sign).replace("Q?", f"Q{number}?") for number, sign in enumerate(signs))
    assert [back for _, back in sides(vault, text)] == [escape(sign, quote=False) for sign in signs]


@pytest.mark.parametrize("sign", [">= 30", ">38 °C", "> 38 °C", "-", "+", "*", "#", ">", "1945.", "# of moles"])
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_question_keeps_its_sign(vault, bullet, sign):
    assert sides(vault, f"{bullet}{sign} ::: Meaning") == [(escape(sign), "Meaning")]


@pytest.mark.parametrize("answer", [">= 30", ">38 °C", "-", "+", "#", "- 2", "1945.", ">38 °C\n>90 bpm", "a\n=\nb"])
def test_an_answer_on_its_own_line_keeps_its_sign(vault, answer):
    assert sides(vault, f"Q\n?\n{answer}") == [("Q", escape(answer).replace("\n", "<br>"))]


@pytest.mark.parametrize(
    ("answer", "html"),
    [
        ("- >38 °C\n- > 90 bpm", "<ul><li>&gt;38 °C</li><li>&gt; 90 bpm</li></ul>"),
        ("> Words", "<blockquote><p>Words</p></blockquote>"),
        (">1. mix\n>2. bake", "<blockquote><ol><li>mix</li><li>bake</li></ol></blockquote>"),
        ("> 2 cups\n> 3 eggs", "<blockquote><p>2 cups<br>3 eggs</p></blockquote>"),
        ("- 2 cups of flour", "<ul><li>2 cups of flour</li></ul>"),
        ("3. c\n1. a", '<ol start="3"><li>c</li><li value="1">a</li></ol>'),
        ("1. a\n1. b", "<ol><li>a</li><li>b</li></ol>"),
        (
            "1914. War\n1918. Peace",
            '<ol start="1914" style="list-style-position: inside"><li>War</li><li value="1918">Peace</li></ol>',
        ),
        ("- [A] = 2 M", "<ul><li>[A] = 2 M</li></ul>"),
        ("[A]: acid\n[B]: base", "[A]: acid<br>[B]: base"),
    ],
)
def test_lists_and_quotes(vault, answer, html):
    assert sides(vault, f"Q\n?\n{answer}")[0][1].replace("\n", "") == html


@pytest.mark.parametrize(
    "answer",
    [
        *("2*3*4", "a*b + c*d", "(a+b)*(c+d)*e", "x**2 + y**2", "x==1 or y==2", "__init__", "=5"),
        *(r"\d+\.\d+", r"\.", r"\\server\share", "fs[i](x)", "cm ^3"),
        *("<b>", "<br>", "Use <table> for it", "The tag <div>"),
    ],
)
def test_what_is_typed_as_code_loses_no_character(vault, answer):
    assert sides(vault, f"Which?::{answer}") == [("Which?", escape(answer))]


@pytest.mark.parametrize(
    ("answer", "html"),
    [("habl*o*", "habl<em>o</em>"), ("H**2**O", "H<strong>2</strong>O"), ("__bold__", "<strong>bold</strong>")],
)
def test_emphasis_inside_a_word_still_is(vault, answer, html):
    assert sides(vault, f"Q :: {answer}") == [("Q", html)]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Span of [0, 1) :: as for (0, 1]", ("Span of [0, 1)", "as for (0, 1]")),
        ("| q |\n|---|\n| Size? :: \\|x\\| |", ("Size?", "|x|")),
        ("Q\n?\u200b\nA", ("Q", "A")),
        ("Q\n؟\nA", ("Q", "A")),
        ("Q\n?\n# of moles", ("Q", "# of moles")),
        ("START\nBasic\nQ\nBack: Two types\nText: a string\nEND", ("Q", "Two types<br>Text: a string")),
    ],
)
def test_marks_that_are_a_part_of_the_text(vault, text, pair):
    assert sides(vault, text) == [pair]


def test_a_power_after_a_formula_is_no_block_id(vault):
    assert sides(vault, "Area? :: $r$^2") == [("Area?", r"\(r\)^2")]


def test_a_tag_in_the_middle_of_a_question_stays(vault):
    assert vault.pairs("What does #include do? #card #c\nPastes a file") == [
        ("What does #include do?", "Pastes a file")
    ]


def shown(vault, anki, reviewer, text, back=True):
    vault.write("Note.md", text)
    vault.build()
    anki.load(vault.package)
    for card in anki.cards():
        reviewer.show(card, back=back)
        assert reviewer.failures() == []
        yield reviewer.page


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (">{{c1::38}} °C is fever", ">[...] °C is fever"),
        (TAGGED + "Fever is ==hot;;>what?==", "Fever is [>what?]"),
        ("1945. The {{c1::war}} ended", "1945. The [...] ended"),
        ("START\nCloze\nText: # of legs: {{c1::8}}\nEND", "# of legs: [...]"),
    ],
)
def test_a_cloze_keeps_its_sign(vault, anki, reviewer, text, question):
    assert [page.inner_text(".side") for page in shown(vault, anki, reviewer, text, back=False)] == [question]


def test_anki_typesets_its_own_delimiters_and_every_sign(vault, anki, reviewer):
    formulas = {
        r"A pair? :: \(\{a, b\}\)": "{a,b}",
        r"Energy? :: \[E = mc^2\]": "E=mc2",
        "START\nBasic\nSum?\nBack: \\[\na_1 * b_1\n= c\n\\]\nEND": "a1∗b1=c",
        r"The set {{c1::\(\{x\}\)}} is small": "{x}",
        r"Half is \(\frac{1}{ {{c1::2}} }\)": "12",
        "Price? :: $p = 5 €$": "p=5€",
        r"Others? :: $$₹_₿ + \mathrm{₩} + \text{a $₽$ €} + ə$$": "₹₿+₩+a₽€+ə",
        r"Share? :: $20% + 5 % = \text{25%}$": "20%+5%=25%",
        "Comment? :: $$a % left out\n+ b$$": "a+b",
    }
    pages = shown(vault, anki, reviewer, "\n\n".join(formulas))
    typeset = ["".join(page.text_content("mjx-assistive-mml").split()) for page in pages]
    assert sorted(typeset) == sorted(formulas.values()) and vault.codes() == []


@pytest.mark.parametrize("maths", [r"\(x\)", r"\(2\)", r"\( ab \)", r"\(f(x)\)", r"\[2x\]", r"\[x+1\]", r"\(a_i\)"])
def test_backslash_maths(vault, maths):
    assert sides(vault, f"Q :: {maths}")[0][1].replace(" ", "") == maths.replace(" ", "")


@pytest.mark.parametrize(
    "text",
    [
        *(r"See \[1\]", r"\[1\]", r"See \[1, 2\] and \[3-5\]", r"So \[citation needed\]", r"It \[sic\] is"),
        *(r"a\[i+1\] and f\(x\)", r"Tin \(see above\)", r"\[\[Page\]\]", r"Open \( only", r"Use \[0, 1\] here"),
    ],
)
def test_escaped_brackets_are_brackets(vault, text):
    assert sides(vault, f"Q :: {text}") == [("Q", text.replace("\\", ""))]


def test_backslash_maths_is_checked_and_holds_no_separator(vault):
    plan = vault.plan("So \\(a :: b\\) holds.\n\n> \\[\n> \\frac{1}{2\n> \\]")
    assert not plan.outcome.issued and [problem.code for problem in plan.problems] == ["brace"]


def test_two_prices_in_a_heading_are_no_formula(vault):
    assert vault.html("## From $5 to $10\nWhy? :: So")[0][2] == "Note › From $5 to $10"


@pytest.mark.parametrize(
    "text",
    [
        "The flag is {{c1::green}} and {{c2::black}}. #card",
        "The flag is {{c1::green}} and {{c2::black}}. #card\n\nOther prose.",
        "The flag is {{c1::green}} and {{c2::black}}.\n#card",
        "## The flag is {{c1::green}} and {{c2::black}}. #card",
        "The flag is ==green== and ==black==. #card",
        "The flag is {1:green} and {2:black}. #card",
        "- The flag is {{cloze green}} and {{cloze black}}. #card\n- Another thought",
    ],
)
def test_a_cloze_with_a_card_tag(vault, text):
    [card] = vault.cards(text)
    assert (card.kind, card.back, card.content.extra, vault.codes()) == ("cloze", "green; black", "", [])
    assert "#card" not in card.content.marked


def test_an_answer_after_the_card_tag(vault):
    assert vault.pairs("What is a cam? #card A lobed wheel\n\nOther prose.") == [("What is a cam?", "A lobed wheel")]


@pytest.mark.parametrize(
    ("text", "parents"),
    [
        ("- Mitosis\n  - Yields :: two cells", ("Mitosis",)),
        (
            "1. **Cell division**:\n\t- Other\n\t- [[Mitosis]]\n\n\t\t- Yields :: two cells",
            ("Cell division", "Mitosis"),
        ),
        ("- Mitosis :: a division\n^abc123\n  - Yields :: two cells", ("Mitosis",)),
        ("- Mitosis\n  - Yields #card\n    two cells", ("Mitosis",)),
        ("> [!note] Mitosis\n> - Late\n>   - Yields :: two cells", ("Mitosis", "Late")),
        ("- Mitosis\n- Yields :: two cells", ()),
        ("- Mitosis\n\n> Yields :: two cells", ()),
        ("> [!note] Mitosis\n\n> Yields :: two cells", ()),
        ("- Into two cells\n  - Yields :: two cells", ()),
    ],
)
def test_parent_bullets_are_context(vault, text, parents):
    assert vault.cards(text, kind="basic")[-1].location.context == ("Note", *parents)


def test_a_parent_that_gives_the_reverse_away_is_hidden_there(vault):
    [card] = vault.cards("- Mitosis in skin\n  - Mitosis ::: two cells")
    assert (card.location.context, card.content.reverse_context) == (("Note", "Mitosis in skin"), ("Note",))


@pytest.mark.parametrize(
    "front",
    [
        f"Which is lightest?\n\n{TABLE}",
        f"Pick the lightest.\n\n{TABLE}",
        "What does it print?\n\n```py\nprint(1)\n```\n\na) 1\nb) 2",
        "Simplify:\n\n$$x + x$$",
        "Which is a metal?\n\n- tin\n- neon",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_question_above_its_block(vault, front, gap):
    assert vault.pairs(f"Why? :: So\n\nProse.\n\n## Metals\n{front}{gap}?\nTin")[1:] == [(front, "Tin")]


@pytest.mark.parametrize("above", ["Metals are dense.", "Why? :: So", "Q\n?\nWhy not?"])
def test_other_text_is_not_taken_into_a_question(vault, above):
    assert vault.pairs(f"{above}\n\n$$x + x$$\n?\n$2x$")[-1] == ("$$x + x$$", "$2x$")


@pytest.mark.parametrize(
    "answer",
    [
        "There are two reasons:\n\nHeat and cost.",
        "1. mix\n\n2. bake\n\n   for an hour",
        "It is given by\n\n$$r^2$$\n\nwhere $r$ is the side.",
    ],
)
def test_an_answer_that_plainly_goes_on(vault, answer):
    assert vault.pairs(f"How?\n?\n{answer}\n\nOther prose.") == [("How?", answer)]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Which? :: These two:\n- tin\n- lead", "These two:\n- tin\n- lead"),
        (f"Which? :: These two:\n\n{TABLE}", f"These two:\n\n{TABLE}"),
        ("Which? :: Tin, lead,\nand zinc", "Tin, lead,\nand zinc"),
        ("Which? :: Tin\nOther prose.", "Tin"),
        ("Which?\n?\nTin\n## Next\n\nProse", "Tin"),
    ],
)
def test_the_lines_below_an_answer(vault, text, answer):
    assert vault.pairs(text) == [("Which?", answer)]


@pytest.mark.parametrize(
    "line",
    [
        *(" TARGET DECK: {}", "\tTARGET DECK: {}", "**TARGET DECK: {}**", "**TARGET DECK:** {}", "**TARGET DECK**: {}"),
        *("- TARGET DECK: {}", "> TARGET DECK: {}", "## TARGET DECK: {}", "Target deck: {}", " **TARGET DECK**\n {}"),
        "TARGET DECK: {}\n\nTARGET DECK: Other::Week 4\n FILE TAGS: a::b",
    ],
)
def test_a_target_deck_is_a_deck(vault, line):
    [card] = vault.cards(line.format("Physics::Week 3") + "\n\nWhy? :: So")
    assert (card.front, card.placement.deck) == ("Why?", ("Physics", "Week 3"))


@pytest.mark.parametrize(
    "card",
    [
        "START\nBasic\nWhat slows it?\nBack: drag\n- \nEND",
        "START\nBasic\nWhat slows it?\nBack: drag\n# Kinds\nform, skin\nEND",
        "What slows it?\n?\ndrag\n### Kinds\nform, skin",
        "What slows it?\n?\ndrag\n---",
        "What slows it? :: drag\n---",
        "What slows it? #card\n### Drag",
        "It is slowed by {{c1::drag}}\n---",
    ],
)
def test_no_heading_comes_from_inside_another_card(vault, card):
    last = vault.cards(f"## Flight\n\n{card}\n\nSTART\nBasic\nWhy?\nBack: So\nEND\n\nHow? :: Thus")[-2:]
    assert [(each.location.context, each.location.heading) for each in last] == [(("Note", "Flight"), "Flight")] * 2


def test_cards_below_a_rule_and_a_deck_tag_link_to_the_note(vault):
    [fields] = vault.html("# Gears\n## See also\nText\n\n---\n#flashcards/gears\n\nWhy? :: So")
    assert re.search('file=.?Note"', fields[6]) and "See also" not in "".join(fields)


@pytest.mark.parametrize("sort", ["quiz", "question", "note"])
@pytest.mark.parametrize(
    ("choices", "answer"),
    [
        ("- tin\n- neon", "> [!success]- Answer\n> The first"),
        ("a) tin\nb) neon", "> [!tip]- Reveal\n> The first"),
        ("A: tin\nB: neon", "**Answer:** The first"),
        ("- [ ] tin\n- [ ] neon", "> [!answer]-\n> The first"),
    ],
)
def test_the_choices_of_a_quiz_are_on_its_front(vault, sort, choices, answer):
    body = f"{choices}\n\n{answer}".replace("\n", "\n> ")
    [card] = vault.cards(f"> [!{sort}] Which of these is a metal?\n> {body}")
    assert (card.front, card.back) == (f"Which of these is a metal?\n\n{choices}", answer)


def test_a_tick_is_shown_only_on_the_back(vault):
    [card] = vault.cards("> [!quiz] Which of these is a metal?\n> - [x] tin\n> - [ ] neon")
    assert (card.front, card.back) == ("Which of these is a metal?\n\n- [ ] tin\n- [ ] neon", "- [x] tin\n- [ ] neon")


def test_an_answer_with_a_folded_aside_is_no_quiz(vault):
    [card] = vault.cards("> [!question] Why does iron rust?\n> - water\n> - air\n> > [!tip]- More\n> > Salt helps")
    assert card.front == "Why does iron rust?"


@pytest.mark.parametrize(
    "question",
    [
        "A cart rolls down a slope. How fast is it at the bottom?",
        "A spring is cut in half. What is the stiffness of the spring now?",
        "You have two coins. One is bent. Which of them is fair?",
        "Ice floats on water. Why?",
        "What does it mean physically that entropy rises?",
        "Why is it hard to reach absolute zero?",
        "What is a joule, and why is it used?",
    ],
)
def test_a_flattened_question_of_several_sentences(vault, question):
    cards = [
        ("What is heat?", "Energy in transit. It flows."),
        (question, "See the book."),
        ("What is work?", "A push."),
    ]
    assert vault.pairs("#flashcards " + " ".join(f"{front} :: {back}" for front, back in cards)) == cards


class TestFlashcards2:
    SECTION = "They filter blood.\n\nThey make ==hormones==.\n\n### Parts\n\n- cortex"

    def test_a_heading_owns_its_section(self, vault):
        assert vault.pairs(f"## Kidneys #card\n\n{self.SECTION}\n\n## Liver\nText") == [("Kidneys", self.SECTION)]

    def test_cards_in_the_section_are_its_text_only_with_a_sign_of_version_2(self, vault):
        text = "## Kidneys #card\nThey filter.\n\nUnit :: nephron"
        assert vault.pairs(text) == [("Kidneys", "They filter."), ("Unit", "nephron")]
        assert vault.pairs(text + "\n^q-k3m6") == [("Kidneys", "They filter.\n\nUnit :: nephron")]

    def test_version_1_ends_at_the_blank_line(self, vault):
        assert vault.pairs("## Kidneys #card\nFilter.\n^1700000000031\n\nProse") == [("Kidneys", "Filter.")]
        vault.write(".obsidian/plugins/flashcards-obsidian/data.json", '{"flashcardsTag": "card"}')
        assert vault.pairs("## Kidneys #card\nFilter.\n\nProse") == [("Kidneys", "Filter.")]

    @pytest.mark.parametrize("anchor", ["", "\n^q-k3m6", " ^q-k3m6", "\n\n^q-k3m6"])
    def test_an_item_owns_its_children(self, vault, anchor):
        text = f"- Elbow?::Three\n  - humerus\n\n  - ulna{anchor}\n- Knee?::Two"
        assert vault.pairs(text) == [("Elbow?", "Three\n- humerus\n\n- ulna"), ("Knee?", "Two")]
        assert vault.codes() == []

    def test_but_not_in_a_note_for_spaced_repetition(self, vault):
        assert vault.pairs(TAGGED + "- Elbow?::Three\n  - see page 4") == [("Elbow?", "Three")]

    @pytest.mark.parametrize(
        ("text", "backs"),
        [
            ("The ==sun== is a star.\n^q-k3m6", ["sun"]),
            ("The {1:sun} is\na {1:star} in ==space==. ^q-k3m6", ["sun, star; space"]),
            ("Hund::dog\n^q-k3m6", ["dog"]),
            ("```flashcard\nback: a\n\nb\nfront: Q\n```\n^q-k3m6", ["a\n\nb"]),
            ("```flashcard\ntype: cloze\nfront: The ==sun== shines\n```", ["sun"]),
        ],
    )
    def test_cards(self, vault, text, backs):
        assert [card.back for card in vault.cards(text)] == backs and vault.codes() == []

    def test_the_frontmatter_names_the_notes_in_anki(self, vault):
        listed = (
            "flashcards:\n  q-k3m6: { nid: 1700000000041, hash: abc }\n  q-aaaa: 1700000000042\n  q-bbbb: { hash: d }"
        )
        body = "Why?::So\n^q-k3m6\n\n## How #card\nThus\n\nAnd so\n^q-aaaa\n\n## More\nWho?::Me ^q-bbbb"
        cards = vault.cards(f"---\n{listed}\n---\n{body}")
        assert [card.plugin_history.anki_ids for card in cards] == [(1700000000041,), (1700000000042,), ()]
        assert vault.codes() == ["other-plugin"]

    def test_settings(self, vault):
        settings = {"hashtag": {"basicTag": "karte"}, "inlineSeparator": ";;", "inlineReverseSeparator": ";;;"}
        vault.write(".obsidian/plugins/flashcards-obsidian/data.json", json.dumps(settings))
        cards = vault.cards("Warum? #karte\nDarum\n\na ;; 1\n\nb ;;; 2")
        assert [(card.back, card.is_two_way) for card in cards] == [("Darum", False), ("1", False), ("2", True)]
