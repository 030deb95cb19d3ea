"""Splitting a decision tree: a node's Gini impurity; information gain by entropy; the better of two splits."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import prod

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Batch, Dice, Draws, determinants, kept
from drillbook.drills.drill import Rejected
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    counts: Array = ABSENT
    split: Array = ABSENT
    split_a: Array = ABSENT
    split_b: Array = ABSENT


class _Answer(Record):
    gini: Fraction = ABSENT
    gain: RealNumber = ABSENT
    gini_a: Number = ABSENT
    gini_b: Number = ABSENT
    a_is_better: bool = ABSENT


class _Solution(_Answer):
    parent: Array = ABSENT
    before: RealNumber = ABSENT
    children: list[RealNumber] = ABSENT
    after: RealNumber = ABSENT
    ginis: list[list[Fraction]] = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """A split has a row for each child and a column for each class. Its children differ in size, so weights matter."""
    if level == 1:
        counts = dice.whole(1, 8, 3)
        return kept(counts.sum(axis=1) <= 12, counts=counts)
    parent = dice.whole(3, 9 if level == 2 else 7, 2)
    lefts = (dice.whole(0, 2519, 2) % (parent + 1) for _ in range(2))
    first, second = (np.stack([left, parent - left], axis=1) for left in lefts)

    def is_fair(split: Batch) -> Batch:
        sizes, pure = split.sum(axis=2), (split == 0).sum(axis=(1, 2))
        return np.asarray(
            (sizes >= 2).all(axis=1) & (sizes[:, 0] != sizes[:, 1]) & (pure < 2) & (abs(determinants(split)) > 3)
        )

    if level == 2:  # A pure child passes the other tests far more often, so most are left out.
        is_wanted = (first.all(axis=(1, 2)) & (abs(determinants(first)) > 12)) | (dice.whole(1, 8) == 1)
        return kept(is_fair(first) & is_wanted, split=first)
    # A pure child must not give the verdict away: both splits have one, or neither.
    are_alike = first.all(axis=(1, 2)) == second.all(axis=(1, 2))
    fair = is_fair(first) & is_fair(second) & are_alike & (parent.sum(axis=1) <= 12)
    return kept(fair, split_a=first, split_b=second)


def _gini(counts: Array) -> Fraction:
    return 1 - Fraction(counts @ counts, sum(counts) ** 2)


@cache
def _entropy(*counts: int) -> RealNumber:
    shares = [PRECISE.mpf(count) / sum(counts) for count in counts if count]
    return -sum(share * PRECISE.log(share, 2) for share in shares)


def _weighted(split: Array, impurities: Iterable[RealNumber]) -> RealNumber:
    return sum(sum(child) * impurity for child, impurity in zip(split, impurities, strict=True)) / split.sum()


def _adds_up_as_printed(split: Array, *entropies: RealNumber) -> bool:
    """The entropies have four places, and the gain three."""
    before, after, *children = (round(float(each) * 10**4) for each in entropies)
    gain = round(float(entropies[0] - entropies[1]) * 10**3)
    return bool(abs(_weighted(split, children) - after) < 0.5 and abs(before - after - 10 * gain) < 5)


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        return _Solution(gini=_gini(g.counts))
    if g.level == 2:
        parent = g.split.sum(axis=0)
        before, children = _entropy(*parent), [_entropy(*child) for child in g.split]
        after = _weighted(g.split, children)
        if not _adds_up_as_printed(g.split, before, after, *children):
            raise Rejected("the rounded steps would not add up")
        return _Solution(gain=before - after, parent=parent, before=before, children=children, after=after)
    ginis = [[_gini(child) for child in split] for split in (g.split_a, g.split_b)]
    a, b = _weighted(g.split_a, ginis[0]), _weighted(g.split_b, ginis[1])
    if abs(a - b) < Fraction(1, 50):
        raise Rejected("the splits are about as good")
    parent = g.split_a.sum(axis=0)
    return _Solution(gini_a=a, gini_b=b, a_is_better=a < b, ginis=ginis, parent=parent, before=_gini(parent))


def prove(g: _Givens, answer: _Answer) -> bool:
    """Gini impurity is the chance that two draws differ, and the gain is the mutual information of child and class."""

    def differing_pairs(counts: Array) -> int:
        return sum(one * other for i, one in enumerate(counts) for j, other in enumerate(counts) if i != j)

    def self_powers(counts: Iterable[int]) -> int:
        return int(prod(count**count for count in counts))

    if g.level == 1:
        return bool(answer.gini * sum(g.counts) ** 2 == differing_pairs(g.counts))
    if g.level == 2:
        size, margins = g.split.sum(), self_powers([*g.split.sum(axis=0), *g.split.sum(axis=1)])
        return bool(abs(2 ** (size * answer.gain) * margins / self_powers([size, *g.split.ravel()]) - 1) < 1e-30)
    a, b = (sum(Fraction(differing_pairs(row), sum(row) * s.sum()) for row in s) for s in (g.split_a, g.split_b))
    return bool((answer.gini_a, answer.gini_b, answer.a_is_better) == (a, b, b > a))


WORDING = r"""
[question]
%% if level == 1
A node of a decision tree holds <<listed(counts)>> examples of three classes. Find its Gini impurity.
%% elif level == 2
A split in a decision tree gives two children, whose counts of (positive, negative) examples are <<points(split[:1])>> and <<points(split[1:])>>.
Find its information gain, with entropy in bits. Use a calculator.
%% else
A node of a decision tree can be split in two ways. Each pair counts a child's (positive, negative) examples.
Split A gives <<points(split_a[:1])>> and <<points(split_a[1:])>>.
Split B gives <<points(split_b[:1])>> and <<points(split_b[1:])>>.
Find the weighted Gini impurity of the children of each split, $G_A$ and $G_B$. By that measure, is A the better split?
%% endif
[result]
%% if level == 1
$G = <<gini>>$<<also(gini)>>
%% elif level == 2
About $<<rounded(gain, 3)>>$ bits
%% else
$G_A = <<gini_a>>$ and $G_B = <<gini_b>>$, so <<"yes: A" if a_is_better else "no: B">> is better
%% endif
[working]
%% if level == 1
There are $<<total(counts)>> = <<counts.sum()>>$ examples. Square each class's share and add: $$\frac{<<squares(counts)>>}{<<counts.sum()>>^2} = <<quotient(counts.dot(counts), counts.sum() ** 2)>>$$
That is the chance that two draws with replacement are of one class. The impurity is the chance that they differ: $$G = 1 - <<1 - gini>> = <<gini>>$$
%% elif level == 2
The parent has $<<total(split.T[0])>> = <<parent[0]>>$ positive and $<<total(split.T[1])>> = <<parent[1]>>$ negative examples.
%% for node, name, bits in zip([parent, split[0], split[1]], ["parent", "first child", "second child"], [before] + children)
%% if node.all()
The <<name>>, <<points([node])>>, has the entropy $$<% for share in over(node, node.sum()) %>-\tfrac{<<share.numerator>>}{<<share.denominator>>} \log_2 \tfrac{<<share.numerator>>}{<<share.denominator>>} <% endfor %><% if node[0] == node[1] %>= 1$$<% else %>$$ which is about $<<rounded(bits, 4)>>$.<% endif %>
%% else
The <<name>>, <<points([node])>>, is pure, so its entropy is $0$.
%% endif
%% endfor
Weight each child by its share of the examples: $<% for node, bits in zip(split, children) %>\tfrac{<<node.sum()>>}{<<parent.sum()>>} \cdot <<rounded(bits, 4 if node.all() and node[0] != node[1] else 0)>><<" + " if loop.first else "">><% endfor %>$ is about $<<rounded(after, 4)>>$.
The gain is the fall in entropy: $<<rounded(before, 0 if parent[0] == parent[1] else 4)>> - <<rounded(after, 4)>>$ is about $<<rounded(gain, 3)>>$.
%% else
%% for name, split, pair, left in zip("AB", [split_a, split_b], ginis, [gini_a, gini_b])
The children of <<name>> have the impurities <% for child, gini in zip(split, pair) %>$1 - \frac{<<squares(child)>>}{<<child.sum()>>^2} = <<gini>>$<<" and " if loop.first else ".">><% endfor %>
Weight each by its share of the examples: $$G_<<name>> = <% for child, gini in zip(split, pair) %>\frac{<<child.sum()>>}{<<parent.sum()>>} \cdot <<gini>><<" + " if loop.first else "">><% endfor %> = <<left>>$$
%% endfor
A leaves $<<gini_a>>$<<also(gini_a)>> and B leaves $<<gini_b>>$<<also(gini_b)>>. Less impurity is better.
%% endif
[check]
%% if level == 1
Count the pairs of different classes: $\frac{2(<<products(counts, counts[[1, 2, 0]])>>)}{<<counts.sum()>>^2} = <<gini>>$.
%% elif level == 2
A gain is never negative, and never more than the parent's entropy: $<<rounded(gain, 3)>>$ lies between $0$ and $<<rounded(before, 3)>>$.
%% else
No split raises the impurity. Both are below that of the parent <<points([parent])>>, which is $<<before>>$.
%% endif
[mistake]
%% if level == 1
Stopping at the sum of the squared shares. That is largest for a pure node, whose impurity is $0$.
%% else
Taking the plain mean of the children. A larger child counts for more.
%% endif
[hint]
%% if level == 2
Give three decimal places.
%% endif
"""


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 2:
        return classification.split(g.split, [f"entropy {float(bits):.3g}" for bits in (s.before, *s.children)])
    if g.level == 3:
        name, split, ginis = ("A", g.split_a, s.ginis[0]) if s.a_is_better else ("B", g.split_b, s.ginis[1])
        return classification.split(
            split, [f"Gini {s.before}, before split {name}", *(f"Gini {gini}" for gini in ginis)]
        )
    return ""


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("gini", "$G$", levels=(1,), within=values.tolerance),
        Ask("gain", "gain", levels=(2,), within=lambda _: Fraction(1, 1000)),  # the entropies may have been rounded
        Ask("gini_a", "$G_A$", levels=(3,), within=values.tolerance),
        Ask("gini_b", "$G_B$", levels=(3,), within=values.tolerance),
        Ask("a_is_better", "A is better", levels=(3,)),
    ),
    mistakes=(
        Mistake(
            "That is the sum of the squared shares. Subtract it from $1$.", lambda g, s: _Answer(gini=1 - s.gini), (1,)
        ),
        Mistake(
            "That is the misclassification rate.",
            lambda g, s: _Answer(gini=1 - over(max(g.counts), sum(g.counts))),
            (1,),
        ),
        Mistake(
            "That is the entropy that is left. Subtract it from the parent's.", lambda g, s: _Answer(gain=s.after), (2,)
        ),
        Mistake("Weight the children by their sizes.", lambda g, s: _Answer(gain=s.before - sum(s.children) / 2), (2,)),
        Mistake(
            "That is in nats. Bits need logarithms to base $2$.", lambda g, s: _Answer(gain=s.gain * PRECISE.ln2), (2,)
        ),
        Mistake(
            "Weight the children by their sizes.",
            lambda g, s: _Answer(gini_a=over(sum(s.ginis[0]), 2), gini_b=over(sum(s.ginis[1]), 2)),
            (3,),
        ),
        Mistake(
            "That is the fall in impurity. Give what is left.",
            lambda g, s: _Answer(gini_a=s.before - s.gini_a, gini_b=s.before - s.gini_b),
            (3,),
        ),
    ),
    picture=picture,
    largest=150,
)
