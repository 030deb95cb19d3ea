import pytest

from drillbook.maths.syntax.macros import Macros
from drillbook.model.problems import Refused

PREAMBLE = r"""
\usepackage[x]{y} % \newcommand{\hidden}{no}
\newcommand{\F}{\mathbb{F}}
\renewcommand\pair[2][0]{(#1, #2)}
\DeclareMathOperator*{\best}{best}
\DeclarePairedDelimiter{\size}{\lvert}{\rvert}
\newenvironment{stack}[1]{\begin{array}{#1}}{\end{array}}
\def\twice#1{#1#1}
\let\plain\vec
\renewcommand{\vec}[1]{\plain{\mathbf{#1}}}
\newcommand{\loop}{\loop\loop}
"""


@pytest.mark.parametrize(
    ("tex", "expanded"),
    [
        (r"\F^n \Foo \hidden", r"\mathbb{F}^n \Foo \hidden"),
        (r"\pair{a} \pair[\F]b", r"(0, a) (\mathbb{F}, b)"),
        (r"\best_x", r"\operatorname*{best}_x"),
        (r"\size*{x}", r"\left\lvert x\right\rvert"),
        (r"\begin{stack}{c}a\end{stack}", r"\begin{array}{c}a\end{array}"),
        (r"\twice\alpha x", r"\alpha\alpha x"),
        (r"\vec v", r"\vec{\mathbf{v}}"),
        (r"\newcommand{\own}{1} a", " a"),
    ],
)
def test_expansion(tex, expanded):
    assert Macros(PREAMBLE).expand(tex) == expanded


def test_a_runaway_macro_is_refused_by_name():
    with pytest.raises(Refused, match=r"\\loop"):
        Macros(PREAMBLE).expand(r"\loop")


def test_cards_typeset_with_the_vaults_macros_and_leak_none(vault, anki, reviewer):
    vault.write(".obsidian/plugins/obsidian-latex/data.json", '{"preamblePath": "tex/own.sty"}')
    vault.write("tex/own.sty", PREAMBLE + r"\require{physics}")
    vault.write("Note.md", "$\\newcommand{\\own}{7}$\n\nA :: $\\F \\own$\nB :: $\\dv{f}{x}$")
    vault.build()
    anki.load(vault.package)
    assert reviewer.failures_of(anki.cards()) == []
    assert "require" not in anki.cards()[0].answer()
    reviewer.show_html(r"\(\F\)")
    assert reviewer.failures() == ["unknown \\F"]


def test_paired_delimiters_with_a_body_are_expanded_and_typeset(vault, anki, reviewer):
    preamble = r"""\providecommand\where{}
\DeclarePairedDelimiterX\range[2]{[}{)}{#1,#2}
\DeclarePairedDelimiterXPP\length[1]{}\lVert\rVert{_2}{#1}
\DeclarePairedDelimiterX\such[1]\{\}{\renewcommand\where{\;\delimsize\vert\;}#1}"""
    vault.write("preamble.sty", preamble)
    formula = r"\range*{0}{1}, \length{x}, \such{a \where a > 0}"
    expanded = r"\left[0,1\right), \left\lVert x\right\rVert_2, \left\{a \;\vert\; a > 0\right\}"
    assert Macros(preamble).expand(formula) == expanded
    assert vault.codes(f"Three signs :: ${formula}$") == []
    anki.load(vault.build().written)
    assert reviewer.failures_of(anki.cards()) == []
