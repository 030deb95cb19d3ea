"""Naive Bayes: from probabilities; from counts; with Laplace smoothing."""

from fractions import Fraction
from math import prod

import numpy as np

from drillbook.drills import values
from drillbook.drills.dice import Batch, Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, Number, array, over


class _Givens(Givens):
    prior: Fraction = ABSENT
    likelihoods: Array = ABSENT
    emails: Array = ABSENT
    counts: Array = ABSENT
    present: Array = ABSENT
    message: Array = ABSENT


class _Answer(Record):
    posterior: Number


class _Solution(_Answer):
    scores: Array
    priors: Array
    tops: Array
    bottoms: Array
    factors: Array


def draw(dice: Dice, level: int) -> Draws:
    """In each table a row is a word; the first column is for spam and the second for ham."""
    if level == 3:
        counts, message = dice.whole(0, 4, 3, 2), np.sort(dice.distinct(0, 2, 2))
        used, totals = np.take_along_axis(counts, message[:, :, None], axis=1), counts.sum(axis=1)
        emails = dice.distinct(2, 4, 2)
        weights = emails * (used + 1).prod(axis=1) * (totals[:, ::-1] + 3) ** 2
        fair = (
            ((used == 0).sum(axis=(1, 2)) == 1) & (totals[:, 0] != totals[:, 1]) & (counts.sum(axis=2) > 0).all(axis=1)
        )
        fair &= ((totals >= emails) & (totals >= 3) & (totals <= 7)).all(axis=1) & _is_simple(weights)
        return kept(fair, emails=emails, counts=counts, message=message)
    present = dice.shuffled(dice.pick([(1, 0), (1, 0), (1, 1)]), 1)
    emails = dice.pick((4, 5, 6, 8, 10, 12), 2) if level == 2 else np.full((dice.size, 2), 10)
    counts, prior = dice.whole(1, 9, 2, 2), dice.pick((1, 2, 3, 4, 6, 7, 8))
    seen = np.where(present[:, :, None], counts, emails[:, None] - counts).prod(axis=1)
    is_evidence = counts[:, :, 0] * emails[:, 1:] != counts[:, :, 1] * emails[:, :1]
    fair = (counts < emails[:, None]).all(axis=(1, 2)) & is_evidence.all(axis=1)
    if level == 2:
        return kept(fair & _is_simple(seen * emails[:, ::-1]), emails=emails, counts=counts, present=present)
    fair &= _is_simple(seen * np.stack([prior, 10 - prior], axis=1))
    given = kept(fair, prior=prior, likelihoods=counts, present=present)
    return ({**g, "prior": over(g["prior"], 10), "likelihoods": over(g["likelihoods"], 10)} for g in given)


def _is_simple(weights: Batch) -> Batch:
    """Whether each pair's shares of its sum have a small denominator."""
    return np.asarray(weights.sum(axis=1) <= 50 * np.gcd.reduce(weights, axis=1))


def _posterior(priors: int | Array, factors: Array) -> Fraction:
    spam, ham = priors * factors.prod(axis=0)
    return Fraction(spam, spam + ham)


