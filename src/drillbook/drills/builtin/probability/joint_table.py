"""A joint probability table: a marginal distribution; a conditional probability; independence."""

from fractions import Fraction

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.probability._shared import divided, split
from drillbook.drills.dice import Dice, Draws, kept, outer
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    joint: Array
    of_x: bool = ABSENT
    x: int = ABSENT
    y: int = ABSENT


class _Answer(Record):
    marginal: Array = ABSENT
    conditional: Number = ABSENT
    product: Array = ABSENT
    independent: bool = ABSENT


class _Solution(_Answer):
    lines: Array = ABSENT
    other: Array = ABSENT
    cell: Fraction = ABSENT
    asked: int = ABSENT
    known: int = ABSENT
    rows: Array = ABSENT
    columns: Array = ABSENT
    gaps: list[list[int]] = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """Rows are the values of X and columns those of Y, both from 0. `of_x` says that X is asked about."""
    if level < 3:
        joint = 2 * split(dice, 50, 9).reshape(-1, 3, 3)
        cell = {"x": dice.whole(0, 2), "y": dice.whole(0, 2)} if level == 2 else {}
        return divided(kept(joint.max(axis=(1, 2)) <= 30, joint=joint, of_x=dice.coin(), **cell), joint=100)
    # The shift keeps the marginals and leaves one column alone, so that one matching cell proves nothing.
    shift = outer(dice.pick([(1, -1)]), dice.distinct(-1, 1, 3)) * dice.whole(1, 4, 1, 1)
    product = outer(split(dice, 10, 2), split(dice, 10, 3))
    fair = (product + shift > 0).all(axis=(1, 2)) & (product[:, 0] != product[:, 1]).all(axis=1)
    return divided(kept(fair, joint=product + shift * dice.whole(0, 1, 1, 1)), joint=100)


