"""The condition number: from singular values; of a Gram matrix; rescaled, then penalised."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, gram, kept, largest, positive_definite
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import array, eigenvalues, identity, over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 1:
        values = dice.distinct(2, 24, 3)
        return kept(values.max(axis=1) * 2 % values.min(axis=1) == 0, singular_values=values)
    if level == 2:
        G = positive_definite(dice)
        return kept(largest(G) <= 11, G=G)
    X = dice.whole(-3, 3, 3, 2)
    orthogonal = (gram(X)[:, 0, 1] == 0) & ((X == 0).sum(axis=(1, 2)) < 2)
    factor = dice.whole(2, 4)
    sizes = np.sort(np.stack([gram(X)[:, 0, 0], gram(X)[:, 1, 1] * factor**2], axis=1))
    return kept(orthogonal & (sizes[:, 1] > 2 * sizes[:, 0]), X=X, factor=factor)


def solve(c: Case) -> Values:
    if c.level == 1:
        ratio = over(max(c.singular_values), min(c.singular_values))
        return {"of_X": ratio, "of_gram": ratio**2}
    if c.level == 2:
        top, lower = eigenvalues(c.G)
        return {"of_gram": over(top, lower), "top": top, "lower": lower}
    first, second = (c.X.T @ c.X).diagonal()
    lower, top = sorted((first, second * c.factor**2))
    working = {"sizes": (first, second), "top": top, "lower": lower}
    return {"before": _ratio(first, second), "after": over(top, lower), "penalty": top - 2 * lower, **working}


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
    G = rescaled.T @ rescaled
    return (
        _conditions(c.X.T @ c.X, c.before) and _conditions(G, c.after) and _conditions(G + c.penalty * identity(2), 2)
    )


WORDING = r"""
[question]
%% if level == 1
A matrix $X$ has the singular values <<listed(singular_values)>>.
Find the condition numbers $\kappa(X)$ and $\kappa(X^TX)$, in the 2-norm.
%% elif level == 2
Find the condition number $\kappa(X^TX)$, in the 2-norm.
$$G = X^TX = <<G>>$$
%% else
A change of units multiplies the second column of $X$ by $<<factor>>$.
$$X = <<X>>$$
Find the condition number $\kappa(X^TX)$, in the 2-norm, before and after. For the new $X$, which ridge penalty $\lambda$ brings $\kappa(X^TX + \lambda I)$ down to $2$?
%% endif
[result]
%% if level == 3
$<<before>>$ before, $<<after>>$ after, and $\lambda = <<penalty>>$
%% else
<% if level == 1 %>$\kappa(X) = <<of_X>>$ and <% endif %>$\kappa(X^TX) = <<of_gram>>$
%% endif
[working]
%% if level == 1
Divide the largest singular value by the smallest: $<<quotient(singular_values.max(), singular_values.min())>>$.
The singular values of $X^TX$ are the squares of these, so its condition number is $<<squared(of_X)>> = <<of_gram>>$.
%% elif level == 2
The eigenvalues add up to $\operatorname{tr} G = <<top + lower>>$ and multiply to $\det G = <<cross(G)>> = <<top * lower>>$, so they are $<<top>>$ and $<<lower>>$.
For a positive definite matrix they are also the singular values. Their ratio is $<<quotient(top, lower)>>$.
%% else
%% set scaled = [sizes[0], sizes[1] * factor * factor]
The columns are orthogonal, so the eigenvalues stand on the diagonal: $$X^TX = <<X.T.dot(X)>>$$
Before, the larger over the smaller is $<<quotient(sizes|max, sizes|min)>>$.
The second becomes $<<factor>>^2 \cdot <<sizes[1]>> = <<scaled[1]>>$, so the ratio is then $<<quotient(scaled|max, scaled|min)>>$.
The penalty is added to both eigenvalues, so $<<top>> + \lambda$ must be twice $<<lower>> + \lambda$. That makes $\lambda = <<top>> - 2 \cdot <<lower>> = <<penalty>>$.
%% endif
[check]
%% if level == 2
$\frac{(\operatorname{tr} G)^2}{\det G}$ must equal $\kappa + 2 + \frac{1}{\kappa}$, and a condition number is never below $1$.
%% elif level == 3
$\frac{<<top>> + <<penalty>>}{<<lower>> + <<penalty>>} = 2$
%% else
A condition number is never below $1$, and scaling the whole matrix leaves it as it is.
%% endif
[mistake]
<<["Giving $\\kappa(X)$ for both. The squaring is why solvers avoid forming $X^TX$.", "Dividing the diagonal entries.", "Scaling the entry of $X^TX$ by the factor and not by its square."][level - 1]>>
"""

KIND = Kind(
    "condition-number",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("of_X", r"$\kappa(X)$", levels=(1,)),
        Ask("of_gram", r"$\kappa(X^TX)$", levels=(1, 2)),
        Ask("before", "before", levels=(3,)),
        Ask("after", "after", levels=(3,)),
        Ask("penalty", r"$\lambda$", levels=(3,)),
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
        Mistake(
            "The penalty raises the largest eigenvalue too.", lambda c: {"penalty": over(c.top, 2) - c.lower}, (3,)
        ),
    ),
    largest=150,
)
