import pytest


def back(vault, markdown):
    return vault.html(f"Q\n?\n{markdown}")[0][1]


def show(vault, anki, reviewer, text, back=False):
    vault.write("Note.md", text)
    vault.build()
    anki.load(vault.package)
    reviewer.show(anki.cards()[0], back=back)
    assert reviewer.failures() == []


@pytest.mark.parametrize(
    "text", ["When is a<b and b>c true?", "Is x<a or a>y so?", "Is p<q, r=1 or q>s?", "Vec<U> and Map<A, B>", "a<b>c"]
)
def test_comparisons_are_not_tags(vault, text):
    assert vault.html(f"{text} :: Then")[0][0] == text.replace("<", "&lt;").replace(">", "&gt;")


@pytest.mark.parametrize("html", ["x<b>y</b>", '<span class="a">b</span>', "a<br>b", '<details open="">a</details>'])
def test_tags_still_are(vault, html):
    assert back(vault, html) == html


def test_a_folded_callout_is_folded_on_a_front_and_open_on_a_back(vault, anki, reviewer):
    show(vault, anki, reviewer, "Why?\n> [!help]- Hint\n> Secret\n?\n> [!done]- Answer\n> Because", back=True)
    assert "Hint" in reviewer.text() and "Secret" not in reviewer.text() and "Because" in reviewer.text()
    reviewer.page.click("summary")
    assert "Secret" in reviewer.text()


def test_a_folded_callout_that_holds_the_blank_is_open(vault):
    [fields] = vault.html("#flashcards\n\n> [!quote]- Heart\n> It has ==four== chambers.")
    assert "<details" not in fields[0]


@pytest.mark.parametrize("indent", ["", "  ", "\t"])
def test_a_table_directly_under_a_bullet(vault, indent):
    html = back(vault, "- Metals\n" + "\n".join(indent + row for row in ("| a | b |", "|---|---|", "| 1 | 2 |")))
    assert "<td>2</td>" in html and "|" not in html


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("これは**「触媒」**です", "これは<strong>「触媒」</strong>です"),
        ("约**50%**的*（人）*说", "约<strong>50%</strong>的<em>（人）</em>说"),
        ("**注意：**Python很慢", "<strong>注意：</strong>Python很慢"),
        ("**촉매(觸媒)**는", "<strong>촉매(觸媒)</strong>는"),
        ("甲 * 乙 * 丙", "甲 * 乙 * 丙"),
    ],
)
def test_emphasis_beside_chinese_japanese_and_korean(vault, markdown, html):
    assert back(vault, markdown) == html


def test_the_direction_in_the_frontmatter(vault, anki, reviewer):
    show(vault, anki, reviewer, "---\ndirection: rtl\n---\nDNA מהו? :: ATP חומצה", back=True)
    directions = "[...document.querySelectorAll('.side > *')].map((side) => getComputedStyle(side).direction)"
    assert reviewer.page.evaluate(directions) == ["rtl", "rtl"]


def test_commands_in_text_are_shown_as_meant(vault, anki, reviewer):
    formula = r"\text{learning\_rate, 50\% \& \#1 \textbf{b\_c} na\"ive\ldots $x\_y$} + 5\%"
    show(vault, anki, reviewer, f"$${formula}$$ :: A")
    shown = "".join(reviewer.page.text_content("mjx-assistive-mml").split())
    assert shown == "learning_rate,50%&#1b_cnaïve…x_y+5%"


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("{川|かわ}", "<ruby>川<rt>かわ</rt></ruby>"),
        (r"{川\|かわ}", "<ruby>川<rt>かわ</rt></ruby>"),
        ("{漢字|かん|じ}", "<ruby>漢<rt>かん</rt>字<rt>じ</rt></ruby>"),
        ("{x|y} `{川|かわ}`", "{x|y} <code>{川|かわ}</code>"),
    ],
)
def test_furigana_where_the_plugin_is_on(vault, markdown, html):
    vault.write(".obsidian/community-plugins.json", '["dataview"]')
    assert "<ruby>" not in back(vault, markdown)
    vault.build()
    vault.write(".obsidian/community-plugins.json", '["dataview", "obsidian-markdown-furigana"]')
    assert back(vault, markdown) == html


@pytest.mark.parametrize("language", ["tikz", "plantuml", "dataview"])
def test_a_block_that_a_plugin_draws_is_warned_of(vault, language):
    [problem] = vault.plan(f"Q\n?\n```{language}\nsource\n```").problems
    assert (problem.code, problem.line) == ("diagram", 3) and language in problem.message
