"""Pictures of classifiers."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from drillbook.drills.builtin.pictures.plot import HEIGHT, MARGIN, WIDTH, Plot, Point, svg
from drillbook.maths.printing.latex import decimal

_CLASSES = ("kept", "other", "dropped")


def _text(x: float, y: float, text: object, role: str = "") -> str:
    style = f' class="{role}"' * bool(role)
    return f'<text{style} x="{x:.0f}" y="{y:.0f}">{text}</text>'


def _box(role: str, x: float, y: float, width: float, height: float) -> str:
    return f'<rect class="{role}" x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}"/>'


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
    plot, p = _sigmoid(-5, 5, 1, 0), 1 / (1 + math.exp(-z))
    plot.curve([(z, 0), (z, p), (0, p)], "residual")
    plot.dot((z, p))
    plot.label((z, 0), f"z = {z_label}", 0, 15)
    plot.label((0, p), p_label, -20 if z > 0 else 20, 4 if p > 0.1 else -2)
    return svg("The sigmoid, with the score and its probability", plot.shapes)


def fitted_sigmoid(xs: Sequence[int], labels: Sequence[int], w: Any, b: Any, boundary: Any) -> str:
    plot = _sigmoid(min(*xs, math.floor(boundary)) - 1, max(*xs, math.ceil(boundary)) + 1, float(w), float(b))
    plot.segment((boundary, 0), (boundary, 1), "residual")
    for x, label in zip(xs, labels, strict=True):
        plot.dot((x, label), "kept" if label else "other")
        plot.label((x, 0), str(x), 0, 16)
    return svg("The examples, the sigmoid after the step, and its boundary", plot.shapes)


def probabilities(shares: Sequence[Any], true_class: int = 0) -> str:
    """With a true class, counted from 1, the gap from each bar to its target is drawn too."""
    width, floor = (WIDTH - 2 * MARGIN) // len(shares), HEIGHT - MARGIN
    scale = (floor - MARGIN) / (1 if true_class else float(max(shares)))
    shapes = [f'<path class="axis" d="M{MARGIN} {floor}H{WIDTH - MARGIN}"/>']
    for number, share in enumerate(shares, 1):
        middle, top = MARGIN + number * width - width // 2, floor - round(float(share) * scale)
        shapes.append(_box("kept" if true_class in (0, number) else "dropped", middle - 24, top, 48, floor - top))
        shapes += [_text(middle, top - 5, share), _text(middle, floor + 15, f"class {number}")]
        if number == true_class:
            shapes.append(f'<path class="residual" d="M{middle - 23} {top}V{MARGIN}h46V{top}"/>')
            shapes.append(_text(middle, MARGIN - 6, "target 1", "slope"))
    return svg("The probability of each class", shapes)


def threshold(scores: Sequence[Any], labels: Sequence[int], cut: Any) -> str:
    def across(score: Any) -> int:
        return round(2 * MARGIN + float(score) * (WIDTH - 2 * MARGIN))

    edge = across(cut) - 8  # a score at the threshold counts as positive
    shapes = [_box("area", edge, 40, WIDTH - edge, 110), _text(min(edge + 48, WIDTH - 48), 32, "predicted positive")]
    shapes += [_text(MARGIN, 74, "positive"), _text(MARGIN, 124, "negative")]
    for score, label in zip(scores, labels, strict=True):
        x, y = across(score), 70 if label else 120
        shapes.append(f'<circle class="{_CLASSES[1 - label]}" cx="{x}" cy="{y}" r="4"/>')
        shapes.append(_text(x, y + 17, decimal(score)))
    return svg("The scores of each true class, with those predicted positive shaded", shapes)


def split(children: Sequence[Sequence[int]], notes: Sequence[str]) -> str:
    """A node and its two children, each as a bar of its classes. `notes` has a line for each of the three."""
    parent = [sum(pair) for pair in zip(*children, strict=True)]
    unit = 130 / sum(parent)
    shapes = ['<path class="axis" d="M70 118L140 68L210 118"/>']
    places = ((140, 42, 20), (70, 122, 174), (210, 122, 174))
    for counts, note, (middle, top, note_height) in zip((parent, *children), notes, places, strict=True):
        left = middle - unit * sum(counts) / 2
        for count, role in zip(counts, _CLASSES, strict=False):
            if count:
                shapes.append(_box(role, left, top, unit * count, 22))
                shapes.append(_text(left + unit * count / 2, top - 5 if top < 100 else top + 35, count))
            left += unit * count
        shapes.append(_text(middle, note_height, note, "value"))
    return svg("The classes in the node and in its two children", shapes)


def margin(w: Point, b: Any, points: Sequence[Point], labels: Iterable[int], names: Iterable[str]) -> str:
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
