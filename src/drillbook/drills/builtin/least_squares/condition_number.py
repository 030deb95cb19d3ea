"""The condition number: from singular values; of a Gram matrix; rescaled, then penalised."""

from fractions import Fraction

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, gram, kept, largest, positive_definite
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, eigenvalues, identity, over


class _Givens(Givens):
    singular_values: Array = ABSENT
    G: Array = ABSENT
    X: Array = ABSENT
    factor: int = ABSENT


class _Answer(Record):
    of_X: Number = ABSENT
    of_gram: Number = ABSENT
    before: Number = ABSENT
    after: Number = ABSENT
    penalty: Number = ABSENT


class _Solution(_Answer):
    top: Number = ABSENT
    lower: Number = ABSENT
    sizes: tuple[int, ...] = ABSENT


def draw(dice: Dice, level: int) -> Draws:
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


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        ratio = over(max(g.singular_values), min(g.singular_values))
        return _Solution(of_X=ratio, of_gram=ratio**2)
    if g.level == 2:
        top, lower = eigenvalues(g.G)
        return _Solution(of_gram=over(top, lower), top=top, lower=lower)
    first, second = (g.X.T @ g.X).diagonal()
    lower, top = sorted((first, second * g.factor**2))
    return _Solution(
        before=_ratio(first, second),
        after=over(top, lower),
        penalty=top - 2 * lower,
        sizes=(first, second),
        top=top,
        lower=lower,
    )


def _ratio(*sizes: int) -> Number:
    return Fraction(max(sizes), min(sizes))


def _conditions(G: Array, ratio: Number) -> bool:
    """For eigenvalues a ≥ b, (a + b)²/ab depends only on a/b."""
    return bool(ratio >= 1 and G.trace() ** 2 * ratio == (ratio + 1) ** 2 * proofs.determinant(G))


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:
        gaps = [answer.of_X * b - a for a in g.singular_values for b in g.singular_values]
        squared_gaps = [answer.of_gram * b * b - a * a for a in g.singular_values for b in g.singular_values]
        return bool(min(gaps) == 0 == min(squared_gaps))
    if g.level == 2:
        return _conditions(g.G, answer.of_gram)
    rescaled = g.X * array([1, g.factor])
    G = rescaled.T @ rescaled
    return (
        _conditions(g.X.T @ g.X, answer.before)
        and _conditions(G, answer.after)
        and _conditions(G + answer.penalty * identity(2), 2)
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
    _Givens,
    _Answer,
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
        Mistake(r"That is $\kappa(X)$. Forming $X^TX$ squares it.", lambda g, s: _Answer(of_gram=s.of_X), (1,)),
        Mistake("You doubled it; it is squared.", lambda g, s: _Answer(of_gram=2 * s.of_X), (1,)),
        Mistake("The larger one goes on top.", lambda g, s: _Answer(of_gram=over(1, s.of_gram)), (1, 2)),
        Mistake(
            "You used the diagonal, not the eigenvalues.", lambda g, s: _Answer(of_gram=_ratio(*g.G.diagonal())), (2,)
        ),
        Mistake(
            "Scaling a column scales its entry of $X^TX$ by the square.",
            lambda g, s: _Answer(after=_ratio(s.sizes[0], s.sizes[1] * g.factor)),
            (3,),
        ),
        Mistake("Scaling one column does change the condition number.", lambda g, s: _Answer(after=s.before), (3,)),
        Mistake(
            "The penalty raises the largest eigenvalue too.",
            lambda g, s: _Answer(penalty=over(s.top, 2) - s.lower),
            (3,),
        ),
    ),
    largest=150,
)
