"""k-means: one step on a line; in the plane; convergence and the objective."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import clustering
from drillbook.drills.dice import Batch, Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over


class _Step(NamedTuple):
    distances: Array  # squared, from each point to each centre
    nearest: list[int]
    clusters: list[Array]
    centres: Array  # after it


class _Givens(Givens):
    x: Array
    centres: Array


class _Answer(Record):
    first: NumberOrArray = ABSENT
    second: NumberOrArray = ABSENT
    objective: Number = ABSENT


class _Solution(_Answer):
    steps: list[_Step]
    last: _Step
    path: list[Array]
    deviations: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """On a line, `split` points end up on the left."""
    if level == 2:
        return _in_the_plane(dice)
    x, split = np.sort(dice.distinct(3, 17, 6)), dice.whole(2, 4)
    if level == 3:  # the outer points move so that the final means are whole
        left = (x * (np.arange(6) < split[:, None])).sum(axis=1)
        x[:, -1] += (left - x.sum(axis=1)) % (6 - split)
        x[:, 0] -= left % split
    x += dice.whole(0, 4 if level == 1 else 10, 1)
    start = split if level == 1 else split + dice.nonzero(1)
    neighbours = np.take_along_axis(x, np.column_stack([start - 1, start]), axis=1)
    centres = neighbours + (dice.whole(0, 2, 1) + dice.whole(0, 2, 2)) * (-1, 1)
    size, once, fair = _parted(x, centres)
    fair &= (size == start) & (centres[:, 0] >= 0)
    if level == 1:
        return kept(fair & (np.diff(neighbours)[:, 0] < np.diff(x).max(axis=1)), x=x, centres=centres)
    second_size, twice, second_is_fair = _parted(x, once)
    third_size, _, third_is_fair = _parted(x, twice)
    settles = (second_size == split) & (third_size == split) & second_is_fair & third_is_fair
    has_short_decimals = (np.rint(60 * once) % 6 == 0).all(axis=1)
    return kept(fair & settles & has_short_decimals, x=x, centres=centres)


def _in_the_plane(dice: Dice) -> Draws:
    """Neither coordinate alone settles every point."""
    places = np.stack(np.divmod(dice.distinct(0, 48, 7), 7), axis=2)
    x, centres = places[:, :5], places[:, 5:]
    squares = (x[:, :, None] - centres[:, None]) ** 2
    leads = squares[:, :, 0] - squares[:, :, 1]
    lead = leads.sum(axis=2)
    needs_both = (leads * lead[:, :, None] <= 0).any(axis=1).all(axis=1)
    is_balanced = np.isin((lead < 0).sum(axis=1), (2, 3))
    return kept(lead.all(axis=1) & is_balanced & needs_both, x=x, centres=centres)


def _parted(points: Batch, centres: Batch) -> tuple[Batch, Batch, Batch]:
    """For sorted points: the size of the left cluster, the new centres, and whether there is no tie or empty cluster."""
    offsets = points - centres.mean(axis=1, keepdims=True)
    left = offsets < 0
    means = [(points * side).sum(axis=1) / np.maximum(side.sum(axis=1), 1) for side in (left, ~left)]
    return left.sum(axis=1), np.stack(means, axis=1), (abs(offsets) > 1e-9).all(axis=1) & left[:, 0] & ~left[:, -1]


def _step(points: Array, centres: Array) -> _Step:
    distances = ((points[:, None] - centres) ** 2).reshape(len(points), 2, -1).sum(axis=2)
    nearest = [int(first > second) for first, second in distances]
    clusters = [points[np.equal(nearest, index)] for index in (0, 1)]
    return _Step(distances, nearest, clusters, array([over(each.sum(axis=0), len(each)) for each in clusters]))


def solve(g: _Givens) -> _Solution:
    steps = [_step(g.x, g.centres)]
    while g.level == 3 and (following := _step(g.x, steps[-1].centres)).nearest != steps[-1].nearest:
        steps.append(following)
    last = steps[-1]
    (first, second), path = last.centres, [g.centres, *(step.centres for step in steps)]
    moved = _Solution(first=first, second=second, steps=steps, last=last, path=path)
    if g.level < 3:
        return moved
    deviations = g.x - last.centres[last.nearest]
    return replace(moved, objective=deviations @ deviations, deviations=deviations)


def _sides(points: Array, first: NumberOrArray, second: NumberOrArray) -> list[list[NumberOrArray]]:
    """Of the bisector of the centres. A point on it is on neither side."""
    heights = [np.dot(2 * point - first - second, second - first) for point in points]
    return [[point for point, height in zip(points, heights, strict=True) if sign * height > 0] for sign in (-1, 1)]


def prove(g: _Givens, answer: _Answer) -> bool:
    sides, earlier = _sides(g.x, *g.centres), None
    while g.level == 3 and sides != earlier and sum(map(len, sides)) == len(g.x):
        # Times the product of the sizes, the means are whole.
        (left, right), scale = sides, len(sides[0]) * len(sides[1])
        scaled = _sides(scale * g.x, len(right) * sum(left), len(left) * sum(right))
        earlier, sides = sides, [[point // scale for point in side] for side in scaled]
    balances = (
        proofs.is_zero(sum(point - centre for point in side))
        for side, centre in zip(sides, (answer.first, answer.second), strict=True)
    )
    if sum(map(len, sides)) != len(g.x) or not all(balances):
        return False
    return g.level < 3 or bool(
        answer.objective == sum(over(sum((a - b) ** 2 for a, b in combinations(side, 2)), len(side)) for side in sides)
    )


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 2:
        return clustering.in_the_plane(g.x, s.last.nearest, *s.path)
    return clustering.on_a_line(g.x, s.last.nearest, s.path)


WORDING = r"""
[question]
<% macro pair(point) %>(<<point[0]>>, <<point[1]>>)<% endmacro %>
%% if level == 2
The points are <<points(x)>>.
The centres start at $\mu_1 = <<pair(centres[0])>>$ and $\mu_2 = <<pair(centres[1])>>$.
%% else
The points <<listed(x)>> lie on a line. The centres start at $\mu_1 = <<centres[0]>>$ and $\mu_2 = <<centres[1]>>$.
%% endif
%% if level < 3
Do one step of k-means<<", with Euclidean distance" if level == 2 else "">>: one assignment, then one update. Find the new centres $\mu_1'$ and $\mu_2'$.
%% else
Run k-means until nothing changes. Find the final centres $\mu_1'$ and $\mu_2'$, and the sum $J$ of the squared distances from each point to its centre.
%% endif
[result]
%% if level == 2
$\mu_1' = <<first>>$ and $\mu_2' = <<second>>$
%% else
$\mu_1' = <<first>>$<<"," if level == 3 else " and">> $\mu_2' = <<second>>$<% if level == 3 %> and $J = <<objective>>$<% endif +%>
%% endif
[working]
<% macro mean(cluster) %><% if cluster|length > 1 %>\frac{<<total(cluster)>>}{<<cluster|length>>} = <% endif %><% endmacro %>
%% if level == 2
Compare each point's squared distances to $\mu_1$ and $\mu_2$.<% for point, (a, b) in zip(x, last.distances) %> $$<<pair(point)>>\text{: } <<total((point - centres[0]) ** 2)>> <<"<" if a < b else ">">> <<total((point - centres[1]) ** 2)>>$$<% endfor +%>
%% for cluster in last.clusters
$\mu_<<loop.index>>$ is nearer to <<points(cluster)>>. It moves to their mean: $$\frac{1}{<<cluster|length>>} <<cluster.sum(axis=0)>> = <<last.centres[loop.index0]>>$$
%% endfor
%% else
%% for step, old in zip(steps, path)
The boundary is <<"midway between the centres," if loop.first else "now">> at $\frac{<<decimal(old[0])>> + <<decimal(old[1])>>}{2} = <<decimal(over(old.sum(), 2))>>$. So $\mu_1$ takes <<listed(step.clusters[0])>>, and $\mu_2$ takes <<listed(step.clusters[1])>>.
The centres move to the means, $<<mean(step.clusters[0])>><<step.centres[0] if level == 1 else decimal(step.centres[0])>>$ and $<<mean(step.clusters[1])>><<step.centres[1] if level == 1 else decimal(step.centres[1])>>$.
%% endfor
%% endif
%% if level == 3
The boundary is now at $<<decimal(over(first + second, 2))>>$. No point changes sides, so k-means stops.
Add the squared distances to the final centres: $$<<total(deviations * deviations)>> = <<objective>>$$
%% endif
[check]
%% set sizes = [last.clusters[0]|length, last.clusters[1]|length]
Weighted by their clusters' sizes, the new centres add up to the sum of all the points:
%% if level == 2
$$<<sizes[0]>> <<first>> + <<sizes[1]>> <<second>> = <<x.sum(axis=0)>>$$
%% else
$<<products(sizes, [first, second])>> = <<x.sum()>>$.
%% endif
[mistake]
%% if level == 1
Parting the points at their widest gap. Only the distances to the centres count.
%% elif level == 2
Averaging the old centre in with its points. It only decides who belongs to the cluster.
%% else
Stopping after one step. Once the centres have moved, a point may be nearer to the other one.
%% endif
"""


def _centres(centres: Iterable[NumberOrArray]) -> _Answer:
    first, second = centres
    return _Answer(first=first, second=second)


def _at_the_widest_gap(g: _Givens, s: _Solution) -> _Answer:
    return _centres(over(sum(side), len(side)) for side in np.split(g.x, [np.diff(g.x).argmax() + 1]))


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("first", r"$\mu_1'$"), Ask("second", r"$\mu_2'$"), Ask("objective", "$J$", levels=(3,))),
    mistakes=(
        Mistake(
            "You averaged the old centre in. Take the mean of the points alone.",
            lambda g, s: _centres(
                over(each.sum(axis=0) + old, len(each) + 1)
                for each, old in zip(s.last.clusters, g.centres, strict=True)
            ),
            (1, 2),
        ),
        Mistake(
            "Divide by the size of the cluster, not by the number of all the points.",
            lambda g, s: _centres(over(each.sum(axis=0), len(g.x)) for each in s.last.clusters),
            (1, 2),
        ),
        Mistake("You parted the points at their widest gap. Each goes to its nearer centre.", _at_the_widest_gap, (1,)),
        Mistake("You stopped after one step. A point still changes sides.", lambda g, s: _centres(s.path[1]), (3,)),
        Mistake("You did not square the distances.", lambda g, s: _Answer(objective=sum(abs(s.deviations))), (3,)),
        Mistake(
            "That is the mean squared distance. $J$ is the sum.",
            lambda g, s: _Answer(objective=over(s.objective, len(g.x))),
            (3,),
        ),
    ),
    picture=picture,
)
