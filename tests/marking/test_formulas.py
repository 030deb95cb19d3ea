"""Which cards get a box for their formula, and how the card's own script marks what is typed into it."""

import json
import random

import pytest

from benchmarks import typed_formulas
from drillbook.drills.marking import matrices
from drillbook.drills.marking.conventions import Unclear, under_each_convention
from drillbook.drills.marking.formula import TypedTerm, number
from drillbook.drills.marking.formula_parser import parse_formula
from drillbook.drills.marking.points import Setting
from drillbook.drills.marking.symbols import Vocabulary, in_formula_spelling
from drillbook.drills.typed_formulas import box
from drillbook.drills.typed_formulas.conventional_ties import CONVENTIONAL_TIES
from drillbook.drills.typed_formulas.names import known_symbol
from drillbook.drills.typed_formulas.reading import value_at
from drillbook.drills.typed_formulas.refusals import REFUSALS
from drillbook.maths.syntax.parser import parse_text
from tests.marking.formula_notes import RIDGE, key_of, note_with
from tests.support.rules import assert_is_needed, name_of

STEPS = r"""# Expanding

## Derivation

### Step 1: Write the Loss

$$L = (a - b)^2 + c$$

### Step 2: Multiply Out

$$L = a^2 - 2ab + b^2 + c$$
"""
# For each note: what is typed, under the mark that it must get. After "→" stands a part of the message.
CASES = {
    RIDGE: {
        "right": [
            "(A^T A + lambda I)^-1 A^T b",
            "inv(A'A + λI)A'b",
            "w = np.linalg.inv(A.T @ A + lambda * I) @ A.T @ b",
            r"\boxed{\hat{\mathbf{w}} = \left(A^\top A + \lambda I\right)^{-1} A^{\top} b}",
            "w* = (AᵀA + λI)⁻¹Aᵀb",
            "A'(AA' + λI)^-1 b",
            "(A'A + λI) w* = A'b",
        ],
        "wrong": [
            "(A'A + λI)^-1 A b → A transpose is missing on A.",
            "(A'A + λI) A'b → An inverse is missing",
            "(A'A - λI)^-1 A'b → A sign is wrong.",
            "(A'A + I)^-1 A'b → λ is missing.",
            "2(A'A + λI)^-1 A'b → It is 2 times the answer.",
            "A'b (A'A + λI)^-1 → wrong order",
            "A'A + b → The shapes do not fit.",
        ],
        "unsure": [
            "b'A(A'A + λI)^-1 → transpose of the answer",
            "(A'A + λ)^-1 A'b → loosely",
            "b = (A'A + λI)^-1 A'b → left side",
        ],
        "unreadable": ["(a'a + λI)^-1 a'b → “a”", "pinv(A) b → “pinv”", "(A'A + λI", "A_1 b → “A_1”", "A^-1' b"],
        "retyped": ["w*"],
        "blank": [" "],
    },
    note_with("M = B C B^T + G"): {
        "right": ["G + B(CB')"],
        "wrong": ["B C B + G → transpose is missing on B"],
        "unsure": ["B C' B' + G → symmetric"],
    },
    note_with("M = (BC)^{-1}"): {"unsure": ["C^-1 B^-1 → square"]},
    note_with("s = x^T w + b"): {"right": ["b + w·x", "<x, w> + b", "dot(w, x) + b"], "unsure": ["x*w + b"]},
    note_with("r = x - (u^Tx) u", "Here $u^Tu = 1$."): {"unsure": ["x - (u'x)u/(u'u)"], "wrong": ["(u'x)u - x"]},
    note_with("E = mc^2"): {
        "right": ["c²m", "E/m = c^2"],
        "wrong": ["mc → A square is missing on c.", "cc^2 → c stands where m should."],
        "unsure": ["c^T c m → numbers", "m*9e16 → rounded"],
    },
    note_with(r"q = \frac{s(z)}{2m}", r"Let $s(z) = \frac{1}{1 + e^{-z}}$."): {
        "right": ["s(z)/2m", "1/(2m(1 + exp(-z)))", "(1 - s(-z))/(2m)"],
        "wrong": ["s(-z)/(2m)"],
    },
    note_with("y = f(x)(1 - f(x))"): {"right": ["f(x) - f(x)^2"], "unsure": ["f(x)f(-x) → law"]},
    note_with("y = a b + c", "So $c = a^2$. Elsewhere $c = a - b$."): {"unsure": ["ab + a^2 → meaning"]},
    note_with(r"H = -a \log b"): {"right": ["a log(1/b)"], "unsure": ["-a ln b → natural", "-a log2(b) → base 2"]},
    note_with(r"y = a \sin x"): {"right": ["asin(x)", "sin(x) a"], "wrong": ["a cos x"]},
    note_with(r"y = a \ln |x|"): {"right": ["a ln(x^2)/2"], "unsure": ["a ln x → positive"]},
    note_with(r"y = \sqrt{2 \pi \sigma^2}"): {"right": ["sigma sqrt(2pi)"]},
    note_with(r"J = \frac{1}{n} \sum_{i=1}^n (\hat{y}_i - y_i)^2"): {
        "right": ["sum (yhat_i - y_i)^2 / n", "1/n Σ_{i=1}^n (y_i - ŷ_i)²", "sum(i=1..n) (y_hat_i - yi)^2/n"],
        "unsure": ["1/n sum_(i=0)^(n-1) (yhat_i - y_i)^2 → limits", "1/n sum y_i^2 - 2 y_i ŷ_i + ŷ_i^2 → brackets"],
        "wrong": ["sum (yhat_i + y_i)^2 / n", "sum (yhat_i - y_i)^2"],
    },
    note_with(r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}"): {
        "right": ["p(A) * p(B|A) / p(B)"],
        "wrong": ["P(B|A) P(B) / P(A)"],
    },
    note_with(r"V = E[X^2] - E[X]^2"): {"right": ["E(X^2) - (E(X))^2"], "wrong": ["E[X]^2 - E[X^2]"]},
    note_with(r"w \leftarrow w - \eta \frac{\partial L}{\partial w}"): {"right": ["w := w - eta dL/dw", "w - η∇L"]},
    note_with(r"a^2 + b^2 = 2ab + c"): {"right": ["2ab + c = b^2 + a^2", "(a-b)^2 = c"], "unreadable": ["2ab + c"]},
    "#flashcards\n\nWhat is the area of a washer? ::: $A = \\pi (R^2 - r^2)$, the large disc less the small.": {
        "right": ["pi (R - r)(R + r)"],
        "wrong": ["pi (R - r)^2"],
    },
    note_with(r"y = \frac{a}{4 \pi r^2} + b e^{-kt}"): {
        "right": ["a/4πr^2 + be^-kt"],
        "unsure": ["a/4 pi r^2 + b e^(-kt) → brackets", "a/(4 pi r^2) + b e^-k t → brackets"],
    },
    note_with(r"y = \binom{n}{k} \cdot \text{Rate}"): {"right": ["rate C(n, k)", "Rate n!/(k!(n-k)!)"]},
    note_with(r"r = \frac{q(z \mid x)}{2 q(x, z)}"): {"right": ["0.5 q(z|x)/q(x, z)"]},
    note_with(r"S = \sum_{i=1}^n a x_i"): {
        "unsure": ["sum_(i=1)^99 " * 9 + "a x_i", "sum_(i=1)^99 x_i" + " + a x_i" * 30]
    },
    STEPS: {"right": ["a^2 + b^2 + c - 2ab"], "retyped": ["(a - b)^2 + c", "L = c + (b-a)^2"]},
}


