"""The Gram matrix: X given; from points; two features."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.dice import Dice, Draws, determinants, gram, kept, with_ones
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, design_matrix


class _Givens(Givens):
    X: Array = ABSENT
    x: Array = ABSENT
    y: Array = ABSENT
    features: Array = ABSENT


class _Answer(Record):
    gram: Array = ABSENT
    moment: Array = ABSENT


class _Solution(_Answer):
    X: Array


def draw(dice: Dice, level: int) -> Draws:
    if level == 1:
        X = dice.whole(-2, 4, 3, 2)
        return kept((determinants(gram(X)) != 0) & ((X == 0).sum(axis=(1, 2)) < 2), X=X)
    x = np.sort(dice.distinct(-2, 4, 4)) if level == 2 else dice.whole(-2, 4, 3, 2)
    independent = determinants(gram(with_ones(x))) != 0
    return kept(independent, x=x, y=dice.whole(-2, 4, 4)) if level == 2 else kept(independent, features=x)


def _matrix(g: _Givens) -> Array:
    return g.X if g.level == 1 else design_matrix(g.x if g.level == 2 else g.features)


def solve(g: _Givens) -> _Solution:
    X = _matrix(g)
    return _Solution(X=X, gram=X.T @ X, moment=X.T @ g.y if g.level == 2 else ABSENT)


def prove(g: _Givens, answer: _Answer) -> bool:
    rows = _matrix(g)
    if g.level == 2 and not proofs.equal(answer.moment, sum(row * y for row, y in zip(rows, g.y, strict=True))):
        return False
    return proofs.equal(answer.gram, sum(np.outer(row, row) for row in rows))


WORDING = r"""
[question]
%% if level == 1
Compute $X^TX$.
$$X = <<X>>$$
%% elif level == 2
A line with an intercept is to be fitted to the points <<points(zip(x, y))>>.
Compute $X^TX$ and $X^Ty$. The first column of $X$ is for the intercept.
%% else
Three examples have the features <<points(features)>>.
Compute $X^TX$ for a model with an intercept, whose column comes first.
%% endif
[result]
$X^TX = <<gram>>$<% if level == 2 %> and $X^Ty = <<moment>>$<% endif %>
[working]
%% if level > 1
Each example is a row, with a $1$ in front: $$X = <<X>><% if level == 2 %>, \quad y = <<y>><% endif %>$$
%% endif
On the diagonal, each column meets itself: <% for column in X.T %>$<<squares(column)>> = <<column.dot(column)>>$<<"." if loop.last else "; ">><% endfor %>
%% for i in range(gram|length)
%% for j in range(i + 1, gram|length)
Column <<i + 1>> with column <<j + 1>>, on both sides of the diagonal: $<<products(X.T[i], X.T[j])>> = <<gram[i, j]>>$.
%% endfor
%% endfor
%% if level == 2
Each column with $y$: $<<total(y)>> = <<moment[0]>>$ and $<<products(x, y)>> = <<moment[1]>>$.
%% endif
[check]
$X^TX$ is symmetric, with one row and one column for each column of $X$.
[mistake]
<% if level == 1 %>Computing $XX^T$, which pairs rows instead of columns.<% else %>Leaving out the column of ones.<% endif %>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("gram", "$X^TX$"), Ask("moment", "$X^Ty$", levels=(2,))),
    mistakes=(
        Mistake("That is $XX^T$: you multiplied rows, not columns.", lambda g, s: _Answer(gram=s.X @ s.X.T), (3,)),
        Mistake(
            "You multiplied the sums of the columns. Multiply entry by entry first, then add.",
            lambda g, s: _Answer(gram=np.outer(s.X.sum(axis=0), s.X.sum(axis=0))),
        ),
        Mistake(
            "The column of ones has a 1 for every example, so the first entry counts them.",
            lambda g, s: _Answer(gram=s.gram - np.diag([len(s.X) - 1] + [0] * (len(s.gram) - 1))),
            (2, 3),
        ),
    ),
)
