import sys
from html import unescape

import pytest


def back(vault, markdown):
    [fields] = vault.html(f"Q\n?\n{markdown}")
    return fields[1]


@pytest.mark.parametrize(
    "tex", ["p*q*r + {s}_{1}+{t}_{2}", "0<y<c", "h'(s)", "Q[[0,2)]", "p==q==r", r"\{a\} \& b", r"a \\ b", "x^{{-1}}"]
)
def test_tex_arrives_unchanged(vault, tex):
    assert unescape(back(vault, f"${tex}$ and ${tex}$")) == rf"\({tex}\) and \({tex}\)"


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("Tea costs $2/$9 a tin", "Tea costs $2/$9 a tin"),
        (r"\$5 or $6, and $x$", r"$5 or $6, and \(x\)"),
        ("$ y^3 $", r"\(y^3\)"),
        ("It is $$r^3$$ or so", r"It is \[r^3\] or so"),
        ("$$\np\n=\n\n- q\n$$", "\\[p\n=\n\n- q\\]"),
        (r"$$\tag*{$\Box$}$$", r"\[\tag*{$\Box$}\]"),
        (r"$$a \label{x} % why" + "\n$$", r"\[a\]"),
        ("**$a$** ==$b$== ~~c~~", r"<strong>\(a\)</strong> <mark>\(b\)</mark> <s>c</s>"),
        ("one\ntwo", "one<br>two"),
        ("H<sub>2</sub>O<br><u>wet</u>", "H<sub>2</sub>O<br><u>wet</u>"),
        ("List<T>", "List&lt;T&gt;"),
        ("[sound:x] [latex] [[type:Front]", "&#91;sound:x] &#91;latex] &#91;[type:Front]"),
        ("![](https://example.org/a.png)", '<img src="https://example.org/a.png">'),
        ("see https://example.org/a_b_c.", 'see <a href="https://example.org/a_b_c">https://example.org/a_b_c</a>.'),
    ],
)
def test_markdown(vault, markdown, html):
    assert back(vault, markdown) == html


@pytest.mark.parametrize(
    ("markdown", "parts"),
    [
        ("| a | b |\n|---|---|\n| $|x|$ | [[N\\|y]] |", [r"<td>\(|x|\)</td>", ">y</a></td>"]),
        ("- [x] done\n- [ ] open", ["☑ done", "☐ open"]),
        ("> [!tip] Out\n> > [!thm]\n> > In", ['data-callout="tip"', 'data-callout="theorem"', ">Theorem<"]),
        ("```python\nreturn 1\n```", ['<span class="k">return</span>']),
        ("[[P|x]] and [[R#h]]", ['file=P">x</a> and <a', 'file=R%23h">R › h</a>']),
        ("So[^a] and^[inline]\n\n[^a]: because $x$", ["So<sup>[1]</sup>", r"<li>because \(x\)</li><li>inline</li>"]),
    ],
)
def test_blocks(vault, markdown, parts):
    html = back(vault, markdown)
    assert [part for part in parts if part not in html] == []


def test_an_unclosed_formula_harms_nothing_after_it(vault):
    plan = vault.plan("> $$p+q\n\n## Speed\n$$v = a t$$")
    assert [(problem.code, problem.line) for problem in plan.problems] == [("delimiter", 1)]
    assert [note.card.back for note in plan.outcome.issued] == ["$$v = a t$$"]


def test_media_reaches_anki(vault, anki):
    for name in ("x/graph.png", "my graph.png", "sound/a.mp3", "a/fig.png", "b/fig.png", "raw.gif"):
        vault.write(name, name)
    vault.write("a/A.md", "a :: ![[FIG.png]]")
    vault.write("b/B.md", "b :: ![[fig.png]]")
    html = back_of_last(
        vault, '![[graph.png#invert | center | 240 ]] ![](my%20graph.png) ![[sound/a.mp3]] <img src="raw.gif">'
    )
    assert 'width="240"' in html
    vault.build()
    anki.load(vault.package)
    files = [anki.col.media.files_in_str(card.note().mid, card.note()["Back"]) for card in anki.cards()]
    contents = [
        [(vault.root.parent / anki.col.media.dir() / name).read_text("utf-8") for name in names] for names in files
    ]
    assert list(map(sorted, contents)) == [
        ["a/fig.png"],
        ["b/fig.png"],
        ["my graph.png", "raw.gif", "sound/a.mp3", "x/graph.png"],
    ]
    assert len(anki.cards()[2].answer_av_tags()) == 1