@pytest.fixture(scope="module")
def page(chromium):
    page = chromium.new_page()
    page.add_script_tag(content=typed_formulas.marking_script())
    yield page
    page.close()


@pytest.mark.parametrize("note", CASES, ids=range(len(CASES)))
def test_marks(vault, page, note):
    key = key_of(vault, note)
    cases = [(status, *each.partition(" → ")[::2]) for status, texts in CASES[note].items() for each in texts]
    marks = page.evaluate(typed_formulas.MARK, json.dumps([(key, typed) for _, typed, _ in cases]))
    for (status, typed, words), (marked, message) in zip(cases, marks, strict=True):
        assert marked == status and words in message, (typed, message)


REFUSED = {
    "particular_numbers": r"y = a + b \cdot 10^{-8}",
    "entry_of_a_sequence": "y = a + x[n - 1]",
    "function_or_factor": "y = a + g(x + 1)",
    "one_name_for_two_symbols": r"y = \mathcal{L} + L^2",
    "imaginary_unit": "y = a + i b",
    "letter_e": "y = X^T X e",
    "transposed_function": r"k = f(x)^T f(z)",
    "other_product": r"\vec{y} = \vec{a} \times b + \vec{c}",
    "operator_as_a_function": "T = n + O(n)",
    "angle_or_percentage": r"y = \sin(90^\circ - a)",
    "unit_or_differential": r"W = F \, dx",
}
TIED = {
    "mean_or_weights_in_a_sum": r"S = \sum_{i=1}^n (x_i - \bar{x})^2",
    "sum_with_no_limits": r"S = \frac{1}{n} \sum_i x_i^2",
    "laws_of_chance": r"y = P(A) P(A^c)",
    "conjugate": "y = z z^*",
    "arbitrary_constant": "y = c_1 e^{x} + c_2 e^{-x}",
    "dimension_as_a_power": r"y = c^n \det(A)",
    "familiar_letters": "V = npq",
}


