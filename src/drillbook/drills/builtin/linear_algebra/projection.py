"""Projection: on a unit vector; on any vector; on a plane."""

import numpy as np

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import fitting
from drillbook.drills.dice import Dice, Draws, determinants, dot, gram, kept, largest, normals, times, whole_lengths
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation import exact
from drillbook.maths.evaluation.exact import Array, Number, over, unit


class _Givens(Givens):
    w: Array = ABSENT
    W: Array = ABSENT
    x: Array


class _Answer(Record):
    projection: Array


class _Solution(_Answer):
    weight: Number = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 3:
        W = dice.whole(-1, 2, 3, 2)
        x = times(W, dice.nonzero(2, 2)) + normals(W) * dice.nonzero(1, 1)
        return kept(
            (determinants(gram(W)) != 0)
            & (largest(x) <= 7)
            & (largest(normals(W)) <= 3)
            & (abs(W).sum(axis=2).min(axis=1) > 0),
            W=W,
            x=x,
        )
    size = 2 if level == 1 else 3
    w, x = whole_lengths(dice, [(3, 4)]) if level == 1 else dice.nonzero(2, size), dice.whole(-6, 6, size)
    aslant = (dot(w, x) != 0) & (dot(w, x) ** 2 < dot(w, w) * dot(x, x))
    if level == 2:
        return kept(aslant & (dot(w, w) <= 3 * np.gcd(dot(w, x), dot(w, w))), w=w, x=x)
    return ({**given, "w": unit(given["w"])} for given in kept(aslant & (dot(w, x) % 5 == 0), w=w, x=x))


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        weights = exact.solve(g.W.T @ g.W, g.W.T @ g.x)
        return _Solution(projection=g.W @ weights)
    weight = over(g.w @ g.x, g.w @ g.w)
    return _Solution(projection=weight * g.w, weight=weight)


def prove(g: _Givens, answer: _Answer) -> bool:
    span, rest = g.W if g.level == 3 else g.w[:, None], g.x - answer.projection
    inside = proofs.largest_minor(np.column_stack([span, answer.projection])) == span.shape[1]
    return (
        inside
        and proofs.is_zero(rest @ span)
        and bool(g.x @ g.x == answer.projection @ answer.projection + rest @ rest)
    )


WORDING = r"""
[question]
%% if level == 3
Find the orthogonal projection $p$ of $x$ on the plane spanned by the columns of $W$.
$$W = <<W>>, \quad x = <<x>>$$
%% else
Find the orthogonal projection $p$ of $x$ on the line spanned by <<"the unit vector " if level == 1 else "">>$w$.
$$w = <<factored(w)>>, \quad x = <<x>>$$
%% endif
[result]
$p = <<projection>>$
[working]
%% if level == 1
The signed length along $w$ is $w^Tx = \frac{<<products(5 * w, x)>>}{5} = <<weight>>$.
Go that far along $w$: $$p = (w^Tx)w = <<projection>>$$
%% elif level == 2
$w^Tx = <<products(w, x)>> = <<w.dot(x)>>$ and $w^Tw = <<squares(w)>> = <<w.dot(w)>>$.
$$p = \frac{w^Tx}{w^Tw} w = <<weight>> <<w>> = <<projection>>$$
%% else
The columns are not orthogonal, so their weights $c$ solve the normal equation $W^TWc = W^Tx$: $$W^TW = <<W.T.dot(W)>>, \quad W^Tx = <<W.T.dot(x)>>$$
<<solving(W.T.dot(W), W.T.dot(x), "c")>>
Combine the columns with these weights: $$p = Wc = <<projection>>$$
%% endif
[check]
%% if level == 3
What is left is orthogonal to the plane: $$x - p = <<x - projection>>, \quad W^T(x - p) = <<W.T.dot(x - projection)>>$$
%% else
What is left is orthogonal to the line: $$x - p = <<x - projection>>, \quad w^T(x - p) = 0$$
%% endif
[mistake]
<<["Stopping at the number $w^Tx$, which is only the signed length.", "Not dividing by $w^Tw$.", "Adding the projections on the two columns."][level - 1]>>
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("projection", "$p$"),),
    mistakes=(
        Mistake(
            "That is the residual, the part of $x$ that is left over.",
            lambda g, s: _Answer(projection=g.x - s.projection),
        ),
        Mistake("You did not divide by $w^Tw$.", lambda g, s: _Answer(projection=(g.w @ g.x) * g.w), (2,)),
        Mistake("You projected $w$ on $x$.", lambda g, s: _Answer(projection=over(g.w @ g.x, g.x @ g.x) * g.x), (1, 2)),
        Mistake(
            "You added the projections on each column, which works only when they are orthogonal.",
            lambda g, s: _Answer(projection=g.W @ over(g.W.T @ g.x, (g.W.T @ g.W).diagonal())),
            (3,),
        ),
    ),
    picture=lambda g, s: fitting.projections([g.x], (0, 0), g.w) if g.level == 1 else "",
)
