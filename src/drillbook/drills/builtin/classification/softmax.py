"""The softmax: logits that are logarithms; a shift and a temperature; the cross-entropy's gradient."""

from fractions import Fraction

from drillbook.drills import values
from drillbook.drills.builtin.classification._shared import TINY
from drillbook.drills.builtin.pictures import classification
from drillbook.drills.dice import Dice, Draws, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, RealNumber, Record
from drillbook.maths.evaluation.approximate import PRECISE, converted
from drillbook.maths.evaluation.exact import Array, Number, array, over, root
from drillbook.maths.printing.latex import combination


class _Givens(Givens):
    bases: Array
    multiples: Array = ABSENT
    shift: int = ABSENT
    temperature: Number = ABSENT
    true_class: int = ABSENT


class _Answer(Record):
    probabilities: Array = ABSENT
    loss: RealNumber = ABSENT
    gradient: Array = ABSENT


class _Solution(_Answer):
    powers: Array
    logits: list[str]
    target: Array = ABSENT
    own: Fraction = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """Each logit is a multiple of the logarithm of a base; at level 2, plus a shift."""
    bases = dice.distinct(1, 6, 3)
    if level == 2:
        given = kept(bases.sum(axis=1) <= 12, bases=bases, shift=dice.pick((-50, -20, -10, 10, 20, 50, 100)))
        return (
            {**each, "bases": each["bases"] ** 2, "temperature": 2} if is_hot else {**each, "temperature": over(1, 2)}
            for each, is_hot in zip(given, dice.coin(), strict=False)
        )
    multiples = dice.pick((1, 1, 1, 2, 3, -1), 3)
    powers = bases.astype(float) ** multiples
    fair = (powers <= 9).all(axis=1) & (powers.sum(axis=1) <= 20) & ((powers < 1).sum(axis=1) <= 1)
    fair &= (powers >= 0.25).all(axis=1) & ((bases > 1) | (multiples == 1)).all(axis=1)
    if level == 1:
        return kept(fair & (multiples != 1).any(axis=1), bases=bases, multiples=multiples)
    return kept(fair & (multiples > 0).all(axis=1), bases=bases, multiples=multiples, true_class=dice.whole(1, 3))


def _shares(weights: Array) -> Array:
    shares: Array = over(weights, sum(weights))
    return shares


def _logs(g: _Givens) -> Array:
    multiples = (1, 1, 1) if g.level == 2 else g.multiples
    return array([PRECISE.ln(base) * multiple for base, multiple in zip(g.bases, multiples, strict=True)])