@pytest.mark.parametrize("rule", REFUSALS, ids=name_of)
def test_each_refusal_is_needed(vault, rule):
    def has_a_box():
        return bool(key_of(vault, note_with(REFUSED[name_of(rule)])))

    assert_is_needed(REFUSALS, rule, has_a_box, False)


@pytest.mark.parametrize("rule", CONVENTIONAL_TIES, ids=name_of)
def test_each_tie_is_needed(vault, rule):
    def can_be_wrong():
        return "firm" in key_of(vault, note_with(TIED[name_of(rule)]))

    assert_is_needed(CONVENTIONAL_TIES, rule, can_be_wrong, False)


@pytest.mark.parametrize(
    "tex",
    [r"\int x \, dx = \frac{x^2}{2}", "I = 13 mA", r"p = \frac{TP}{TP + FP}", r"a = b + c, \quad d = b - c", "a = b"],
)
def test_no_box(vault, tex):
    assert vault.offers(note_with(tex)) and not key_of(vault, note_with(tex))


@pytest.mark.parametrize(
    "answer", ["Because $a = bc$.", "$a = bc$ and $d = b/c$", "$a = 12$", "$a = bc$ " + "so " * 99]
)
def test_no_box_on_a_flashcard_that_asks_for_more_or_less_than_a_formula(vault, answer):
    note = f"#flashcards\n\nWhy? :: {answer}"
    assert vault.cards(note) and not key_of(vault, note)


def test_sums_that_are_nested_deep_are_not_worked_out(vault):
    sums = "".join(rf"\sum_{{{index}=1}}^{{9}}" for index in "abcghklmn")
    assert not key_of(vault, note_with(f"S = {sums} x_a y"))


def test_a_card_that_shows_a_doubted_line_has_no_box(vault):
    assert key_of(vault, note_with("(a + b)^2 = a^2 + 2ab + b^2"))
    vault.write("Note.md", note_with("(a + b)^2 = a^2 + 3ab + b^2"))
    assert vault.codes() and not key_of(vault, None)


def test_no_box_where_the_two_routes_disagree(vault, monkeypatch):
    monkeypatch.setattr(matrices, "_plus", lambda left, right: left)
    assert not key_of(vault, RIDGE)


def test_a_failure_costs_the_box_and_not_the_card(vault, monkeypatch):
    monkeypatch.setattr(box, "asked_formula", None)
    vault.write("Note.md", RIDGE)
    plan = vault.build()
    assert len(plan.outcome.issued) == 1 and [problem.code for problem in plan.problems] == ["internal"]


def test_the_key_is_small_and_stays_when_other_text_changes(vault):
    key = key_of(vault, RIDGE)
    assert key == key_of(vault, "A line, with $z = 2u + v$.\n\n" + RIDGE) and len(json.dumps(key)) < 700


def test_symbols_are_listed_unless_they_are_the_answer(vault):
    assert "listed" in key_of(vault, RIDGE) and "listed" not in key_of(vault, note_with("F = ma"))


