"""Notes of true derivations, with other numbers in each. The checker must evaluate every equation to confirm it."""

import random
from pathlib import Path

EQUATIONS_A_NOTE = 14


def _note(dice: random.Random) -> list[tuple[str, str]]:
    """Headings, each with its formula."""
    a, b, c = (dice.randint(2, 99) for _ in range(3))
    p, q, r, s = dice.sample(range(2, 60), 4)
    k, n = dice.randint(3, 6), dice.randint(2, 9)
    return [
        (
            "Expanding a product",
            rf"\begin{{aligned}} ({a}x + {b})(x + {c}) &= {a}x(x + {c}) + {b}(x + {c}) \\"
            rf" &= {a}x^2 + {a * c}x + {b}x + {b * c} \\ &= {a}x^2 + {a * c + b}x + {b * c} \end{{aligned}}",
        ),
        (
            "Adding fractions",
            rf"\frac{{{a}}}{{x + {p}}} + \frac{{{b}}}{{x + {q}}}"
            rf" = \frac{{{a}(x + {q}) + {b}(x + {p})}}{{(x + {p})(x + {q})}}"
            rf" = \frac{{{a + b}x + {a * q + b * p}}}{{x^2 + {p + q}x + {p * q}}}",
        ),
        (
            "The product rule",
            rf"\frac{{d}}{{dx}}\left(x^{k} \sin({n}x)\right) = {k}x^{k - 1} \sin({n}x) + {n}x^{k} \cos({n}x)"
            rf" = x^{k - 1}\left({k} \sin({n}x) + {n}x \cos({n}x)\right)",
        ),
        (
            "An integral",
            rf"\int_0^{k} \left({3 * a}t^2 + {2 * b}t\right) dt = \left[{a}t^3 + {b}t^2\right]_0^{k}"
            rf" = {a * k**3 + b * k**2}",
        ),
        (
            "A determinant",
            rf"\det \begin{{bmatrix}} {p} & {q} \\ {r} & {s} \end{{bmatrix}}"
            rf" = {p} \cdot {s} - {q} \cdot {r} = {p * s - q * r}",
        ),
        (
            "A squared length",
            rf"\|Xw - {c}y\|^2 = (Xw - {c}y)^T (Xw - {c}y) = w^T X^T X w - {2 * c} y^T X w + {c * c} y^T y",
        ),
        ("A sum", rf"\sum_{{i=1}}^{{n}} ({2 * r}i + {s}) = {r}n^2 + {r + s}n"),
    ]


def write_derivations(vault: Path, notes: int) -> None:
    dice = random.Random(0)
    vault.mkdir(parents=True, exist_ok=True)
    for number in range(notes):
        sections = (f"## {heading}\n\n$${formula}$$\n" for heading, formula in _note(dice))
        (vault / f"Sheet {number}.md").write_text("\n".join(sections), encoding="utf-8")
