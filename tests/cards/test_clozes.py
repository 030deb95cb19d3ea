import pytest


def shown(vault, anki, reviewer, text):
    vault.write("Note.md", "#flashcards\n\n" + text)
    vault.build()
    anki.load(vault.package)
    fronts = []
    for card in sorted(anki.cards(), key=lambda card: (card.nid, card.ord)):
        reviewer.show(card)
        assert reviewer.failures() == []
        fronts.append(reviewer.text(".side"))
    return fronts


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        ("==One== and ==two==", ["[...] and two", "One and [...]"]),
        (r"The ==share $\frac{1}{n^{2}}$== falls", ["The [...] falls"]),
        ("大きな==赤==い傘", ["大きな[...]い傘"]),
        ("It is ==blue;;a colour==", ["It is [a colour]"]),
        ("==1;;a== ==2;;b== ==1;;c==", ["[...] b [...]", "a [...] c"]),
        ("==ash;;x== ==sas;;y== ==aha;;z==", ["[...] y [...]", "x [...]", "y [...]"]),
        ("Write ==`a::b`== or ==c:==", ["Write [...] or c:", "Write a::b or [...]"]),
        ("A {{c1::native::hint}} one", ["A [hint] one"]),
        ("START\nCloze\nThe {moon} and {2:sun}\nBack Extra: more\nEND", ["The [...] and sun", "The moon and [...]"]),
    ],
)
def test_what_each_sibling_shows(vault, anki, reviewer, text, fronts):
    assert [" ".join(front.split()) for front in shown(vault, anki, reviewer, text)] == fronts


def test_a_native_cloze_inside_maths(vault, anki, reviewer):
    shown(vault, anki, reviewer, r"So $a \\ {{c1::\frac{7}{x^{9}}}} + 1$")
    assert "7" not in reviewer.page.inner_html("mjx-assistive-mml").replace("1998", "")
    reviewer.show(anki.cards()[0], back=True)
    assert reviewer.failures() == [] and reviewer.page.locator("mjx-mfrac").count() == 1


@pytest.mark.parametrize("text", ["$a==b==c$", "`a ==b== c`", "if a == b and c == d", "Title\n=====", "Q ==a== :: b"])
def test_no_cloze(vault, text):
    assert vault.cards("#flashcards\n\n" + text, kind="cloze") == []


def test_the_plugins_patterns(vault):
    text = "#flashcards\n\n==a== **b** {{c}}\n\n[[d]]^[hint]"
    vault.plugin(convertHighlightsToClozes=False, convertBoldTextToClozes=True, convertCurlyBracketsToClozes=True)
    assert [card.back for card in vault.cards(text)] == ["b; c"]
    vault.plugin(clozePatterns=[r"==answer==[^\[hint\]][\[^123\]]", "no answer groups"], convertBoldTextToClozes=True)
    [card] = vault.cards("#flashcards\n\n==a==^[why][^2] **b** ==c==[^2]")
    assert (card.back, card.content.blanks[0].hint) == ("a, c", "why")


FILLER = (
    "Nothing in this paragraph is asked, though it goes on about shafts, keys, nuts, bolts and bearings for a while."
)
WORN_GEARS = (
    "> [!example] Worn gears\n> The teeth are ==pitted==.\n>\n"
    f"> {FILLER}\n>\n> Two things help:\n>\n> - ==oil==\n> - a lighter load\n>\n> {FILLER}"
)


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        (WORN_GEARS, ["Worn gears The teeth are [...].", "Worn gears Two things help: [...] a lighter load"]),
        (
            f"> [!mistake] Dry gears\n> **Why**: {FILLER}\n> **Fix**: Add {{{{c1::oil}}}}.\n> **Test**: {FILLER}",
            ["Dry gears Fix: Add [...]."],
        ),
        (
            f"> [!note] Wear\n> {FILLER}\n>\n> Teeth lose metal.\n>\n> This is ==pitting==.\n>\n> {FILLER}",
            ["Wear Teeth lose metal. This is [...]."],
        ),
        (
            f"> [!note] Wear\n> Add ==1;;oil==.\n>\n> {FILLER}\n>\n> {FILLER}\n>\n> Drain the ==1;;oil==.",
            ["Wear Add [...]. Drain the [...]."],
        ),
        ("> [!note] Wear\n> Teeth grind.\n>\n> Add ==oil==.", ["Wear Teeth grind. Add [...]."]),
        (f"> [!note] ==Wear==\n> {FILLER}\n>\n> {FILLER}\n>\n> {FILLER}", [f"[...] {FILLER} {FILLER} {FILLER}"]),
    ],
)
def test_a_cloze_in_a_long_callout_shows_its_paragraph(vault, anki, reviewer, text, fronts):
    vault.write("drillbook.toml", 'kinds = ["cloze"]')
    assert [" ".join(front.split()) for front in shown(vault, anki, reviewer, text)] == fronts


def test_a_paragraph_whose_cloze_is_in_a_formula_is_never_hidden(vault, anki, reviewer):
    vault.write("drillbook.toml", 'kinds = ["cloze"]')
    text = f"> [!note] Wear\n> Rate $w = {{{{c1::k F}}}}$\n>\n> {FILLER}\n>\n> {FILLER}\n>\n> Add {{{{c1::oil}}}}."
    [front] = shown(vault, anki, reviewer, text)
    assert "Rate" in front and "Add [...]" in front and "shafts" not in front