def solve(g: _Givens) -> _Solution:
    logs = [rf"\ln {base}" if base > 1 else "" for base in g.bases]
    if g.level == 2:
        powers = array([root(base) if g.temperature == 2 else base**2 for base in g.bases])
        logits = [f"{g.shift} + {log}" if log else str(g.shift) for log in logs]
    else:
        powers = array([Fraction(base) ** multiple for base, multiple in zip(g.bases, g.multiples, strict=True)])
        logits = [combination([k], [log]) if log else "0" for k, log in zip(g.multiples, logs, strict=True)]
    p = _shares(powers)
    if g.level < 3:
        return _Solution(probabilities=p, powers=powers, logits=logits)
    target, own = array([int(number == g.true_class) for number in (1, 2, 3)]), p[g.true_class - 1]
    loss = -PRECISE.ln(converted(own, PRECISE))
    return _Solution(
        probabilities=p, loss=loss, gradient=p - target, powers=powers, logits=logits, target=target, own=own
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """From the logits as real numbers; the gradient by difference quotients."""
    z = (_logs(g) + g.shift) / converted(g.temperature, PRECISE) if g.level == 2 else _logs(g)
    exponentials = [PRECISE.exp(logit) for logit in z]
    total = sum(exponentials)
    if g.level < 3:
        pairs = [(each / total, share) for each, share in zip(exponentials, answer.probabilities, strict=True)]
    else:
        true = g.true_class - 1
        loss = PRECISE.ln(total) - z[true]
        totals = (total - exponentials[k] + PRECISE.exp(z[k] + TINY) for k in range(3))
        moved = (PRECISE.ln(each) - z[true] - (TINY if k == true else 0) for k, each in enumerate(totals))
        pairs = [(loss, answer.loss), *zip(((each - loss) / TINY for each in moved), answer.gradient, strict=True)]
    return all(abs(found - converted(claimed, PRECISE)) < 1e-15 for found, claimed in pairs)


WORDING = r"""
[question]
The logits $z$ of classes 1, 2 and 3 are <<listed(logits)>>.
%% if level < 3
Find the softmax probabilities $p$<% if level == 2 %> at the temperature $T = <<temperature>>$<% endif %>.
%% else
The true class is class <<true_class>>. Find the cross-entropy loss $L$ of the softmax, with the natural logarithm, and its gradient $\nabla_z L$ with respect to the logits.
%% endif
[result]
%% if level < 3
$p = <<probabilities>>$
%% else
$L = \ln <<1 / own>>$ (about $<<rounded(loss, 3)>>$) and $\nabla_z L = <<gradient>>$
%% endif
[working]
%% if level == 2
A shift that all logits share cancels out, so drop the $<<shift>>$.
Divide what is left by $T$, and exponentiate. That <<"takes the square root of" if temperature == 2 else "squares">> each number under a logarithm: <% for base, power in zip(bases, powers) %>$<% if base == 1 %>e^{0}<% elif temperature == 2 %>e^{(\ln <<base>>)/2}<% else %>e^{2 \ln <<base>>}<% endif %> = <<power>>$<<"." if loop.last else ", ">><% endfor %>
%% else
Exponentiate each logit: <% for logit, power in zip(logits, powers) %>$e^{<<logit>>} = <<power>>$<<"." if loop.last else ", ">><% endfor %>
%% endif
Divide each by their sum, $<<total(powers)>> = <<powers.sum()>>$: $$p = <<probabilities>>$$
%% if level == 3
The loss is minus the logarithm of the true class's probability: $$L = -\ln <<own>> = \ln <<1 / own>>$$
The gradient is $p$ less the one-hot target: $$<<probabilities>> - <<target>> = <<gradient>>$$
%% endif
[check]
%% if level < 3
They add up to one: $<<total(probabilities)>> = 1$.
%% else
A shared shift leaves the loss alone, so the entries add up to zero: $<<total(gradient)>> = 0$.
%% endif
[mistake]
%% if level == 1
Taking $e^{k \ln a}$ for $ka$. It is $a^k$.
%% elif level == 2
Multiplying by $T$. The logits are divided by it, so a high temperature evens the probabilities out.
%% else
Giving only the true class a gradient. Every logit is in the softmax's denominator.
%% endif
[hint]
%% if level == 3
Give L to three decimal places, or type it exactly, as in ln(23/2).
%% else
Type fractions, or give three significant figures.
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
        Ask("probabilities", "$p$", levels=(1, 2), within=values.tolerance),
        Ask("loss", "$L$", levels=(3,), within=lambda _: values.half_unit(3)),
        Ask("gradient", r"$\nabla_z L$", levels=(3,), within=values.tolerance),
    ),
    mistakes=(
        Mistake(
            "Those are the exponentials. Divide them by their sum.",
            lambda g, s: _Answer(probabilities=s.powers),
            (1, 2),
        ),
        Mistake(
            r"$e^{k \ln a}$ is $a^k$, not $ka$.",
            lambda g, s: _Answer(probabilities=_shares(g.multiples * g.bases)),
            (1,),
        ),
        Mistake(
            "That is a sigmoid of each logit. The softmax divides by one sum over all classes.",
            lambda g, s: _Answer(probabilities=over(s.powers, 1 + s.powers)),
            (1,),
        ),
        Mistake("You left out the temperature.", lambda g, s: _Answer(probabilities=_shares(g.bases)), (2,)),
        Mistake(
            "You multiplied the logits by $T$. Divide them by it.",
            lambda g, s: _Answer(probabilities=_shares(g.bases ** converted(g.temperature, PRECISE))),
            (2,),
        ),
        Mistake("The loss is minus the logarithm, and so is positive.", lambda g, s: _Answer(loss=-s.loss), (3,)),
        Mistake(
            "Subtract the target from $p$, not $p$ from the target.", lambda g, s: _Answer(gradient=-s.gradient), (3,)
        ),
        Mistake("The other logits have a gradient too.", lambda g, s: _Answer(gradient=s.gradient * s.target), (3,)),
        Mistake(
            "That is the gradient by $p$, not by the logits.", lambda g, s: _Answer(gradient=-s.target / s.own), (3,)
        ),
    ),
    picture=lambda g, s: classification.probabilities(s.probabilities, g.true_class if g.level == 3 else 0),
)
