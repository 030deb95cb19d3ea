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
