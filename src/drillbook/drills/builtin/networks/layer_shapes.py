"""Layer shapes and parameters: dense layers; a convolution; a stack with pooling."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from drillbook.drills.builtin import proofs
from drillbook.drills.builtin.pictures import networks
from drillbook.drills.dice import Dice, dot, kept
from drillbook.drills.kind import Ask, Case, Kind, Mistake, Values
from drillbook.maths.evaluation.exact import array


def draw(dice: Dice, level: int) -> Iterable[Values]:
    if level == 1:
        widths = dice.whole(2, 9, 4)
        return kept(dot(widths[:, :-1] + 1, widths[:, 1:]) <= 170, widths=widths)
    channels, filters, kernel = dice.whole(1 + (level == 2), 4), dice.whole(2, 8), dice.pick((3, 3, 3, 4, 5, 5))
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


def _shape(c: Case, added: int, first: int = 1) -> Values:
    """With `added` cells of padding in all. `first` counts the filter's place before its first step."""
    return {"shape": array([[*((n + added - c.kernel) // c.stride + first for n in (c.height, c.width)), c.filters]])}


def solve(c: Case) -> Values:
    if c.level == 1:
        counts = [inputs * units + units for inputs, units in pairwise(c.widths)]
        return {"parameters": sum(counts), "counts": counts, "biases": sum(c.widths[1:])}
    per_filter = c.kernel**2 * c.channels + 1
    if c.level == 2:
        working = {"per_filter": per_filter, "biases": c.filters}
        return {"parameters": per_filter * c.filters, **_shape(c, 2 * c.padding), **working}
    convolved = c.side - c.kernel + 1
    pooled = convolved // c.pool
    length = pooled**2 * c.filters
    counts = [per_filter * c.filters, (length + 1) * c.outputs]
    working = {"convolved": convolved, "pooled": pooled, "biases": c.filters + c.outputs}
    return {"length": length, "parameters": sum(counts), "counts": counts, **working}


def prove(c: Case) -> bool:
    """Builds the arrays, slides the windows over them, and counts cells."""
    if c.level == 1:
        layers = np.repeat(np.arange(len(c.widths)), c.widths.astype(int))
        return bool(c.parameters == (layers[:, None] - layers == 1).sum() + np.count_nonzero(layers))
    image = np.pad(np.ones((c.height, c.width)), c.padding) if c.level == 2 else np.ones((c.side, c.side))
    windows = sliding_window_view(np.dstack([image] * c.channels), (c.kernel, c.kernel), (0, 1))
    cells = np.size([np.append(windows[0, 0], 1)] * c.filters)
    if c.level == 2:
        shape = (*windows[:: c.stride, :: c.stride].shape[:2], c.filters)
        return bool(c.parameters == cells) and proofs.equal(c.shape, array([shape]))
    maps = np.dstack([windows[:, :, 0, 0, 0]] * c.filters)
    flat = sliding_window_view(maps, (c.pool, c.pool), (0, 1))[:: c.pool, :: c.pool, :, 0, 0].ravel()
    return bool(c.length == len(flat) and c.parameters == cells + np.size([np.append(flat, 1)] * c.outputs))


def picture(c: Case) -> str:
    if c.level == 1:
        return networks.dense_layers(c.widths)
    if c.level == 2:
        return networks.windows(c.width, c.kernel, c.stride, c.padding, c.shape[0, 1])
    stages = {"input": (c.side, c.channels), "convolved": (c.convolved, c.filters), "pooled": (c.pooled, c.filters)}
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
    "layer-shapes",
    draw,
    solve,
    prove,
    wording=WORDING,
    asks=(Ask("shape", "Shape", levels=(2,)), Ask("length", "Length", levels=(3,)), Ask("parameters", "Parameters")),
    mistakes=(
        Mistake("You left out the biases.", lambda c: {"parameters": c.parameters - c.biases}),
        Mistake("The inputs have no biases.", lambda c: {"parameters": c.parameters + c.widths[0]}, (1,)),
        Mistake("Each unit has a bias, not each layer.", lambda c: {"parameters": c.parameters - c.biases + 3}, (1,)),
        Mistake("The padding goes on both sides.", lambda c: _shape(c, c.padding), (2,)),
        Mistake("You left out the padding.", lambda c: _shape(c, 0), (2,)),
        Mistake("Add one for the filter's first place.", lambda c: _shape(c, 2 * c.padding, first=0), (2,)),
        Mistake("Round down, not up.", lambda c: _shape(c, 2 * c.padding + c.stride - 1), (2,)),
        Mistake(
            "The output has one channel for each filter.",
            lambda c: {"shape": array([[*c.shape[0, :2], c.channels]])},
            (2,),
        ),
        Mistake(
            "A filter has weights for every input channel.",
            lambda c: {"parameters": (c.kernel**2 + 1) * c.filters},
            (2,),
        ),
        Mistake("That is one channel. Flattening takes them all.", lambda c: {"length": c.pooled**2}, (3,)),
        Mistake("You left out the pooling.", lambda c: {"length": c.convolved**2 * c.filters}, (3,)),
        Mistake(
            "With no padding, the convolution shrinks the side.",
            lambda c: {"length": (c.side // c.pool) ** 2 * c.filters},
            (3,),
        ),
        Mistake("You left out the convolution's parameters.", lambda c: {"parameters": c.counts[1]}, (3,)),
    ),
    picture=picture,
    largest=200,
)
