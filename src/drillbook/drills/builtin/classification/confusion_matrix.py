"""The confusion matrix: precision and recall; F1 at a threshold; three classes."""

from fractions import Fraction

import numpy as np

from drillbook.drills import values
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    counts: Array = ABSENT
    rows_are_true: bool = ABSENT
    scores: Array = ABSENT
    labels: Array = ABSENT
    threshold: Fraction = ABSENT
    chosen_class: int = ABSENT


class _Answer(Record):
    precision: Number = ABSENT
    recall: Number = ABSENT
    f1: Number = ABSENT
    macro_recall: Number = ABSENT


class _Solution(_Answer):
    table: Array = ABSENT
    k: int = ABSENT
    right: Array = ABSENT
    precisions: Array = ABSENT
    recalls: Array = ABSENT
    positives: Array = ABSENT
    negatives: Array = ABSENT
    tp: int = ABSENT
    fp: int = ABSENT
    fn: int = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """Books differ on which way round the matrix goes, so both ways come."""
    if level == 2:
        tenths, labels, cut = dice.distinct(1, 9, 8), dice.whole(0, 1, 8), dice.whole(3, 7)
        called = tenths >= cut[:, None]
        tp, fp, fn = (called * labels).sum(axis=1), (called > labels).sum(axis=1), (called < labels).sum(axis=1)
        fair = (tp > 0) & (fp + fn <= 3) & (fp != fn) & (tenths == cut[:, None]).any(axis=1)
        given = kept(fair & (tp + fn >= 2) & (tp + fn <= 6), scores=tenths, labels=labels, threshold=cut)
        return ({**g, "scores": over(g["scores"], 10), "threshold": over(g["threshold"], 10)} for g in given)
    rows_are_true = dice.coin()
    if level == 1:
        counts = dice.whole(1, 12, 2, 2) + dice.whole(2, 18, 2, 1) * np.eye(2, dtype=int)
        return kept(counts[:, 0, 1] != counts[:, 1, 0], counts=counts, rows_are_true=rows_are_true)
    counts = dice.whole(0, 3, 3, 3) + dice.whole(2, 6, 3, 1) * np.eye(3, dtype=int)
    sizes = counts.sum(axis=2)
    fair = np.lcm.reduce(sizes // np.gcd(sizes, np.einsum("bii->bi", counts)), axis=1) <= 20
    counts = np.where(rows_are_true[:, None, None], counts, counts.transpose(0, 2, 1))
    return kept(fair, counts=counts, rows_are_true=rows_are_true, chosen_class=dice.whole(1, 3))


def solve(g: _Givens) -> _Solution:
    if g.level == 2:
        positives, negatives = g.scores[g.labels == 1], g.scores[g.labels == 0]
        hits, alarms, misses = (
            positives[positives >= g.threshold],
            negatives[negatives >= g.threshold],
            positives[positives < g.threshold],
        )
        tp, fp, fn = len(hits), len(alarms), len(misses)
        P, R = Fraction(tp, tp + fp), Fraction(tp, tp + fn)
        return _Solution(
            precision=P, recall=R, f1=2 * P * R / (P + R), positives=positives, negatives=negatives, tp=tp, fp=fp, fn=fn
        )
    table, k = g.counts if g.rows_are_true else g.counts.T, g.chosen_class - 1 if g.level == 3 else 0
    right = table.diagonal()
    precisions, recalls = over(right, table.sum(axis=0)), over(right, table.sum(axis=1))
    return _Solution(
        precision=precisions[k],
        recall=recalls[k],
        macro_recall=over(sum(recalls), len(table)),
        table=table,
        k=k,
        right=right,
        precisions=precisions,
        recalls=recalls,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """By counting the examples one by one."""
    if g.level == 2:
        truly = {index for index, label in enumerate(g.labels) if label}
        called = {index for index, score in enumerate(g.scores) if not score < g.threshold}
        return bool(answer.f1 * (len(truly) + len(called)) == 2 * len(truly & called))
    examples = [at if g.rows_are_true else at[::-1] for at, count in np.ndenumerate(g.counts) for _ in range(count)]

    def share_right(side: int, number: int) -> Fraction:
        outcomes = [pair[0] == pair[1] for pair in examples if pair[side] == number]
        return Fraction(sum(outcomes), len(outcomes))

    if g.level == 1:
        return bool((answer.precision, answer.recall) == (share_right(1, 0), share_right(0, 0)))
    mean = sum(share_right(0, number) for number in range(3)) / 3
    return bool((answer.precision, answer.macro_recall) == (share_right(1, g.chosen_class - 1), mean))


WORDING = r"""
[question]
%% if level == 2
A classifier gives the examples of the positive class the scores <% for s in positives %>$<<decimal(s)>>$<<"." if loop.last else ", ">><% endfor %>
Those of the negative class get <% for s in negatives %>$<<decimal(s)>>$<<"." if loop.last else ", ">><% endfor %>
It predicts positive when the score is at least $<<decimal(threshold)>>$. Find the $F_1$ score of the positive class.
%% else
%% set by_truth, by_prediction = ("row", "column") if rows_are_true else ("column", "row")
In this confusion matrix the rows are the <<"true" if rows_are_true else "predicted">> classes and the columns the <<"predicted" if rows_are_true else "true">> ones, both in the order <<"positive, negative" if level == 1 else "1, 2, 3">>.
$$<<counts>>$$
%% if level == 1
Find the precision and the recall of the positive class.
%% else
Find the precision of class <<chosen_class>>, and the macro-averaged recall.
%% endif
%% endif
[result]
%% if level == 2
$F_1 = <<f1>>$<<also(f1)>>
%% else
Precision $<<precision>>$<<also(precision)>>, <% if level == 1 %>recall $<<recall>>$<<also(recall)>><% else %>macro-averaged recall $<<macro_recall>>$<<also(macro_recall)>><% endif %>
%% endif
[working]
%% if level == 1
Precision is the share of the predicted positives that are right. The predicted positives are the first <<by_prediction>>: $$\frac{TP}{TP + FP} = \frac{<<right[0]>>}{<<total(table.T[0])>>} = <<precision>>$$
Recall is the share of the positive class that is found. That class is the first <<by_truth>>: $$\frac{TP}{TP + FN} = \frac{<<right[0]>>}{<<total(table[0])>>} = <<recall>>$$
%% elif level == 2
Of the positive examples, the threshold accepts $TP = <<tp>>$ and misses $FN = <<fn>>$. Of the negative ones it accepts $FP = <<fp>>$.
The precision is $P = \frac{<<tp>>}{<<tp>> + <<fp>>} = <<precision>>$, and the recall is $R = \frac{<<tp>>}{<<tp>> + <<fn>>} = <<recall>>$.
$F_1$ is their harmonic mean: $$F_1 = \frac{2PR}{P + R} = \frac{2 \cdot <<precision>> \cdot <<recall>>}{<<precision>> + <<recall>>} = <<f1>>$$
%% else
The examples predicted as class <<chosen_class>> are <<by_prediction>> <<chosen_class>>. Its precision is the share of them on the diagonal: $$\frac{<<right[k]>>}{<<total(table.T[k])>>} = <<precision>>$$
Each class's recall is its diagonal entry over the sum of its <<by_truth>>: <% for hits, row in zip(right, table) %>$<<quotient(hits, row.sum())>>$<<"." if loop.last else ", ">><% endfor %>
The macro average counts every class alike: $$\frac{1}{3} \left(<<total(recalls)>>\right) = <<macro_recall>>$$
%% endif
[check]
%% if level == 1
There are <<"more" if precision < recall else "fewer">> false positives ($<<table[1, 0]>>$) than false negatives ($<<table[0, 1]>>$), so the precision is the <<"lower" if precision < recall else "higher">>.
%% elif level == 2
Straight from the counts, $\frac{2TP}{2TP + FP + FN}$ is $\frac{<<2 * tp>>}{<<total([2 * tp, fp, fn])>>} = <<f1>>$.
%% else
The average lies between the lowest recall, $<<recalls.min()>>$, and the highest, $<<recalls.max()>>$.
%% endif
[mistake]
%% if level == 1
Assuming which way round the matrix is. Books differ, and the other way swaps precision and recall.
%% elif level == 2
Taking the plain mean of precision and recall. The harmonic mean lies nearer the lower one.
%% else
Pooling the counts of all classes. That is the micro average, which is just the accuracy.
%% endif
"""


def _accuracy(s: _Solution) -> Number:
    return Fraction(s.table.trace(), s.table.sum())


def _without_the_tie(g: _Givens, s: _Solution) -> _Answer:
    tp = s.tp - 1 if g.threshold in s.positives else s.tp
    return _Answer(f1=over(2 * tp, 2 * s.tp + s.fp + s.fn - 1))


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(
        Ask("precision", "precision", levels=(1, 3), within=values.tolerance),
        Ask("recall", "recall", levels=(1,), within=values.tolerance),
        Ask("f1", "$F_1$", levels=(2,), within=values.tolerance),
        Ask("macro_recall", "macro recall", levels=(3,), within=values.tolerance),
    ),
    mistakes=(
        Mistake(
            "That is the recall. Precision divides by the predicted count.",
            lambda g, s: _Answer(precision=s.recall),
            (1, 3),
        ),
        Mistake(
            "That is the precision. Recall divides by the true count.", lambda g, s: _Answer(recall=s.precision), (1,)
        ),
        Mistake("That is the accuracy.", lambda g, s: _Answer(precision=_accuracy(s), recall=_accuracy(s)), (1,)),
        Mistake(
            "That is the plain mean, not the harmonic one.",
            lambda g, s: _Answer(f1=over(s.precision + s.recall, 2)),
            (2,),
        ),
        Mistake("You left out the factor $2$.", lambda g, s: _Answer(f1=over(s.f1, 2)), (2,)),
        Mistake("A score equal to the threshold is predicted positive.", _without_the_tie, (2,)),
        Mistake(
            "That is the micro average. Average the three recalls.",
            lambda g, s: _Answer(macro_recall=_accuracy(s)),
            (3,),
        ),
        Mistake("You averaged the precisions.", lambda g, s: _Answer(macro_recall=over(sum(s.precisions), 3)), (3,)),
    ),
    picture=lambda g, s: classification.threshold(g.scores, g.labels, g.threshold) if g.level == 2 else "",
)
