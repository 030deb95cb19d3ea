"""Attention: scores given; from queries and keys; with a causal mask."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from drillbook.drills.builtin.pictures import networks
from drillbook.drills.dice import Dice, Draws, kept, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import Array, array, over


class _Givens(Givens):
    exp_scores: Array = ABSENT
    base: int = ABSENT
    query: Array = ABSENT
    K: Array = ABSENT
    V: Array


class _Answer(Record):
    weights: Array = ABSENT
    output: Array = ABSENT


class _Solution(_Answer):
    exps: Array
    dots: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """A score is the logarithm of its entry in `exp_scores`. The query is ln(base) times `query`."""
    V = np.stack([dice.distinct(-4, 6, 3) for _ in range(2)], axis=2)
    if level == 1:
        exp_scores = dice.distinct(1, 7, 3)
        return kept(exp_scores.sum(axis=1) <= 12, exp_scores=exp_scores, V=V)
    if level == 3:
        exp_scores = np.stack([dice.distinct(1, 6, 3) for _ in range(3)], axis=1)
        return kept(exp_scores[:, 2].sum(axis=1) <= 10, exp_scores=exp_scores, V=V)
    base, query, K = dice.pick((2, 2, 3)), dice.pick((-1, 1, 1, 2), 4), dice.whole(-1, 2, 3, 4)
    products = times(K, query)
    spread = np.ptp(products, axis=1) // 2
    fair = (products % 2 == 0).all(axis=1) & (spread > 0) & (base**spread <= 9) & np.all(K.any(axis=2), axis=1)
    return kept(fair & (products.min(axis=1) >= -2) & (products.max(axis=1) <= 6), base=base, query=query, K=K, V=V)


def _attend(exps: Array, V: Array) -> _Answer:
    """With a row for each query."""
    sums = exps.sum(axis=1, keepdims=True)
    return _Answer(weights=over(exps, sums), output=over(exps @ V, sums))


def _normalised(row: Array) -> _Answer:
    return _Answer(weights=row / row.sum())


def _powers(base: RealNumber, exponents: Iterable[int]) -> Array:
    return array([[base**exponent for exponent in exponents]])


def solve(g: _Givens) -> _Solution:
    if g.level == 2:
        dots = g.K @ g.query
        exps = _powers(Fraction(g.base), dots // 2)
    else:
        dots, exps = ABSENT, g.exp_scores.reshape(1, 3) if g.level == 1 else np.tril(g.exp_scores)
    attended = _attend(exps, g.V)
    return _Solution(weights=attended.weights, output=attended.output, exps=exps, dots=dots)


def prove(g: _Givens, answer: _Answer) -> bool:
    """As a network computes it, in floating point."""
    if g.level == 2:
        scores = np.log(g.base) * g.query.astype(float) @ g.K.T.astype(float) / np.sqrt(len(g.query))
    else:
        scores = np.log(g.exp_scores.astype(float))
    scores = np.where(np.tri(3), scores, -np.inf) if g.level == 3 else scores[None]
    weights = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    pairs = [(answer.output, weights @ g.V.astype(float))] + ([(answer.weights, weights)] if g.level < 3 else [])
    return all(found.shape == right.shape and abs(found.astype(float) - right).max() < 1e-12 for found, right in pairs)


WORDING = r"""
<% set joins = (", ", " and ", "") %>
<% macro log(n) %><% if n == 1 %>0<% else %>\ln <<n>><% endif %><% endmacro %>
<% macro logs(ns) %>$<<log(ns[0])>>$, $<<log(ns[1])>>$ and $<<log(ns[2])>>$<% endmacro %>
<% macro times_log(ns) %><% for n in ns %>$<<combination([n], ["\\ln " ~ base])>>$<<joins[loop.index0]>><% endfor %><% endmacro %>
[question]
%% if level == 1
A query gives three keys the attention scores <<logs(exp_scores)>>, already scaled. The rows of $V$ are the keys' value vectors.
$$V = <<V>>$$
Find the attention weights and the output, as fractions.
%% elif level == 2
Find the weights and the output of the Transformer's scaled dot-product attention for the query $q$, as fractions. The keys are the rows of $K$, and their value vectors are the rows of $V$.
$$q = (\ln <<base>>) <<query.reshape(1, 4)>>$$
$$K = <<K>>$$
$$V = <<V>>$$
%% else
Row $i$ of $S$ holds the attention scores that token $i$ gives to tokens 1, 2 and 3, already scaled. The rows of $V$ are the tokens' value vectors.
$$S = \begin{bmatrix} <% for row in exp_scores %><<log(row[0])>> & <<log(row[1])>> & <<log(row[2])>><<"" if loop.last else " \\\\ ">><% endfor %> \end{bmatrix}$$
$$V = <<V>>$$
Apply a causal mask, under which a token still sees itself. Find the output as fractions, with a row for each token.
%% endif
[result]
%% if level < 3
The weights are <<listed(weights[0])>>. The output is $<<output>>$.
%% else
$<<output>>$
%% endif
[working]
%% if level == 2
Leave $\ln <<base>>$ aside, and multiply $q$ by each key: <% for key in K %>$<<total(key * query)>> = <<dots[loop.index0]>>$<<joins[loop.index0]>><% endfor %>. So the dot products are <<times_log(dots)>>.
A key has $d = 4$ entries, so divide by $\sqrt{d} = 2$. The scores are <<times_log(dots // 2)>>.
%% endif
%% if level < 3
Softmax takes the exponential of each score: <<listed(exps[0])>>. These add up to $<<total(exps[0])>> = <<exps.sum()>>$.
Divide each by that sum for the weights: <<listed(weights[0])>>.
%% set parts = over(exps[0], exps.min()) if level == 2 else exps[0]
Weight the rows of $V$ and add. Column by column, over one denominator:<% for column in V.T %> $$\frac{<<products(parts, column)>>}{<<parts.sum()>>} = <<output[0, loop.index0]>>$$<% endfor +%>
%% else
A token may not see a later one. So the scores above the diagonal become $-\infty$, and their exponentials are $0$: $$<<exps>>$$
Divide each row by its own sum, <<listed(exps.sum(axis=1))>>, for the weights: $$A = <<weights>>$$
The output is $AV$. Token 1 sees only itself, so it gets the first row of $V$.
%% for i in (1, 2)
Token <<i + 1>>, column by column:<% for column in V.T %> $$\frac{<<products(exps[i][:i + 1], column[:i + 1])>>}{<<exps[i].sum()>>} = <<output[i, loop.index0]>>$$<% endfor +%>
%% endfor
%% endif
[check]
%% set seen = V[:2] if level == 3 else V
%% set row = 1 if level == 3 else 0
<<"Token 2's" if level == 3 else "The">> weights add up to one: $<<total(weights[row][:seen|length])>> = 1$. So <<"its" if level == 3 else "the">> output is an average: $<<output[row, 0]>>$ lies between $<<seen.T[0].min()>>$ and $<<seen.T[0].max()>>$, and $<<output[row, 1]>>$ between $<<seen.T[1].min()>>$ and $<<seen.T[1].max()>>$.
[mistake]
%% if level == 1
Dividing the scores by their sum. Take the exponentials first, so that even a score of $0$ gets some weight.
%% elif level == 2
Not scaling the scores, or dividing them by $d$ in place of $\sqrt{d}$.
%% else
Masking after the softmax, or with a score of $0$. The mask is $-\infty$, and comes first.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("weights", "Weights", levels=(1, 2)), Ask("output", "Output")),
    mistakes=(
        Mistake(
            "Divide the exponentials by their sum.", lambda g, s: _Answer(weights=s.exps, output=s.exps @ g.V), (1, 2)
        ),
        Mistake(
            "Take the exponentials of the scores before you divide by the sum.",
            lambda g, s: _normalised(array([list(map(PRECISE.ln, g.exp_scores))])),
            (1,),
        ),
        Mistake(
            "That is the plain mean of the values.", lambda g, s: _Answer(output=over(g.V.sum(axis=0)[None], 3)), (1, 2)
        ),
        Mistake(
            "That is the best key's value alone. Softmax gives every key a share.",
            lambda g, s: _Answer(output=g.V[None, s.exps.argmax()]),
            (1, 2),
        ),
        Mistake(
            r"You did not divide the scores by $\sqrt{d}$.",
            lambda g, s: _attend(_powers(Fraction(g.base), s.dots), g.V),
            (2,),
        ),
        Mistake(
            r"You divided the scores by $d$, not by $\sqrt{d}$.",
            lambda g, s: _normalised(_powers(PRECISE.sqrt(g.base), s.dots // 2)),
            (2,),
        ),
        Mistake("You left out the mask.", lambda g, s: _attend(g.exp_scores, g.V), (3,)),
        Mistake(
            "You hid the earlier tokens, not the later ones.", lambda g, s: _attend(np.triu(g.exp_scores), g.V), (3,)
        ),
        Mistake(
            r"You masked with a score of $0$, whose exponential is $1$. Use $-\infty$.",
            lambda g, s: _attend(np.maximum(s.exps, 1), g.V),
            (3,),
        ),
        Mistake(
            "You masked after the softmax, so the weights no longer add up to one.",
            lambda g, s: _Answer(output=over(s.exps @ g.V, g.exp_scores.sum(axis=1, keepdims=True))),
            (3,),
        ),
    ),
    picture=lambda g, s: networks.weight_table(s.weights) if g.level == 3 else networks.weight_bars(s.weights[0]),
)
