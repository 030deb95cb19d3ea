"""What a student may write in a block. Lines are parted by " ; ", and each pick has one value."""

import pytest

from drillbook.drills.blocks.kind import block_variants
from drillbook.drills.blocks.reading import read_block
from drillbook.drills.marking.marker import mark, overall
from drillbook.maths.syntax.macros import Macros
from drillbook.model.problems import Refused


def variants(lines, count=1):
    text = lines.replace(" ; ", "\n") + ("" if "Q:" in lines else "\nQ: Well?")
    return block_variants(read_block(text, 1, Macros()), 0, count).variants


def marked(lines, typed):
    key = variants(lines)[0].key
    return overall(key, mark(key, {key["parts"][0]["name"]: [typed]}))


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        ("pick TP = 6 ; pick FP = 2 ; answer prec = TP/(TP + FP)", r"\mathit{prec} = \frac{3}{4}"),
        ("pick lr = 1e-3 ; pick w0, g = 2 ; answer w_new = w_0 - lr * g", "w_{new} = 1.998"),
        (r"pick mu = 5 ; pick learning_rate = 2 ; answer y = \mu^learning_rate", "y = 25"),
        ("pick m = 5 ; pick u = 2 ; answer p = mu", "p = 10"),
        (r"pick n = 5 ; pick nn = 2 ; answer y = n nn + \text{nn}", "y = 12"),
        ("pick x = 2x1 of 3 ; let mean = mean(x) ; answer var = mean mean(2x)", r"\mathit{var} = 18"),
        ("pick P(A), P(B|A) = 1/2 ; answer P(A, B) = P(B | A) P(A)", r"P(A, B) = \frac{1}{4}"),
        ("pick P(x|spam) = 1 ; answer P(spam) = P(x|spam) / 2", r"P(\mathit{spam}) = \frac{1}{2}"),
        ("pick n = 3 ; answer P(X = 2) = n ; trap P(X = 2) = 0", "P(X = 2) = 3"),
        ("pick n = 3 ; answer p = 2^-n ; check p 2^n = 1 and p < 1", r"p = \frac{1}{8}"),
        ("pick a = -2 # negative ; answer y = abs(a)^(1 + 2) + max(a, 0) + a**2 + a^10 + log2(8)", "y = 1039"),
        ("pick a = 2 ; let f(x) = a x^2 ; answer y = 36 / f(3) + f(f(1))", "y = 10"),
        ("pick a = 2 ; let f(x, y) = x - y ; answer g(x, y) = a f(y, x)", "g(x, y) = 2 (y - x)"),
        ("pick a = 2 ; let twice(rate) = 2 rate ; answer y = twice(a + 1)", "y = 6"),
        ("pick x = 3 ; let f(x) = x^2 ; answer f(x + 1) = f(x + 1) ; check f'(x) = 6", "f(x + 1) = 16"),
        (r"pick a = 3 ; let f(n) = \sum_{i=1}^n i ; answer y = f(a + 1)", "y = 10"),
        (r"pick a = 3 ; answer f(\theta) = a \theta", r"f(\theta) = 3 \theta"),
        ("pick T = 300 ; answer E = 8.314 T in J/mol", r"E = 2494.2\text{ J/mol}"),
        ("pick m = 5 ; answer E = m / 2 in J", r"E = 2.5\text{ J}"),
        ("pick n = 7 ; answer E = 2494.2 / n", r"E \approx 356.3"),
        ("pick a = 50 ; answer y = 20% a in %", r"y = 10\text{ }\%"),
        ("pick f = 5e14 ; answer E = 6.6e-34 f", r"E = 3.3 \times 10^{-19}"),
        ("pick a = 3 ; answer f(x) = 0.5 a x", "f(x) = 1.5 x"),
        ("pick n = 10 ; answer p = 0.5^n ; precision 2", r"p \approx 0.0009766"),
        ("pick n = 7 ; answer p = 0.5^n ; precision 2", r"p = \frac{1}{128} \approx 0.01"),
        ("pick dist, time = 2 ; Q: Well? ; answer speed = dist / time in m/s^2", r"\mathit{speed} = 1\text{ m/s²}"),
    ],
)
def test_the_result(lines, result):
    assert variants(lines)[0].result == f"${result}$"


