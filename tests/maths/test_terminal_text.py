import pytest

from drillbook.maths.printing.terminal import terminal_text


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\frac{a + b}{2} \le \sqrt{x^{2}}", "(a + b)/2 ≤ √(x²)"),
        (r"\displaystyle\forall \alpha \in A", "∀ α ∈ A"),
        (r"\vec{v_0} = \overline{AB}", "v\u20d7₀ = A\u0304B\u0304"),
        (r"\begin{aligned}y &= 2x \\ &= 4\end{aligned}", "y = 2x ; = 4"),
        (r"\begin{bmatrix} 1 & -20 \\ 3 & 4 \end{bmatrix}", "⎡ 1  -20 ⎤\n⎣ 3    4 ⎦"),
    ],
)
def test_a_formula_is_written_out(tex, shown):
    assert terminal_text(f"${tex}$") == shown