def solve(g: _Givens) -> _Solution:
    if g.level == 3:
        rows, columns = g.joint.sum(axis=1), g.joint.sum(axis=0)
        product = np.outer(rows, columns)
        gaps = np.argwhere(product != g.joint).tolist()
        return _Solution(product=product, independent=not gaps, rows=rows, columns=columns, gaps=gaps)
    lines = g.joint if g.of_x else g.joint.T  # one for each value of the variable that is asked about
    marginal, other = lines.sum(axis=1), lines.sum(axis=0)
    if g.level == 1:
        return _Solution(marginal=marginal, lines=lines, other=other)
    asked, known = (g.x, g.y) if g.of_x else (g.y, g.x)
    cell = lines[asked, known]
    conditional = over(cell, other[known])
    return _Solution(
        conditional=conditional, marginal=marginal, lines=lines, other=other, cell=cell, asked=asked, known=known
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """By counting a hundred equally likely outcomes."""
    outcomes = [(x, y) for (x, y), chance in np.ndenumerate(g.joint) for _ in range(int(100 * chance))]
    if g.level == 1:
        seen = [x if g.of_x else y for x, y in outcomes]
        return [seen.count(value) for value in range(3)] == list(100 * answer.marginal)
    if g.level == 2:
        left = [(x, y) for x, y in outcomes if (y == g.y if g.of_x else x == g.x)]
        return bool(answer.conditional * len(left) == left.count((g.x, g.y)))
    # Independence is rank 1, and the marginals fix such a table.
    has_the_marginals = all(proofs.is_zero((answer.product - g.joint).sum(axis=axis)) for axis in (0, 1))
    return (
        has_the_marginals
        and proofs.largest_minor(answer.product) == 1
        and answer.independent == (proofs.largest_minor(g.joint) == 1)
    )


WORDING = r"""
%% set A, B = ("X", "Y") if level == 3 or of_x else ("Y", "X")
%% set line, across = ("row", "column") if A == "X" else ("column", "row")
[question]
$X$ and $Y$ have these joint probabilities.
$$<<table(joint, ["X{=}0", "X{=}1", "X{=}2"][:joint|length], ["", "Y{=}0", "Y{=}1", "Y{=}2"])>>$$
%% if level == 1
Find the marginal distribution of $<<A>>$: the probabilities of $0$, $1$ and $2$, in that order.
%% elif level == 2
Find $P(<<A>> = <<asked>> \mid <<B>> = <<known>>)$.
[hint]
Give a fraction, or a decimal to three significant figures.
%% else
Which table would independent variables with the same marginals have? Are $X$ and $Y$ independent?
%% endif
[result]
%% if level == 1
$<<decimal(marginal[0])>>$, $<<decimal(marginal[1])>>$ and $<<decimal(marginal[2])>>$
%% elif level == 2
The probability is $<<conditional>>$<<also(conditional)>>.
%% else
$$<<decimals(product)>>$$ <<"Yes, they are independent." if independent else "No, they are not independent.">>
%% endif
[working]
%% if level == 1
%% for value in range(3)
<% if loop.first %>Add over all values of $<<B>>$, <<"along" if of_x else "down">> each <<line>>. <% endif %>The <<["first", "second", "third"][value]>> <<line>> gives $P(<<A>> = <<value>>) = <<decimal_sum(lines[value])>> = <<decimal(marginal[value])>>$.
%% endfor
%% elif level == 2
Only the <<across>> $<<B>> = <<known>>$ is still possible. Its total is $<<decimal_sum(lines.T[known])>> = <<decimal(other[known])>>$.
Take the share of that total which has $<<A>> = <<asked>>$: $$\frac{P(X = <<x>>, Y = <<y>>)}{P(<<B>> = <<known>>)} = \frac{<<decimal(cell)>>}{<<decimal(other[known])>>} = <<conditional>>$$
%% else
The rows add up to $<<decimal(rows[0])>>$ and $<<decimal(rows[1])>>$, and the columns to $<<decimal(columns[0])>>$, $<<decimal(columns[1])>>$ and $<<decimal(columns[2])>>$.
Under independence each cell is its row's total times its column's, starting with $<<decimal_product([rows[0], columns[0]])>> = <<decimal(product[0, 0])>>$.
%% if independent
All six products match the given table.
%% else
%% set x, y = gaps[0]
For $X = <<x>>$ and $Y = <<y>>$ the product is $<<decimal(product[x, y])>>$, but the given table has $<<decimal(joint[x, y])>>$. One such cell is enough.
%% endif
%% endif
[check]
%% if level == 1
A distribution adds up to one: $<<decimal_sum(marginal)>> = 1$.
%% elif level == 2
The shares of that <<across>> add up to one: $<<total(over(lines.T[known], other[known]))>> = 1$.
%% else
Independence makes the rows proportional. Top over bottom, the given columns have <<listed(over(joint[0], joint[1]))>>.
%% endif
[mistake]
%% if level == 1
Adding up the <<across>>s, which gives the distribution of $<<B>>$.
%% elif level == 2
Dividing by the total of the <<line>>. What stands after the bar is known, and its probability is the divisor.
%% else
Stopping at one cell that matches. Independence needs all of them.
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
        Ask("marginal", "marginal", levels=(1,)),
        Ask("conditional", "probability", levels=(2,), within=values.tolerance),
        Ask("product", "table", levels=(3,)),
        Ask("independent", "independent", levels=(3,)),
    ),
    mistakes=(
        Mistake("That is the distribution of the other variable.", lambda g, s: _Answer(marginal=s.other), (1,)),
        Mistake("You averaged the cells. Add them.", lambda g, s: _Answer(marginal=over(s.marginal, 3)), (1,)),
        Mistake(
            "You conditioned on the wrong variable.",
            lambda g, s: _Answer(conditional=over(s.cell, s.marginal[s.asked])),
            (2,),
        ),
        Mistake(
            "That is the joint probability. Divide it by that of the condition.",
            lambda g, s: _Answer(conditional=s.cell),
            (2,),
        ),
        Mistake(
            "That is the marginal, which ignores the condition.",
            lambda g, s: _Answer(conditional=s.marginal[s.asked]),
            (2,),
        ),
        Mistake("Some cells match their products, but all of them must.", lambda g, s: _Answer(independent=True), (3,)),
        Mistake(
            "Every cell is its row's total times its column's, and that is independence.",
            lambda g, s: _Answer(independent=False),
            (3,),
        ),
    ),
)