@pytest.mark.parametrize(
    ("values", "drawn"),
    [("0.1..0.3", "1/10 1/5 3/10"), ("-1..0 step 0.5", "-1 -1/2 0"), ("10 to 35 step 10", "10 20 30"), ("5%", "1/20")],
)
def test_what_a_pick_draws(values, drawn):
    assert {each.given["a"] for each in variants(f"pick a = {values} ; answer y = a", 6)} == set(drawn.split())


@pytest.mark.parametrize(
    ("lines", "statuses"),
    [
        ("pick m = 53 ; answer E = 50 m in J", {"2.65 kJ": "right", "2650 kJ": "wrong", "2650 N": "unreadable"}),
        ("pick n = 10 ; answer p = 0.5^n ; precision 2", {"0.000977": "right", "0.00": "wrong"}),
        ("pick T = 300.5 ; answer E = 8.314 T", {"2498": "right"}),
        (r"pick a = 3 ; answer f(\varphi, rate) = a \varphi rate", {"3φ rate": "right", "3 rate": "wrong"}),
    ],
)
def test_how_it_is_marked(lines, statuses):
    assert {typed: marked(lines, typed) for typed in statuses} == statuses


def test_a_value_shows_its_unit_only_where_it_stands_alone():
    [variant] = variants("pick m = 5 in kg ; answer y = m ; Q: <<m>>, $m = <<m>>$, $<<m>>^2$")
    assert variant.question == r"$5\text{ kg}$, $m = 5\text{ kg}$, $5^2$"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("Q: Well? ; chek y = 3a", 'Did you mean "check"'),
        ("Q: Well? ; Check y = 3a", 'Did you mean "check"'),
        ("Q: Well? ; A: So. ; trpa 2a -- You left out one.", 'Did you mean "trap"'),
        ("Q: Well? ; anwser speed = a", 'Did you mean "answer"'),
        ("Q: Well? ; precison 2", 'Did you mean "precision"'),
        ("Q: Well? ; titel Thrice", 'Did you mean "title"'),
        ("let b = 5e-3", "may be"),
        ("let b = 1/2 a", "needs"),
        ("let b = a2", "needs"),
        ("let a + 1 = 2", "one name"),
        (r"let b = a in \Omega", "plain text"),
        ("pick b = 1..5 step 0", "upwards"),
        ("let f(x) = x ; let b = f(1, 2)", "2 arguments"),
        # Each of these would change what a letter in the function means.
        (r"let f(n) = \sum_{i=1}^n i ; let b = \sum_{i=1}^3 f(i)", "another name"),
        ("let f(x) = a x ; let b = f'(a)", "another name"),
        ("let f(x) = a x ; let g(a) = f(a)", "has a value already"),
        ("let f(x) = x x ; let g(x) = f(f(f(f(x)))) ; let b = g(g(g(a)))", "too long"),
    ],
)
def test_a_fault_is_an_error_at_its_line(lines, message):
    with pytest.raises(Refused) as refused:
        variants(f"pick a = 2 ; answer y = 3a ; {lines}")
    problem = refused.value.problem("Note.md", 0)
    assert problem.line == 3 + lines.count(" ; ") and message in problem.message + problem.fix


@pytest.mark.parametrize(
    "line", ["Let x = 3", "set x = 3", "Check $x = 3$", "checks = 3", "needs no table", "left x = 3"]
)
def test_a_question_may_wrap_at_a_word_like_a_keyword(line):
    assert variants(f"pick a = 2 ; answer y = 3a ; Q: Well, ; {line}")[0].question == f"Well,\n{line}"