def solve(g: _Givens) -> _Solution:
    priors = array([g.prior, 1 - g.prior]) if g.level == 1 else over(g.emails, sum(g.emails))
    if g.level == 3:
        tops, bottoms = g.counts[list(g.message)] + 1, g.counts.sum(axis=0) + 3
    else:
        tops, bottoms = (g.likelihoods, array([1, 1])) if g.level == 1 else (g.counts, g.emails)
        tops = array([row if is_in else bottoms - row for row, is_in in zip(tops, g.present, strict=True)])
    factors = over(tops, bottoms)
    scores = priors * factors.prod(axis=0)
    return _Solution(
        posterior=over(scores[0], sum(scores)),
        scores=scores,
        priors=priors,
        tops=tops,
        bottoms=bottoms,
        factors=factors,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """The posterior odds are the prior odds times each word's likelihood ratio."""
    odds = g.prior / (1 - g.prior) if g.level == 1 else Fraction(*g.emails)
    if g.level == 3:
        spam, ham = ([*np.repeat(range(3), list(column)), *range(3)] for column in g.counts.T)
        ratios = [Fraction(spam.count(word) * len(ham), ham.count(word) * len(spam)) for word in g.message]
    else:
        rows = g.likelihoods if g.level == 1 else [list(map(Fraction, row, g.emails)) for row in g.counts]
        ratios = [s / h if is_in else (1 - s) / (1 - h) for (s, h), is_in in zip(rows, g.present, strict=True)]
    return bool(answer.posterior == (1 - answer.posterior) * odds * prod(ratios))


WORDING = r"""
%% set words = ("offer", "report", "today")
[question]
%% set show = decimal if level == 1 else p
%% if level == 1
An email is spam with probability $<<decimal(prior)>>$, and otherwise ham (not spam). The table has the probability that an email of each class contains each word.
%% elif level == 2
A training set has $<<emails[0]>>$ spam and $<<emails[1]>>$ ham (not spam) emails. The table counts those that contain each word.
%% else
A training set has $<<emails[0]>>$ spam and $<<emails[1]>>$ ham (not spam) emails. The table counts how often each word of the whole vocabulary occurs in them.
%% endif
$$\begin{bmatrix} & \text{spam} & \text{ham} <% for word, row in zip(words, likelihoods if level == 1 else counts) %>\\ \text{<<word>>} & <<show(row[0])>> & <<show(row[1])>> <% endfor %>\end{bmatrix}$$
%% if level < 3
A new email contains <% if present.all() %>both words<% else %>“<<words[present.argmax()]>>” but not “<<words[present.argmin()]>>”<% endif %>. Find the probability that it is spam, by naive Bayes with each word present or absent<% if level == 2 %>. Estimate all probabilities from the counts, with no smoothing<% endif %>.
%% else
Find the probability that the email “<<words[message[0]]>> <<words[message[1]]>>” is spam, by multinomial naive Bayes. Use Laplace (add-one) smoothing for the words, but not for the priors.
%% endif
[result]
$P(\text{spam} \mid \text{email}) = <<posterior>>$<<also(posterior)>>
[working]
%% if level > 1
The priors are the shares of the emails: $<<priors[0]>>$ for spam and $<<priors[1]>>$ for ham.
%% endif
%% if level == 3
Add $1$ to each count, and so $3$ to each class's total of words: $<<bottoms[0] - 3>> + 3 = <<bottoms[0]>>$ for spam and $<<bottoms[1] - 3>> + 3 = <<bottoms[1]>>$ for ham.
%% elif not present.all()
%% set absent = present.argmin()
A missing word is evidence too. <% if level == 1 %>The probability of no “<<words[absent]>>” is<% else %>The emails without “<<words[absent]>>” number<% endif %> <% for k in (0, 1) %>$<<bottoms[k]>> - <<show(bottoms[k] - tops[absent, k])>> = <<show(tops[absent, k])>>$ in <<("spam and ", "ham.")[k]>><% endfor %>
%% endif
%% for k in (0, 1)
<<("Multiply the prior by one factor for each word. For spam:", "For ham:")[k]>> $$<<show(priors[k])>><% for top in tops.T[k] %> \cdot <% if level == 1 %><<decimal(top)>><% else %>\frac{<<top>>}{<<bottoms[k]>>}<% endif %><% endfor %> = <<show(scores[k])>>$$
%% endfor
%% set spam, ham = posterior.numerator, posterior.denominator - posterior.numerator
%% if level == 1
Divide the first by the sum of both: $$\frac{<<show(scores[0])>>}{<<show(scores[0])>> + <<show(scores[1])>>} = <<posterior>>$$
%% else
These are in the ratio $<<spam>>$ to $<<ham>>$. Divide the first by the sum of both: $$\frac{<<spam>>}{<<spam>> + <<ham>>} = <<posterior>>$$
%% endif
[check]
The prior odds times each word's likelihood ratio are $<<over(priors[0], priors[1])>><% for row in factors %> \cdot <<over(row[0], row[1])>><% endfor %> = <<over(scores[0], scores[1])>>$, and odds of $<<spam>>$ to $<<ham>>$ are a probability of $<<posterior>>$.
[mistake]
%% if level == 3
Adding $1$ to the counts but not the vocabulary's size to the totals. Then the words' probabilities add up to more than $1$.
%% elif present.all()
Stopping at the product for spam. It is a joint probability, and must be divided by the sum over both classes.
%% else
Skipping the missing word. Its absence has a probability in each class too.
%% endif
"""


def _present_words_only(g: _Givens, s: _Solution) -> _Answer | None:
    return None if all(g.present) else _Answer(posterior=_posterior(s.priors, s.factors[g.present == 1]))


KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("posterior", r"$P(\text{spam} \mid \text{email})$", within=values.tolerance),),
    mistakes=(
        Mistake(
            "That is the joint probability. Divide it by the sum for both classes.",
            lambda g, s: _Answer(posterior=s.scores[0]),
        ),
        Mistake("You left out the priors.", lambda g, s: _Answer(posterior=_posterior(1, s.factors))),
        Mistake("That is the probability of ham.", lambda g, s: _Answer(posterior=1 - s.posterior)),
        Mistake("That is the prior. The words change it.", lambda g, s: _Answer(posterior=s.priors[0])),
        Mistake("You skipped the missing word. Its absence is evidence too.", _present_words_only, (1, 2)),
        Mistake(
            "You did not smooth, so one zero count decided everything.",
            lambda g, s: _Answer(posterior=_posterior(s.priors, s.tops - 1)),
            (3,),
        ),
        Mistake(
            "Add the size of the vocabulary, $3$, to each class's total.",
            lambda g, s: _Answer(posterior=_posterior(s.priors, over(s.tops, s.bottoms - 3))),
            (3,),
        ),
    ),
    largest=200,
)