SPELT = (
    r"a \cdot b|a <- b|\|v\|_2^2|P(a \mid b)|\widehat{y}|\overline{x}|ŷ ỹ ẋ ẍ|\mathbf{x}|\vec x|\Big(a\Big)|X^\intercal"
    r"|X.T @ y|a^\star|f^\prime|\partial L|∇L|\frac12|x^2_i|<a, b>|∑ ∏|\sum^n_{i=1}|sum(i=1..n)|sum i=1 to n"
    r"|sum(i, 1, n, x_i)|sum(i=1)^n|a."
)
PIECES = (
    r"X X' X^T y θ theta \theta x_i xi ŷ yhat n i I σ( σ(y) sum sum_(i=1)^n inv( det( tr( log ln asin exp( e e^- ^ ^-1"
    r" ^2 ^T ^-T 2 0.5 ( ( ) ) + - * · / | || ‖ , _ = \frac{ }{ } max( dot( pi Σ q"
).split() + [" "] * 6
IN_JAVASCRIPT = """([texts, symbols, shapes]) => texts.map((typed) => {
  const text = inFormulaSpelling(typed), setting = { shapes: new Map(shapes), counts: ["n"], isEntrywise: true };
  const usualRange = [term("symbol", [], "i"), ONE, term("symbol", [], "n")];
  const vocabulary = { symbols, hasArrays: true, usualRange };
  const read = orUnclear(() => underEachConvention((each) => parseFormula(text, vocabulary, each)));
  const cells = (node) => cellsOf(valueAt(node, setting, 1)).filter(Number.isFinite);
  return [text, read instanceof Unclear ? read.message : read.map(cells)];
})"""


def test_the_build_and_the_card_read_and_work_out_alike(page):
    letters = [known_symbol(parse_text(tex)) for tex in r"X y \theta x_i \hat{y} n i I".split()]
    symbols = [*letters, known_symbol(parse_text(r"\sigma"), is_a_function=True)]
    usual_range = (TypedTerm("symbol", text="i"), number("1"), TypedTerm("symbol", text="n"))
    vocabulary = Vocabulary(symbols, True, usual_range)
    setting = Setting({"X": (3, 2), "y": (3, 1), "θ": (2, 1), "I": (1, 1)}, ["n"], True)
    dice = random.Random(1)
    texts = [*SPELT.replace(r"\|", "‖").split("|"), "inv(X'X + 2I)X'y", "det(X'X) tr(XX') |y|", "X θ'θ", "σ(Xθ)·y"]
    texts += ("".join(dice.choices(PIECES, k=dice.randint(1, 5))) for _ in range(4000))
    as_json = [{"name": name, "spellings": spelt, "isAFunction": is_one} for name, spelt, is_one in symbols]
    with_a_value = 0
    for typed, (spelt, on_card) in zip(
        texts, page.evaluate(IN_JAVASCRIPT, [texts, as_json, list(setting.shapes.items())]), strict=True
    ):
        assert in_formula_spelling(typed) == spelt
        try:
            terms = under_each_convention(lambda each, text=spelt: parse_formula(text, vocabulary, each))
        except Unclear as unclear:
            assert on_card == str(unclear), typed
            continue
        values = [[] if (value := value_at(t, setting, 1)) is None else matrices.cells_of(value) for t in terms]
        assert [pytest.approx(cells) for cells in values] == on_card, typed
        with_a_value += any(values)
    assert with_a_value > 300


def test_the_benchmark_counts_unfair_marks(vault, tmp_path, chromium, capsys):
    vault.write("Note.md", RIDGE)
    cards, answers = tmp_path / "cards.json", tmp_path / "answers.json"
    typed_formulas.write_sample([vault.root], cards, 5, 0, 1)
    assert [card["box_shows"] for card in json.loads(cards.read_text("utf-8"))] == ["Symbols: A, b, I, λ"]
    given = [{"id": 1, "typed": "inv(A'A + λI)A'b", "expected": expected} for expected in ("right", "wrong")]
    answers.write_text(json.dumps(given), encoding="utf-8")
    assert typed_formulas.mark(answers, cards, chromium) == 1
    assert "expected wrong, marked right" in capsys.readouterr().out
