from collections.abc import Iterable
from typing import Any

from drillbook.drills import proofs
from drillbook.drills.dice import Dice, gram, kept, largest, positive_definite
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.exact import array, eigenvalues, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 1:
        values = dice.distinct(2, 24, 3)
        return kept(values.max(axis=1) * 2 % values.min(axis=1) == 0, singular_values=values)
    if level == 2:
        G = positive_definite(dice)
        return kept(largest(G) <= 11, G=G)
    X = dice.whole(-3, 3, 3, 2)
    orthogonal = (gram(X)[:, 0, 1] == 0) & ((X == 0).sum(axis=(1, 2)) < 2)
    return kept(orthogonal, X=X, factor=dice.whole(2, 4))


def solve(c: Case) -> Values:
    if c.level == 1:
        ratio = over(max(c.singular_values), min(c.singular_values))
        return {"of_X": ratio, "of_gram": ratio**2}
    if c.level == 2:
        top, lower = eigenvalues(c.G)
        return {"of_gram": over(top, lower), "top": top, "lower": lower}
    first, second = (c.X.T @ c.X).diagonal()
    return {"before": _ratio(first, second), "after": _ratio(first, second * c.factor**2), "sizes": (first, second)}


def _ratio(*sizes: Any) -> Any:
    return over(max(sizes), min(sizes))


def _conditions(G: Any, ratio: Any) -> bool:
    """For eigenvalues a ≥ b, (a + b)²/ab depends only on a/b."""
    return bool(ratio >= 1 and G.trace() ** 2 * ratio == (ratio + 1) ** 2 * proofs.determinant(G))


def prove(c: Case) -> bool:
    if c.level == 1:
        gaps = [c.of_X * b - a for a in c.singular_values for b in c.singular_values]
        squared_gaps = [c.of_gram * b * b - a * a for a in c.singular_values for b in c.singular_values]
        return bool(min(gaps) == 0 == min(squared_gaps))
    if c.level == 2:
        return _conditions(c.G, c.of_gram)
    rescaled = c.X * array([1, c.factor])
    return _conditions(c.X.T @ c.X, c.before) and _conditions(rescaled.T @ rescaled, c.after)


KIND = Kind(
    "condition-number",
    draw,
    solve,
    prove,
    asks=(
        Ask("of_X", r"$\kappa(X)$", levels=(1,)),
        Ask("of_gram", r"$\kappa(X^TX)$", levels=(1, 2)),
        Ask("before", "before", levels=(3,)),
        Ask("after", "after", levels=(3,)),
    ),
    mistakes=(
        Mistake(r"That is $\kappa(X)$. Forming $X^TX$ squares it.", lambda c: {"of_gram": c.of_X}, (1,)),
        Mistake("You doubled it; it is squared.", lambda c: {"of_gram": 2 * c.of_X}, (1,)),
        Mistake("The larger one goes on top.", lambda c: {"of_gram": over(1, c.of_gram)}, (1, 2)),
        Mistake("You used the diagonal, not the eigenvalues.", lambda c: {"of_gram": _ratio(*c.G.diagonal())}, (2,)),
        Mistake(
            "Scaling a column scales its entry of $X^TX$ by the square.",
            lambda c: {"after": _ratio(c.sizes[0], c.sizes[1] * c.factor)},
            (3,),
        ),
        Mistake("Scaling one column does change the condition number.", lambda c: {"after": c.before}, (3,)),
    ),
    largest=150,
)