def back_of_last(vault, markdown):
    return vault.html(f"Q :: {markdown}")[-1][1]


def test_notes_headings_and_blocks_are_inlined(vault):
    vault.write("Belts.md", "---\na: b\n---\nTop\n# Slip\nIt slips.\n## More\nDeep.\n# Wear\n- one\n- two ^second")
    assert back(vault, "![[Belts#Slip]]").count("<p>") == 2 and "Wear" not in back(vault, "![[Belts#Slip]]")
    assert "two" in back(vault, "![[belts#^second]]") and "one" not in back(vault, "![[Belts#^second]]")
    assert "Top" in back(vault, "![[Belts]]") and "a: b" not in back(vault, "![[Belts]]")
    assert r"\[k\]" in back(vault, "![[#^law]]\n\n$$k$$\n^law")


@pytest.mark.parametrize(
    "embed", ["![[gone.png]]", "![[talk.pdf#page=2]]", "![[../secret.md]]", "![[leak]]", "![[Note]]", "![[Note#None]]"]
)
def test_what_cannot_be_shown_gets_a_placeholder_and_a_warning(vault, embed):
    (vault.root.parent / "secret.md").write_text("classified", encoding="utf-8")
    (vault.root / "leak.md").symlink_to(vault.root.parent / "secret.md")
    vault.write("talk.pdf", "%PDF")
    html = back(vault, embed)
    assert 'class="missing"' in html and "classified" not in html
    assert [problem.line for problem in vault.plan().problems if problem.source == "Note.md"] == [3]


def test_a_diagram_is_drawn_or_shown_as_source(vault, monkeypatch):
    fence = "```mermaid\nflowchart LR\nA --> B\n```"
    [note] = vault.plan(f"Q\n?\n{fence}").outcome.issued
    assert note.rendered.media[0].text.startswith("<svg")
    monkeypatch.setitem(sys.modules, "mmdr", None)
    assert "A --&gt; C" in back(vault, fence.replace("B", "C")) and vault.codes() == ["diagram"]


def test_nothing_in_a_note_runs_on_a_card(vault, anki, reviewer):
    attacks = [
        "<script>window.ran = 1</script>",
        '<img src="x" onerror="window.ran = 1">',
        '<a href="javascript:window.ran = 1">a</a> [b](javascript:window.ran=1) <javascript:window.ran=1>',
        '<svg onload="window.ran = 1"></svg><iframe srcdoc="<script>parent.ran = 1</script>"></iframe>',
        r'$\href{javascript:window.ran=1}{c}$ $\mmlToken{mi}[href="javascript:window.ran=1"]{d}$',
        r"$\def\h{\href}\h{javascript:window.ran=1}{e}$",
        '![" onerror="window.ran=1](x" onerror="window.ran=1) [[a" onclick="window.ran=1]]',
        '> [!x" onmouseover="window.ran=1] t',
        "{{Front}} {{c1::x}} `{{Back}}`",
    ]
    vault.write("<img src=x onerror=ran=1>.md", "\n\n".join(f"Q{n}\n?\n{attack}" for n, attack in enumerate(attacks)))
    vault.build()
    anki.load(vault.package)
    assert len(anki.cards()) == len(attacks)
    for card in anki.cards():
        reviewer.show(card, back=True)
        attributes = reviewer.page.evaluate(
            "[...qa.querySelectorAll('*')].flatMap((e) => [...e.attributes].map((a) => [a.name, a.value]))"
        )
        assert not [pair for pair in attributes if pair[0].startswith("on") or pair[1].startswith("javascript:")]
        assert reviewer.page.evaluate("window.ran") is None
    assert "{{Front}} {{c1::x}}" in reviewer.text()
