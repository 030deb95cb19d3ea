"""Entropy: entropy in bits; cross-entropy and KL; conditional entropy."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

import numpy as np

from drillbook.drills.builtin.probability._shared import divided
from drillbook.drills.dice import Batch, Dice, Draws, dot, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import Array, Number, array, cells, over

_WHOLE = 32
_PARTS = (0, 1, 2, 4, 8, 16, 32)


def _dyadic(dice: Dice, size: int, fewest: int, smallest: int) -> Batch:
    """Rows of `size` powers of two or zeros that add up to the whole. At least `fewest` are not zero."""
    parts = [part for part in _PARTS if part == 0 or part >= smallest]
    rows = [row for row in combinations_with_replacement(parts, size) if sum(row) == _WHOLE and row[-fewest]]
    return dice.shuffled(dice.pick(rows), 1)


class _Givens(Givens):
    chances: Array = ABSENT
    truth: Array = ABSENT
    model: Array = ABSENT
    joint: Array = ABSENT


class _Answer(Record):
    entropy: RealNumber = ABSENT
    cross_entropy: Fraction = ABSENT
    divergence: Fraction = ABSENT
    conditional: Number = ABSENT


class _Solution(_Answer):
    bits: list[Array] | Array
    merged: list[Number] = ABSENT
    own: Fraction = ABSENT
    own_bits: Array = ABSENT
    of_x: Number = ABSENT
    totals: Array = ABSENT
    rows: Array = ABSENT
    of_rows: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """At level 3 the rows are the values of X. Their totals, and each row by its total, are dyadic too."""
    if level == 1:
        return divided(({"chances": row[row > 0].astype(object)} for row in _dyadic(dice, 7, 4, 1)), chances=_WHOLE)
    if level == 2:
        truth, model = _dyadic(dice, 5, 5, 2), _dyadic(dice, 5, 5, 2)
        # A swap of the two must change both answers.
        there, back, ratios = dot(truth, np.log2(model)), dot(model, np.log2(truth)), np.log2(truth / model)
        fair = (there != back) & (dot(truth + model, ratios) != 0)
        return divided(kept(fair, truth=truth, model=model), truth=_WHOLE, model=_WHOLE)
    joint = np.stack([_dyadic(dice, 4, 1, 4) for _ in range(3)], axis=1) * _dyadic(dice, 3, 3, 8)[:, :, None] // _WHOLE
    return divided(kept(joint.any(axis=1).all(axis=1), joint=joint), joint=_WHOLE)


def _bits(chances: Array) -> Array:
    """The surprise of each power of a half; 0 for what never happens."""
    return array([chance.denominator.bit_length() - 1 for chance in chances])


def _entropy(chances: Array) -> Number:
    return Fraction(
        sum(_WHOLE // chance.denominator * bits for chance, bits in zip(chances, _bits(chances), strict=True)), _WHOLE
    )


def _merged(chances: Iterable[Number]) -> list[Number]:
    """The sums that arise as Huffman's code joins the two smallest, again and again."""
    first, second, *rest = sorted(chances)
    return [first + second, *(_merged([first + second, *rest]) if rest else ())]


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        return _Solution(entropy=_entropy(g.chances), bits=_bits(g.chances), merged=_merged(g.chances))
    if g.level == 2:
        bits, own_bits = _bits(g.model), _bits(g.truth)
        cross_entropy, own = g.truth @ bits, g.truth @ own_bits
        return _Solution(
            cross_entropy=cross_entropy, divergence=cross_entropy - own, own=own, bits=bits, own_bits=own_bits
        )
    totals = g.joint.sum(axis=1)
    rows = array([over(row, total) for row, total in zip(g.joint, totals, strict=True)])
    of_rows = array([_entropy(row) for row in rows])
    return _Solution(
        conditional=totals @ of_rows,
        of_x=_entropy(totals),
        totals=totals,
        rows=rows,
        bits=list(map(_bits, rows)),
        of_rows=of_rows,
    )


def _is_mean_logarithm(bits: Number, weights: Array, ratios: Iterable[Fraction]) -> bool:
    """Without logarithms: 2 to the power of both sides, each multiplied by the whole."""
    powers = (ratio ** int(_WHOLE * weight) for weight, ratio in zip(cells(weights), ratios, strict=True))
    return bool((_WHOLE * bits).denominator == 1 and 2 ** int(_WHOLE * bits) == prod(powers))


def prove(g: _Givens, answer: _Answer) -> bool:
    if g.level == 1:
        return _is_mean_logarithm(answer.entropy, g.chances, 1 / g.chances)
    if g.level == 2:
        return _is_mean_logarithm(answer.cross_entropy, g.truth, 1 / g.model) and _is_mean_logarithm(
            answer.divergence, g.truth, g.truth / g.model
        )
    x, y = np.nonzero(g.joint)
    return _is_mean_logarithm(answer.conditional, g.joint[x, y], over(g.joint.sum(axis=1)[x], g.joint[x, y]))


