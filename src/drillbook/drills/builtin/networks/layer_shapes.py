"""Layer shapes and parameters: dense layers; a convolution; a stack with pooling."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import networks
from drillbook.drills.dice import Dice, Draws, dot, kept
from drillbook.drills.kind import ABSENT, Ask, Givens, Kind, Mistake, Record
from drillbook.maths.evaluation.exact import Array, array


class _Givens(Givens):
    widths: Array = ABSENT
    height: int = ABSENT
    width: int = ABSENT
    stride: int = ABSENT
    padding: int = ABSENT
    side: int = ABSENT
    pool: int = ABSENT
    outputs: int = ABSENT
    channels: int = ABSENT
    filters: int = ABSENT
    kernel: int = ABSENT


class _Answer(Record):
    shape: Array = ABSENT
    length: int = ABSENT
    parameters: int = ABSENT


class _Solution(_Answer):
    biases: int
    counts: list[int] = ABSENT
    per_filter: int = ABSENT
    convolved: int = ABSENT
    pooled: int = ABSENT


def draw(dice: Dice, level: int) -> Draws:
    if level == 1:
        widths = dice.whole(2, 9, 4)
        return kept(dot(widths[:, :-1] + 1, widths[:, 1:]) <= 170, widths=widths)
    channels, filters, kernel = dice.whole(2 if level == 2 else 1, 4), dice.whole(2, 8), dice.pick((3, 3, 3, 4, 5, 5))
    layer = {"channels": channels, "filters": filters, "kernel": kernel}
    count = (kernel**2 * channels + 1) * filters
    if level == 2:
        size, stride, padding = dice.distinct(7, 18, 2), dice.whole(2, 3), dice.whole(1, 2)
        fair = (count <= 200) & (2 * padding < kernel) & (channels != filters)
        # One side fits exactly and the other does not, so that both the padding and the rounding matter.
        fair &= ((size + (2 * padding - kernel)[:, None]) % stride[:, None] == 0).sum(axis=1) == 1
        return kept(fair, height=size[:, 0], width=size[:, 1], stride=stride, padding=padding, **layer)
    side, pool, outputs = dice.whole(6, 16), dice.pick((2, 2, 3)), dice.whole(2, 5)
    pooled = (side - kernel + 1) // pool
    small = count + (pooled**2 * filters + 1) * outputs <= 200
    return kept(small & (pooled > 1), side=side, pool=pool, outputs=outputs, **layer)


def _shape(g: _Givens, added: int, first: int = 1) -> _Answer:
    """With `added` cells of padding in all. `first` counts the filter's place before its first step."""
    return _Answer(
        shape=array([[*((n + added - g.kernel) // g.stride + first for n in (g.height, g.width)), g.filters]])
    )


def solve(g: _Givens) -> _Solution:
    if g.level == 1:
        counts = [inputs * units + units for inputs, units in pairwise(g.widths)]
        return _Solution(parameters=sum(counts), counts=counts, biases=sum(g.widths[1:]))
    per_filter = g.kernel**2 * g.channels + 1
    if g.level == 2:
        return _Solution(
            parameters=per_filter * g.filters,
            shape=_shape(g, 2 * g.padding).shape,
            per_filter=per_filter,
            biases=g.filters,
        )
    convolved = g.side - g.kernel + 1
    pooled = convolved // g.pool
    length = pooled**2 * g.filters
    counts = [per_filter * g.filters, (length + 1) * g.outputs]
    return _Solution(
        length=length,
        parameters=sum(counts),
        counts=counts,
        convolved=convolved,
        pooled=pooled,
        biases=g.filters + g.outputs,
    )


def prove(g: _Givens, answer: _Answer) -> bool:
    """Builds the arrays, slides the windows over them, and counts cells."""
    if g.level == 1:
        layers = np.repeat(np.arange(len(g.widths)), g.widths.astype(int))
        return bool(answer.parameters == (layers[:, None] - layers == 1).sum() + np.count_nonzero(layers))
    image = np.pad(np.ones((g.height, g.width)), g.padding) if g.level == 2 else np.ones((g.side, g.side))
    windows = sliding_window_view(np.dstack([image] * g.channels), (g.kernel, g.kernel), (0, 1))
    cells = np.size([np.append(windows[0, 0], 1)] * g.filters)
    if g.level == 2:
        shape = (*windows[:: g.stride, :: g.stride].shape[:2], g.filters)
        return bool(answer.parameters == cells) and proofs.equal(answer.shape, array([shape]))
    maps = np.dstack([windows[:, :, 0, 0, 0]] * g.filters)
    flat = sliding_window_view(maps, (g.pool, g.pool), (0, 1))[:: g.pool, :: g.pool, :, 0, 0].ravel()
    return bool(answer.length == len(flat) and answer.parameters == cells + np.size([np.append(flat, 1)] * g.outputs))


def picture(g: _Givens, s: _Solution) -> str:
    if g.level == 1:
        return networks.dense_layers(g.widths)
    if g.level == 2:
        return networks.windows(g.width, g.kernel, g.stride, g.padding, s.shape[0, 1])
    stages = {"input": (g.side, g.channels), "convolved": (s.convolved, g.filters), "pooled": (s.pooled, g.filters)}
    return networks.feature_maps(stages)


WORDING = r"""
<% macro cube(a, b, c) %>$<<a>> \times <<b>> \times <<c>>$<% endmacro %>
[question]
%% if level == 1
A fully connected network has $<<widths[0]>>$ inputs, hidden layers of $<<widths[1]>>$ and $<<widths[2]>>$ units, and $<<widths[3]>>$ output units. Every hidden or output unit has a bias.
How many parameters does it have?
%% elif level == 2
An input of shape <<cube(height, width, channels)>> (height, width, channels) goes into a convolutional layer with $<<filters>>$ filters of size $<<kernel>> \times <<kernel>>$, each with a bias.
The stride is $<<stride>>$, and the padding is $<<padding>>$ on every side. A window that does not fit is dropped.
Find the output's shape, in the same order, and the number of parameters.
%% else
An input of shape <<cube(side, side, channels)>> (height, width, channels) goes into a convolution with $<<filters>>$ filters of size $<<kernel>> \times <<kernel>>$, stride $1$ and no padding.
Then comes $<<pool>> \times <<pool>>$ max pooling with stride $<<pool>>$. A window that does not fit is dropped.
The result is flattened, and goes into a dense layer of $<<outputs>>$ units. Every filter and unit has a bias.
Find the flattened length, and the number of parameters in the whole network.
%% endif
[result]
%% if level == 2
Shape <<cube(*shape[0])>>, and
%% elif level == 3
Length $<<length>>$, and
%% endif
$<<parameters>>$ parameters
[working]
%% if level == 1
A layer has a weight for each pair of a unit and an input, and a bias for each unit.
%% for name in ("First hidden", "Second hidden", "Output")
<<name>> layer: $<<widths[loop.index]>> \cdot <<widths[loop.index0]>> + <<widths[loop.index]>> = <<counts[loop.index0]>>$.
%% endfor
Add: $<<total(counts)>> = <<parameters>>$.
%% elif level == 2
Pad both sides and take off the filter's size. Count the whole strides in what is left, and add one for the first place.
%% for name, n in (("Height", height), ("Width", width))
<<name>>: $\left\lfloor \frac{<<n>> + 2 \cdot <<padding>> - <<kernel>>}{<<stride>>} \right\rfloor + 1 = <<shape[0, loop.index0]>>$.
%% endfor
Each of the $<<filters>>$ filters makes one output channel.
A filter spans the $<<channels>>$ input channels and has one bias: $<<kernel>> \cdot <<kernel>> \cdot <<channels>> + 1 = <<per_filter>>$. For all the filters: $<<filters>> \cdot <<per_filter>> = <<parameters>>$.
%% else
The convolution leaves a side of $<<side>> - <<kernel>> + 1 = <<convolved>>$, in $<<filters>>$ channels. Each filter spans every input channel, so the parameters number $<<filters>> \cdot (<<kernel>> \cdot <<kernel>> \cdot <<channels>> + 1) = <<counts[0]>>$.
Pooling leaves a side of $\left\lfloor \frac{<<convolved>>}{<<pool>>} \right\rfloor = <<pooled>>$. It keeps the channels, and has no parameters.
Flattening gives $<<pooled>> \cdot <<pooled>> \cdot <<filters>> = <<length>>$ numbers.
The dense layer has $<<outputs>> \cdot (<<length>> + 1) = <<counts[1]>>$ parameters.
Add: $<<total(counts)>> = <<parameters>>$.
%% endif
[check]
%% if level == 1
Count by unit, with the bias as one more input: $<<products(widths[1:], widths[:-1] + 1)>> = <<parameters>>$.
%% elif level == 2
%% set end = kernel + (shape[0, 1] - 1) * stride
The padded width is $<<width + 2 * padding>>$. The last window ends at cell $<<kernel>> + <<shape[0, 1] - 1>> \cdot <<stride>> = <<end>>$, and one more would end at $<<end + stride>>$, outside.
%% else
Count by type: $<<filters * kernel * kernel * channels>> + <<outputs * length>> = <<parameters - biases>>$ weights and $<<filters>> + <<outputs>> = <<biases>>$ biases make $<<parameters>>$.
%% endif
[mistake]
%% if level == 1
Forgetting the biases, or giving the inputs some.
%% elif level == 2
Padding only one side, or forgetting that a filter spans every input channel.
%% else
Flattening only one channel. Pooling shrinks the height and the width, but keeps every channel.
%% endif
"""

KIND = Kind(
    _Givens,
    _Answer,
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("shape", "Shape", levels=(2,)), Ask("length", "Length", levels=(3,)), Ask("parameters", "Parameters")),
    mistakes=(
        Mistake("You left out the biases.", lambda g, s: _Answer(parameters=s.parameters - s.biases)),
        Mistake("The inputs have no biases.", lambda g, s: _Answer(parameters=s.parameters + g.widths[0]), (1,)),
        Mistake(
            "Each unit has a bias, not each layer.", lambda g, s: _Answer(parameters=s.parameters - s.biases + 3), (1,)
        ),
        Mistake("The padding goes on both sides.", lambda g, s: _shape(g, g.padding), (2,)),
        Mistake("You left out the padding.", lambda g, s: _shape(g, 0), (2,)),
        Mistake("Add one for the filter's first place.", lambda g, s: _shape(g, 2 * g.padding, first=0), (2,)),
        Mistake("Round down, not up.", lambda g, s: _shape(g, 2 * g.padding + g.stride - 1), (2,)),
        Mistake(
            "The output has one channel for each filter.",
            lambda g, s: _Answer(shape=array([[*s.shape[0, :2], g.channels]])),
            (2,),
        ),
        Mistake(
            "A filter has weights for every input channel.",
            lambda g, s: _Answer(parameters=(g.kernel**2 + 1) * g.filters),
            (2,),
        ),
        Mistake("That is one channel. Flattening takes them all.", lambda g, s: _Answer(length=s.pooled**2), (3,)),
        Mistake("You left out the pooling.", lambda g, s: _Answer(length=s.convolved**2 * g.filters), (3,)),
        Mistake(
            "With no padding, the convolution shrinks the side.",
            lambda g, s: _Answer(length=(g.side // g.pool) ** 2 * g.filters),
            (3,),
        ),
        Mistake("You left out the convolution's parameters.", lambda g, s: _Answer(parameters=s.counts[1]), (3,)),
    ),
    picture=picture,
    largest=200,
)
