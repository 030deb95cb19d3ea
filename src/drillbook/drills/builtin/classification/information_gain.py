"""Splitting a decision tree: a node's Gini impurity; information gain by entropy; the better of two splits."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Dice, determinants, kept
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Rejected, Values
from drillbook.maths.evaluation.approximate import PRECISE
from drillbook.maths.evaluation.exact import over


def draw(dice: Dice, level: int) -> Iterable[Values]:
    """A split has a row for each child and a column for each class. Its children differ in size, so weights matter."""
    if level == 1:
        counts = dice.whole(1, 8, 3)
        return kept(counts.sum(axis=1) <= 12, counts=counts)
    parent = dice.whole(3, 9 if level == 2 else 7, 2)
    lefts = (dice.whole(0, 2519, 2) % (parent + 1) for _ in range(2))
    first, second = (np.stack([left, parent - left], axis=1) for left in lefts)

    def is_fair(split: Any) -> Any:
        sizes, pure = split.sum(axis=2), (split == 0).sum(axis=(1, 2))
        return (sizes >= 2).all(axis=1) & (sizes[:, 0] != sizes[:, 1]) & (pure < 2) & (abs(determinants(split)) > 3)

    if level == 2:  # A pure child passes the other tests far more often, so most are left out.
        is_wanted = (first.all(axis=(1, 2)) & (abs(determinants(first)) > 12)) | (dice.whole(1, 8) == 1)
        return kept(is_fair(first) & is_wanted, split=first)
    # A pure child must not give the verdict away: both splits have one, or neither.
    are_alike = first.all(axis=(1, 2)) == second.all(axis=(1, 2))
    fair = is_fair(first) & is_fair(second) & are_alike & (parent.sum(axis=1) <= 12)
    return kept(fair, split_a=first, split_b=second)


def _gini(counts: Any) -> Fraction:
    return 1 - Fraction(counts @ counts, sum(counts) ** 2)


@cache
def _entropy(*counts: int) -> Any:
    shares = [PRECISE.mpf(count) / sum(counts) for count in counts if count]
    return -sum(share * PRECISE.log(share, 2) for share in shares)


def _weighted(split: Any, impurities: Iterable[Any]) -> Any:
    return sum(sum(child) * impurity for child, impurity in zip(split, impurities, strict=True)) / split.sum()


def _adds_up_as_printed(split: Any, *entropies: Any) -> bool:
    """The entropies have four places, and the gain three."""
    before, after, *children = (round(float(each) * 10**4) for each in entropies)
    gain = round(float(entropies[0] - entropies[1]) * 10**3)
    return bool(abs(_weighted(split, children) - after) < 0.5 and abs(before - after - 10 * gain) < 5)


def solve(c: Case) -> Values:
    if c.level == 1:
        return {"gini": _gini(c.counts)}
    if c.level == 2:
        parent = c.split.sum(axis=0)
        before, children = _entropy(*parent), [_entropy(*child) for child in c.split]
        after = _weighted(c.split, children)
        if not _adds_up_as_printed(c.split, before, after, *children):
            raise Rejected("the rounded steps would not add up")
        working = {"parent": parent, "before": before, "children": children, "after": after}
        return {"gain": before - after, **working}
    ginis = [[_gini(child) for child in split] for split in (c.split_a, c.split_b)]
    a, b = _weighted(c.split_a, ginis[0]), _weighted(c.split_b, ginis[1])
    if abs(a - b) < Fraction(1, 50):
        raise Rejected("the splits are about as good")
    parent = c.split_a.sum(axis=0)
    working = {"ginis": ginis, "parent": parent, "before": _gini(parent)}
    return {"gini_a": a, "gini_b": b, "a_is_better": a < b, **working}


def prove(c: Case) -> bool:
    """Gini impurity is the chance that two draws differ, and the gain is the mutual information of child and class."""

    def differing_pairs(counts: Any) -> int:
        return sum(one * other for i, one in enumerate(counts) for j, other in enumerate(counts) if i != j)

    def self_powers(counts: Any) -> int:
        return int(prod(count**count for count in counts))

    if c.level == 1:
        return bool(c.gini * sum(c.counts) ** 2 == differing_pairs(c.counts))
    if c.level == 2:
        size, margins = c.split.sum(), self_powers([*c.split.sum(axis=0), *c.split.sum(axis=1)])
        return bool(abs(2 ** (size * c.gain) * margins / self_powers([size, *c.split.ravel()]) - 1) < 1e-30)
    a, b = (sum(Fraction(differing_pairs(row), sum(row) * s.sum()) for row in s) for s in (c.split_a, c.split_b))
    return bool((c.gini_a, c.gini_b, c.a_is_better) == (a, b, b > a))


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
Weight each child by its share of the examples: $<% for node, bits in zip(split, children) %>\tfrac{<<node.sum()>>}{<<parent.sum()>>} \cdot <<rounded(bits, 4 if node.all() and node[0] != node[1] else 0)>><<" + " * loop.first>><% endfor %>$ is about $<<rounded(after, 4)>>$.
The gain is the fall in entropy: $<<rounded(before, 0 if parent[0] == parent[1] else 4)>> - <<rounded(after, 4)>>$ is about $<<rounded(gain, 3)>>$.
%% else
%% for name, split, pair, left in zip("AB", [split_a, split_b], ginis, [gini_a, gini_b])
The children of <<name>> have the impurities <% for child, gini in zip(split, pair) %>$1 - \frac{<<squares(child)>>}{<<child.sum()>>^2} = <<gini>>$<<" and " if loop.first else ".">><% endfor %>
Weight each by its share of the examples: $$G_<<name>> = <% for child, gini in zip(split, pair) %>\frac{<<child.sum()>>}{<<parent.sum()>>} \cdot <<gini>><<" + " * loop.first>><% endfor %> = <<left>>$$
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

MISTAKES = (
    Mistake("That is the sum of the squared shares. Subtract it from $1$.", lambda c: {"gini": 1 - c.gini}, (1,)),
    Mistake("That is the misclassification rate.", lambda c: {"gini": 1 - over(max(c.counts), sum(c.counts))}, (1,)),
    Mistake("That is the entropy that is left. Subtract it from the parent's.", lambda c: {"gain": c.after}, (2,)),
    Mistake("Weight the children by their sizes.", lambda c: {"gain": c.before - sum(c.children) / 2}, (2,)),
    Mistake("That is in nats. Bits need logarithms to base $2$.", lambda c: {"gain": c.gain * PRECISE.ln2}, (2,)),
    Mistake(
        "Weight the children by their sizes.",
        lambda c: {"gini_a": sum(c.ginis[0]) / 2, "gini_b": sum(c.ginis[1]) / 2},
        (3,),
    ),
    Mistake(
        "That is the fall in impurity. Give what is left.",
        lambda c: {"gini_a": c.before - c.gini_a, "gini_b": c.before - c.gini_b},
        (3,),
    ),
)


def picture(c: Case) -> str:
    if c.level == 2:
        return classification.split(c.split, [f"entropy {float(bits):.3g}" for bits in (c.before, *c.children)])
    if c.level == 3:
        name, split, ginis = ("A", c.split_a, c.ginis[0]) if c.a_is_better else ("B", c.split_b, c.ginis[1])
        return classification.split(
            split, [f"Gini {c.before}, before split {name}", *(f"Gini {gini}" for gini in ginis)]
        )
    return ""


KIND = Kind(
    "information-gain",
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
    mistakes=MISTAKES,
    picture=picture,
    largest=150,
)
