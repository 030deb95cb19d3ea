"""Backpropagation: one neuron; a value used twice; two layers with ReLU."""

import cmath
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from drillbook.drills.builtin.pictures import networks
from drillbook.drills.dice import Dice, Draws, dot, kept, largest, times
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, NumberOrArray, Record, fields_of
from drillbook.maths.evaluation.exact import Array, Number, over


class _Givens(Givens):
    w: int = ABSENT
    W: Array = ABSENT
    x: NumberOrArray
    v: NumberOrArray = ABSENT
    y: int
    shift: int = ABSENT
    odds: Fraction = ABSENT


class _Answer(Record):
    """A name that starts with d is the slope of the loss with respect to the rest of the name."""

    dw: Number = ABSENT
    db: Number = ABSENT
    dW: Array = ABSENT
    dv: NumberOrArray = ABSENT


class _Solution(_Answer):
    error: Number
    a: Number = ABSENT
    h: NumberOrArray = ABSENT
    da: int = ABSENT
    dh: NumberOrArray = ABSENT
    z: Array = ABSENT
    dz: Array = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    """At level 1 the bias is shift + ln(odds), so that z = ln(odds) and the sigmoid comes out."""
    if level == 1:
        w, x, y = dice.nonzero(3), dice.pick((-4, -3, -2, 2, 3, 4)), dice.whole(0, 1)
        odds = dice.pick([(1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (1, 3), (1, 4)])
        drawn = kept((abs(w * x) <= 9) & (w != x), w=w, x=x, y=y, shift=-w * x, odds=odds)
        return ({**given, "odds": Fraction(*given["odds"])} for given in drawn)
    error = dice.pick((-4, -3, -2, 2, 3, 4))
    if level == 2:
        w, x, v = dice.nonzero(2), dice.pick((-3, -2, -1, 2, 3)), dice.nonzero(3)
        y = v * (w * x) ** 2 + w * x - error
        return kept(np.isin(abs(w * x), (2, 3, 4)) & (abs(y) <= 20), w=w, x=x, v=v, y=y)
    W, x, v = dice.whole(-2, 2, 3, 2), dice.nonzero(3, 2), dice.nonzero(3, 3)
    z = times(W, x)
    y = dot(v, np.maximum(z, 0)) - error
    one_shut = ((z < 0).sum(axis=1) == 1) & z.all(axis=1)
    return kept(one_shut & (largest(z) <= 6) & (abs(y) <= 9) & (x[:, 0] != x[:, 1]), W=W, x=x, v=v, y=y)


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        a = g.odds / (1 + g.odds)
        dz = (a - g.y) * a * (1 - a)
        return _Solution(dw=dz * g.x, db=dz, a=a, error=a - g.y)
    if g.level == 2:
        h = g.w * g.x
        error = g.v * h * h + h - g.y
        da = error * g.v
        dh = da * 2 * h + error
        return _Solution(dw=dh * g.x, dv=error * h * h, h=h, a=h * h, error=error, da=da, dh=dh)
    z = g.W @ g.x
    h = np.maximum(z, 0)
    error = g.v @ h - g.y
    dh = error * g.v
    passed = np.where(z > 0, dh, 0)
    return _Solution(dW=np.outer(passed, g.x), dv=error * h, z=z, h=h, error=error, dh=dh, dz=passed)


def _loss(g: _Givens, weights: Mapping[str, NumberOrArray]) -> complex:
    if g.level == 1:
        output: complex = 1 / (1 + cmath.exp(-weights["w"] * g.x - weights["b"]))
    elif g.level == 2:
        output = np.polyval([weights["v"], 1, 0], weights["w"] * g.x).item()
    else:
        output = sum(v * z for v, z in zip(weights["v"], weights["W"] @ g.x, strict=True) if z.real > 0)
    return (output - g.y) ** 2 / 2


def prove(g: _Givens, answer: _Answer) -> bool:
    """With no backward pass: a tiny imaginary step in one weight gives its slope to 15 digits."""
    step = 1e-20
    bias = g.shift + cmath.log(g.odds) if g.level == 1 else ABSENT
    weights = {"w": g.w, "b": bias, "W": g.W, "v": g.v}
    for name, slopes in {"w": answer.dw, "b": answer.db, "W": answer.dW, "v": answer.dv}.items():
        for place, slope in () if slopes is ABSENT else np.ndenumerate(slopes):
            moved = np.array(weights[name], dtype=complex)
            moved[place] += step * 1j
            if abs(_loss(g, weights | {name: moved}).imag / step - slope) > 1e-9:
                return False
    return True


def picture(g: _Givens, s: _Solution) -> str:
    loss = over(s.error**2, 2)
    if g.level == 1:
        z = "0" if g.odds == 1 else f"ln {g.odds}" if g.odds > 1 else f"-ln {1 / g.odds}"
        b = f"{g.shift}+{z}".replace("+-", "-").removesuffix("+0")
        values = {"w": g.w, "x": g.x, "b": b, "z": z, "a": s.a, "L": loss}
        return networks.neuron(values, {"w": s.dw, "b": s.db, "z": s.db, "a": s.error, "L": 1})
    values = {"x": g.x, "h": s.h, "ŷ": g.y + s.error, "L": loss}
    slopes = {"h": s.dh, "ŷ": s.error, "L": 1}
    if g.level == 2:
        values |= {"w": g.w, "v": g.v, "a": s.a}
        return networks.skip_connection(values, slopes | {"w": s.dw, "v": s.dv, "a": s.da})
    return networks.two_layers(values | {"z": s.z}, slopes | {"z": s.dz})


WORDING = r"""
<% macro by(name) %>\frac{\partial L}{\partial <<name>>}<% endmacro %>
[question]
%% if level == 1
%% set z = "0" if odds == 1 else "\\ln " ~ odds if odds > 1 else "-\\ln " ~ 1 / odds
%% set b = shift if odds == 1 else total([shift, z])
A neuron computes $z = wx + b$ and $a = \sigma(z)$, where $\sigma$ is the logistic sigmoid. The loss is $L = \frac{1}{2}(a - y)^2$.
Find $<<by("w")>>$ and $<<by("b")>>$ as fractions, for $w = <<w>>$, $b = <<b>>$, $x = <<x>>$ and $y = <<y>>$.
%% elif level == 2
A network with a skip connection computes $h = wx$, then $a = h^2$, then $\hat y = va + h$. The loss is $L = \frac{1}{2}(\hat y - y)^2$.
Find $<<by("w")>>$ and $<<by("v")>>$ for $w = <<w>>$, $v = <<v>>$, $x = <<x>>$ and $y = <<y>>$.
%% else
A network computes $z = Wx$, then $h = \operatorname{ReLU}(z)$, then $\hat y = v^Th$. The loss is $L = \frac{1}{2}(\hat y - y)^2$.
$$W = <<W>>, \quad v = <<v>>$$
Find $<<by("W")>>$, in the shape of $W$, and $<<by("v")>>$ for $x = (<<x[0]>>, <<x[1]>>)^T$ and $y = <<y>>$.
%% endif
[result]
%% if level == 1
$<<by("w")>> = <<dw>>$ and $<<by("b")>> = <<db>>$
%% else
$<<by("w" if level == 2 else "W")>> = <<dw if level == 2 else dW>>$ and $<<by("v")>> = <<dv>>$
%% endif
[working]
%% if level == 1
Forwards: $z = <<z>>$, as $wx = <<p(w)>> \cdot <<p(x)>> = <<w * x>>$. So $e^{-z} = <<1 / odds>>$, and $a = \frac{1}{1 + e^{-z}} = <<a>>$.
Backwards, from the loss: $<<by("a")>> = a - y = <<error>>$.
The sigmoid's slope is $a(1 - a) = <<a * (1 - a)>>$. Multiply: $$<<by("z")>> = <<error>> \cdot <<a * (1 - a)>> = <<db>>$$
The bias is only added, so it gets the same slope. For the weight, multiply by $x$: $$<<by("w")>> = <<db>> \cdot <<p(x)>> = <<dw>>$$
%% elif level == 2
Forwards: $h = <<h>>$, $a = <<a>>$ and $\hat y = <<v>> \cdot <<a>> + <<p(h)>> = <<y + error>>$.
Backwards, from the loss: $<<by("\\hat{y}")>> = \hat y - y = <<error>>$.
In the product $va$, each factor gets this slope times the other: $<<by("v")>> = <<error>> \cdot <<a>> = <<dv>>$ and $<<by("a")>> = <<error>> \cdot <<p(v)>> = <<da>>$.
$h$ is used twice, so add its two paths: through $a$, with the slope $2h = <<2 * h>>$, and straight to $\hat y$. $$<<by("h")>> = <<da>> \cdot <<p(2 * h)>> + <<p(error)>> = <<dh>>$$
Multiply by $x$: $<<by("w")>> = <<dh>> \cdot <<p(x)>> = <<dw>>$.
%% else
Forwards: $$z = <<z>>, \quad h = <<h>>$$ So $\hat y = <<products(v[z > 0], z[z > 0])>> = <<y + error>>$.
Backwards, from the loss: $<<by("\\hat{y}")>> = <<y + error>> - <<p(y)>> = <<error>>$. Multiply this by $h$ and by $v$: $$<<by("v")>> = <<dv>>, \quad <<by("h")>> = <<dh>>$$
Unit <<z.tolist().index(z.min()) + 1>> is shut, as $<<z.min()>> < 0$, so it passes no slope back. The others pass theirs unchanged: $$<<by("z")>> = <<dz>>$$
Each entry of $W$ gets its unit's slope times its input: $$<<dz>> <<x.reshape(1, 2)>> = <<dW>>$$
%% endif
[check]
%% if level == 1
The output is too <<"high" if error > 0 else "low">> and a larger bias raises it, so $<<by("b")>>$ must be <<"positive" if error > 0 else "negative">>. The sigmoid's slope is at most $\frac{1}{4}$, so the size is at most $\frac{1}{4} \cdot <<error|abs>> = <<error|abs / 4>>$.
%% elif level == 2
As a function of $w$, the output is $<<combination([v * x * x, x], ["w^2", "w"])>>$. Its slope is $<<combination([2 * v * x * x, x], ["w", ""])>>$, here $<<2 * v * x * x * w + x>>$. Times the error: $<<2 * v * x * x * w + x>> \cdot <<p(error)>> = <<dw>>$.
%% else
Scaling $W$ up does the same to $\hat y$ as scaling $v$ up. So each weight times its slope, summed over $W$, equals that sum over $v$: $<<total((W * dW).ravel()|list|select)>> = <<total((v * dv)|list|select)>>$.
%% endif
[mistake]
%% if level == 1
Leaving out the sigmoid's slope. It cancels under the cross-entropy loss, but not under a squared error.
%% elif level == 2
Following only one path back to $h$. The slopes of all its uses add up.
%% else
Passing a slope back through a ReLU whose input was negative.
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
        Ask("dw", r"$\partial L / \partial w$", levels=(1, 2)),
        Ask("db", r"$\partial L / \partial b$", levels=(1,)),
        Ask("dW", r"$\partial L / \partial W$", levels=(3,)),
        Ask("dv", r"$\partial L / \partial v$", levels=(2, 3)),
    ),
    mistakes=(
        Mistake(
            "The sign is reversed. The slope of the loss is the output minus the target.",
            lambda g, s: _Answer(
                **{name: -slope for name, slope in fields_of(s).items() if name in _Answer.__struct_fields__}
            ),
        ),
        Mistake("You left out the sigmoid's slope.", lambda g, s: _Answer(dw=s.error * g.x, db=s.error), (1,)),
        Mistake("The slope of $wx$ with respect to $w$ is $x$, not $w$.", lambda g, s: _Answer(dw=s.db * g.w), (1,)),
        Mistake(
            "You left out the path from $h$ straight to the output.",
            lambda g, s: _Answer(dw=s.dw - s.error * g.x),
            (2,),
        ),
        Mistake("You left out the path through $a$.", lambda g, s: _Answer(dw=s.error * g.x), (2,)),
        Mistake("That is the slope at $h$. Multiply it by $x$.", lambda g, s: _Answer(dw=s.dh), (2,)),
        Mistake("You passed a slope through the shut ReLU.", lambda g, s: _Answer(dW=np.outer(s.dh, g.x)), (3,)),
        Mistake("You left out the weights $v$.", lambda g, s: _Answer(dW=np.outer(s.error * np.sign(s.h), g.x)), (3,)),
        Mistake("$v$ multiplies $h$, the value after the ReLU, not $z$.", lambda g, s: _Answer(dv=s.error * s.z), (3,)),
    ),
    picture=picture,
    largest=130,
)