WORDING = r"""
[question]
%% if level == 1
The outcomes of $X$ have the probabilities <<listed(chances)>>. Find the entropy $H(X)$ in bits.
[result]
$H(X) = <<entropy>>$<<also(entropy)>> bits
[working]
An outcome of probability $p$ carries $-\log_2 p$ bits of surprise. Here these are <<listed(bits)>>.
Weight each by its probability, which gives <<listed(chances * bits)>>.
Add them up: $$\frac{<<total(chances * bits * chances.min().denominator)>>}{<<chances.min().denominator>>} = <<entropy>>$$
[check]
Join the two smallest probabilities again and again, as Huffman's code does. The sums add up to the entropy: $<<total(merged)>> = <<entropy>>$.
[mistake]
Answering $\log_2 <<chances|length>>$. That is the entropy only if all outcomes are equally likely.
%% elif level == 2
Five outcomes have the true distribution $p$, and a model gives them $q$.
$$p = \left(<% for each in truth %><<each>><<"" if loop.last else ", ">><% endfor %>\right)$$
$$q = \left(<% for each in model %><<each>><<"" if loop.last else ", ">><% endfor %>\right)$$
Find the model's cross-entropy $H(p, q)$ and the divergence $D_{\mathrm{KL}}(p \| q)$, both in bits.
[result]
$H(p, q) = <<cross_entropy>>$<<also(cross_entropy)>> and $D_{\mathrm{KL}} = <<divergence>>$<<also(divergence)>>
[working]
The model's surprises, $-\log_2 q$, are <<listed(bits)>>. Weight them by $p$ for the cross-entropy: $$<<total(truth * bits)>> = <<cross_entropy>>$$
The true surprises, $-\log_2 p$, are <<listed(own_bits)>>. Weight them by $p$ for the entropy: $$<<total(truth * own_bits)>> = <<own>>$$
The divergence is what the model costs beyond the entropy: $<<cross_entropy>> - <<own>> = <<divergence>>$.
[check]
Directly, $\log_2 \frac{p}{q}$ is <<listed(bits - own_bits)>>. Weighted by $p$, that is $<<total((truth * (bits - own_bits)).tolist()|select)>> = <<divergence>>$.
[mistake]
Swapping $p$ and $q$. The true distribution gives the weights, and the model goes in the logarithm.
%% else
The table gives the joint probabilities of $X$ and $Y$. It has a row for each value of $X$, and a column for each value of $Y$.
$$<<joint>>$$
Find the conditional entropy $H(Y \mid X)$ in bits.
[result]
$H(Y \mid X) = <<conditional>>$<<also(conditional)>> bit<<"" if conditional == 1 else "s">>
[working]
The rows add up to <<listed(totals)>>. Divide each by its total, for the distribution of $Y$ given $X$: $$<<rows>>$$
%% for row, surprises in zip(rows, bits)
Row <<loop.index>> <% if row.max() == 1 %>is certain, so its entropy is $0$.<% else %>has the entropy $<<products(row[row > 0], surprises[row > 0])>> = <<of_rows[loop.index0]>>$.<% endif %>

%% endfor
Weight these by the totals: $$<<products(totals, of_rows)>> = <<conditional>>$$
[check]
The given cells have the entropy $H(X, Y) = <<conditional + of_x>>$, and the totals have $H(X) = <<of_x>>$. By the chain rule, $H(Y \mid X)$ is $<<conditional + of_x>> - <<of_x>> = <<conditional>>$.
[mistake]
Taking the entropy of a row as it stands. Divide it by its total first, so that it adds up to one.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("entropy", "$H(X)$", levels=(1,)),
        Ask("cross_entropy", "$H(p, q)$", levels=(2,)),
        Ask("divergence", r"$D_{\mathrm{KL}}$", levels=(2,)),
        Ask("conditional", r"$H(Y \mid X)$", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "You lost the minus sign. An entropy is never negative.", lambda g, s: _Answer(entropy=-s.entropy), (1,)
        ),
        Mistake(
            "That is in nats. Bits take the logarithm to base 2.",
            lambda g, s: _Answer(entropy=converted(s.entropy, PRECISE) * PRECISE.ln2),
            (1,),
        ),
        Mistake(
            "Weight each surprise by its probability.",
            lambda g, s: _Answer(entropy=over(sum(s.bits), len(s.bits))),
            (1,),
        ),
        Mistake(
            "You swapped $p$ and $q$.",
            lambda g, s: _Answer(cross_entropy=g.model @ s.own_bits, divergence=g.model @ (s.own_bits - s.bits)),
            (2,),
        ),
        Mistake(
            "That is the entropy of $p$. The logarithm is of $q$.", lambda g, s: _Answer(cross_entropy=s.own), (2,)
        ),
        Mistake(
            "You turned the ratio over. A divergence is never negative.",
            lambda g, s: _Answer(divergence=-s.divergence),
            (2,),
        ),
        Mistake(
            "That is the joint entropy. Divide each row by its total first.",
            lambda g, s: _Answer(conditional=s.conditional + s.of_x),
            (3,),
        ),
        Mistake(
            "Weight each row's entropy by the row's total.",
            lambda g, s: _Answer(conditional=over(sum(s.of_rows), 3)),
            (3,),
        ),
    ),
)
