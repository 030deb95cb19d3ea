"""Pictures of classifiers."""

import math
from collections.abc import Iterable, Sequence

from drillbook.drills.builtin.pictures.plot import (
    FLOOR,
    HEIGHT,
    MARGIN,
    WIDTH,
    Plot,
    Point,
    circle,
    floor_line,
    path,
    rectangle,
    svg,
    text,
)
from drillbook.maths.evaluation.exact import Array, Number
from drillbook.maths.printing.latex import decimal

_CLASSES = ("kept", "other", "dropped")


def _sigmoid(left: int, right: int, w: float, b: float) -> Plot:
    plot = Plot([], square=False)
    # A probability needs less room above 1 and below 0 than whole numbers get.
    plot.left, plot.right, plot.bottom, plot.top, plot.shapes = left, right, 0, 1, []
    plot.x_scale, plot.y_scale = (WIDTH - 2 * MARGIN) / (right - left), HEIGHT - 2 * MARGIN
    plot.segment((left, 0), (right, 0), "axis")
    plot.segment((0, 0), (0, 1), "axis")
    plot.label((0, 1), "1", 0, -8)
    xs = (left + (right - left) * step / 40 for step in range(41))
    plot.curve(((x, 1 / (1 + math.exp(-w * x - b))) for x in xs), "fit")
    return plot


def sigmoid(z: float, z_label: str, p_label: str) -> str:
    """The sigmoid, with one score and its probability."""
    plot, p = _sigmoid(-5, 5, 1, 0), 1 / (1 + math.exp(-z))
    plot.curve([(z, 0), (z, p), (0, p)], "residual")
    plot.dot((z, p))
    plot.label((z, 0), f"z = {z_label}", 0, 15)
    plot.label((0, p), p_label, -20 if z > 0 else 20, 4 if p > 0.1 else -2)
    return svg("The sigmoid, with the score and its probability", plot.shapes)


def fitted_sigmoid(xs: Array, labels: Array, w: Number, b: Number, boundary: Number) -> str:
    """Labelled examples on a line, with the sigmoid of wx + b and its boundary."""
    plot = _sigmoid(min(*xs, math.floor(boundary)) - 1, max(*xs, math.ceil(boundary)) + 1, float(w), float(b))
    plot.segment((boundary, 0), (boundary, 1), "residual")
    for x, label in zip(xs, labels, strict=True):
        plot.dot((x, label), "kept" if label else "other")
        plot.label((x, 0), str(x), 0, 16)
    return svg("The examples, the sigmoid after the step, and its boundary", plot.shapes)


def probabilities(shares: Array, true_class: int = 0) -> str:
    """With a true class, counted from 1, the gap from each bar to its target is drawn too."""
    width = (WIDTH - 2 * MARGIN) // len(shares)
    scale = (FLOOR - MARGIN) / (1 if true_class else float(max(shares)))
    shapes = [floor_line()]
    for number, share in enumerate(shares, 1):
        middle, top = MARGIN + number * width - width // 2, FLOOR - round(float(share) * scale)
        shapes.append(rectangle("kept" if true_class in (0, number) else "dropped", middle - 24, top, 48, FLOOR - top))
        shapes += [text(middle, top - 5, share), text(middle, FLOOR + 15, f"class {number}")]
        if number == true_class:
            shapes.append(path("residual", f"M{middle - 23} {top}V{MARGIN}h46V{top}"))
            shapes.append(text(middle, MARGIN - 6, "target 1", "slope"))
    return svg("The probability of each class", shapes)


def threshold(scores: Array, labels: Array, cut: Number) -> str:
    """The scores of each true class, shaded from the threshold on."""

    def across(score: Number) -> int:
        return round(2 * MARGIN + float(score) * (WIDTH - 2 * MARGIN))

    edge = across(cut) - 8  # a score at the threshold counts as positive
    shapes = [
        rectangle("area", edge, 40, WIDTH - edge, 110),
        text(min(edge + 48, WIDTH - 48), 32, "predicted positive"),
    ]
    shapes += [text(MARGIN, 74, "positive"), text(MARGIN, 124, "negative")]
    for score, label in zip(scores, labels, strict=True):
        x, y = across(score), 70 if label else 120
        shapes.append(circle(_CLASSES[1 - label], x, y))
        shapes.append(text(x, y + 17, decimal(score)))
    return svg("The scores of each true class, with those predicted positive shaded", shapes)


def split(children: Array, notes: Sequence[str]) -> str:
    """A node and its two children, each as a bar of its classes. `notes` has a line for each of the three."""
    parent = [sum(pair) for pair in zip(*children, strict=True)]
    unit = 130 / sum(parent)
    shapes = [path("axis", "M70 118L140 68L210 118")]
    places = ((140, 42, 20), (70, 122, 174), (210, 122, 174))
    for counts, note, (middle, top, note_height) in zip((parent, *children), notes, places, strict=True):
        left = middle - unit * sum(counts) / 2
        for count, role in zip(counts, _CLASSES, strict=False):
            if count:
                shapes.append(rectangle(role, left, top, unit * count, 22))
                shapes.append(text(left + unit * count / 2, top - 5 if top < 100 else top + 35, count))
            left += unit * count
        shapes.append(text(middle, note_height, note, "value"))
    return svg("The classes in the node and in its two children", shapes)


def margin(w: Point, b: Number, points: Sequence[Point] | Array, labels: Iterable[int], names: Iterable[str]) -> str:
    """The boundary, the two lines where the score is ±1, and the points."""
    (w1, w2), bias = map(float, w), float(b)

    def foot(point: Point, score: int) -> Point:
        x, y = map(float, point)
        along = (score - w1 * x - w2 * y - bias) / (w1 * w1 + w2 * w2)
        return x + along * w1, y + along * w2

    middle = [sum(coordinates) / len(points) for coordinates in zip(*points, strict=True)]
    feet = [foot(middle, score) for score in (-1, 0, 1)]
    plot = Plot([*points, *feet], square=True)
    # Equal scales leave room to spare, which the lines may fill.
    spare = ((WIDTH - 2 * MARGIN) / plot.x_scale - (plot.right - plot.left)) / 2
    plot.left, plot.right = plot.left - spare, plot.right + spare
    for through, role in zip(feet, ("residual", "fit", "residual"), strict=True):
        plot.line(through, (-w2, w1), role)
    if len(points) == 1:
        plot.segment(points[0], feet[1], "axis")
    for point, label, name in zip(points, labels, names, strict=True):
        plot.dot(point, "kept" if label > 0 else "other")
        plot.label(point, name, 9, -6)
    return svg("The boundary, the edges of the margin and the points", plot.shapes)
