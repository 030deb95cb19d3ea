"""Pictures of computation graphs, layers and attention weights."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from drillbook.drills.builtin.pictures.plot import FLOOR, HEIGHT, WIDTH, path, rectangle, svg, text
from drillbook.drills.kind import NumberOrArray
from drillbook.maths.evaluation.exact import Array, Number

_NODE_HEIGHT = 32
_MIDDLE = HEIGHT // 2


class _Box(NamedTuple):
    """A box of a computation graph, by its centre. It has no slope if it holds data."""

    x: int
    y: int
    value: Number | str
    slope: Number | None = None
    width: int = 46


def _outline(left: int, top: int, width: int, height: int) -> str:
    return f"M{left} {top}h{width}v{height}h-{width}z"


def _graph(nodes: Mapping[str, _Box], chains: Iterable[str]) -> str:
    """Each chain names nodes that are joined in turn. The boxes hide the ends of the lines."""
    lines = ("M" + " ".join(f"{nodes[name].x} {nodes[name].y}" for name in chain.split()) for chain in chains)
    boxes = (_outline(n.x - n.width // 2, n.y - _NODE_HEIGHT // 2, n.width, _NODE_HEIGHT) for n in nodes.values())
    shapes = [path("axis", "".join(lines)), path("axis node", "".join(boxes))]
    for name, node in nodes.items():
        shapes.append(text(node.x, node.y + (4 if node.slope is None else -3), f"{name}={node.value}", "value"))
        if node.slope is not None:
            shapes.append(text(node.x, node.y + 11, node.slope, "slope"))
    shapes += [text(230, 170, "value", "value"), text(230, 184, "slope of L", "slope")]
    return svg("The computation graph", shapes)


def neuron(values: Mapping[str, NumberOrArray], slopes: Mapping[str, NumberOrArray]) -> str:
    """The computation graph of one neuron, from the value and the slope of each box by its name."""
    places = {"w": (36, 30, 70), "x": (36, 85, 70), "b": (36, 140, 70), "z": (118, 85, 56), "a": (184, 85, 50)}
    places["L"] = (250, 85, 56)
    nodes = {name: _Box(x, y, values[name], slopes.get(name), width) for name, (x, y, width) in places.items()}
    return _graph(nodes, ("w z a L", "x z b"))


def skip_connection(values: Mapping[str, NumberOrArray], slopes: Mapping[str, NumberOrArray]) -> str:
    """The computation graph of ŷ = vh² + h, where h = wx."""
    places = {"w": (24, 70), "x": (24, 130), "h": (84, 100), "a": (138, 45), "v": (138, 155), "ŷ": (194, 100)}
    places["L"] = (255, 100)
    nodes = {name: _Box(x, y, values[name], slopes.get(name)) for name, (x, y) in places.items()}
    return _graph(nodes, ("w h a ŷ L", "x h ŷ v"))


def two_layers(values: Mapping[str, NumberOrArray], slopes: Mapping[str, NumberOrArray]) -> str:
    """The computation graph of a network with two inputs and three hidden units."""
    nodes = {"x₁": _Box(22, 55, values["x"][0], width=42), "x₂": _Box(22, 115, values["x"][1], width=42)}
    for name, x in (("z", 88), ("h", 144)):
        for mark, y, value, slope in zip("₁₂₃", (25, 85, 145), values[name], slopes[name], strict=True):
            nodes[name + mark] = _Box(x, y, value, slope, 42)
    nodes["ŷ"], nodes["L"] = _Box(202, 85, values["ŷ"], slopes["ŷ"], 42), _Box(256, 85, values["L"], slopes["L"])
    return _graph(nodes, ("z₂ x₁ z₁ x₂ z₃ x₁", "x₂ z₂ L", "z₁ h₁ ŷ h₃ z₃"))


def _grid(left: int, top: int, columns: int, rows: int, cell: int) -> str:
    across = f"M{left} {top}" + f"h{columns * cell}m-{columns * cell} {cell}" * (rows + 1)
    return across + f"M{left} {top}" + f"v{rows * cell}m{cell} -{rows * cell}" * (columns + 1)


def dense_layers(widths: Array) -> str:
    """A cell for each parameter: a row for each unit, with its bias at the end."""
    gap, layers = 24, list(pairwise(widths))
    columns = sum(inputs + 1 for inputs, _ in layers)
    cell = min(16, (WIDTH - gap * len(layers)) // columns, (HEIGHT - 56) // max(widths[1:]))
    left, shapes = (WIDTH - columns * cell - gap * (len(layers) - 1)) // 2, []
    for inputs, units in layers:
        top = _MIDDLE - 12 - units * cell // 2
        shapes += [
            rectangle("area", left, top, inputs * cell, units * cell),
            rectangle("other", left + inputs * cell, top, cell, units * cell),
            path("axis", _grid(left, top, inputs + 1, units, cell)),
            text(left + (inputs + 1) * cell // 2, top + units * cell + 14, f"{units}×{inputs} + {units}"),
        ]
        left += (inputs + 1) * cell + gap
    shapes.append(text(WIDTH // 2, HEIGHT - 6, "A row for each unit: its weights, then its bias"))
    return svg("The weights and biases of each layer", shapes)


def windows(size: int, kernel: int, stride: int, padding: int, count: int) -> str:
    """One row of a padded input, and under it each place of the filter."""
    padded = size + 2 * padding
    cell, drop = min(20, (WIDTH - 20) // padded), min(20, 130 // count)
    left = (WIDTH - padded * cell) // 2
    shapes = [
        text(WIDTH // 2, 14, f"The filter’s {count} places across the padded width"),
        rectangle("area", left + padding * cell, 24, size * cell, cell),
        path("axis", _grid(left, 24, padded, 1, cell)),
    ]
    for index in range(count):
        shapes.append(rectangle("kept", left + index * stride * cell, 54 + index * drop, kernel * cell, drop - 4))
    return svg("The places of the filter", shapes)


def feature_maps(stages: Mapping[str, tuple[int, int]]) -> str:
    """Each stage has a side and a number of channels."""
    shapes, slot = [], WIDTH // len(stages)
    cell = 66 // max(side for side, _ in stages.values())
    for index, (name, (side, channels)) in enumerate(stages.items()):
        middle, length = slot * index + slot // 2, side * cell
        half = (length + 4 * (channels - 1)) // 2
        left, top = middle - half, 75 + half - length
        sheets = (_outline(left + 4 * depth, top - 4 * depth, length, length) for depth in reversed(range(channels)))
        shapes += [path("axis node", sheet) for sheet in sheets]
        shapes += [rectangle("area", left, top, length, length), text(middle, 145, name)]
        shapes.append(text(middle, 160, f"{side}×{side}×{channels}", "value"))
    return svg("The shape after each layer", shapes)


def weight_bars(weights: Array) -> str:
    """A bar for the attention weight of each key."""
    slot = 240 // len(weights)
    shapes = [path("axis", f"M20 {FLOOR}h240")]
    for index, weight in enumerate(weights):
        middle, height = 20 + slot * index + slot // 2, round(140 * weight / max(weights))
        shapes.append(rectangle("kept", middle - 24, FLOOR - height, 48, height))
        shapes += [text(middle, FLOOR - height - 5, weight, "value"), text(middle, FLOOR + 15, f"key {index + 1}")]
    return svg("The attention weight of each key", shapes)


def weight_table(weights: Array) -> str:
    """The area of a square is its weight. An empty cell is masked."""
    cell, left, top = 54, 76, 22
    shapes = [path("axis", _grid(left, top, len(weights), len(weights), cell))]
    for row, shares in enumerate(weights):
        y = top + row * cell + cell // 2
        shapes += [text(left - 28, y + 4, f"query {row + 1}"), text(y - top + left, top - 7, f"key {row + 1}")]
        for column, weight in enumerate(shares):
            x, half = left + column * cell + cell // 2, round(cell / 2 * float(weight) ** 0.5)
            if weight:
                shapes += [rectangle("area", x - half, y - half, 2 * half, 2 * half), text(x, y + 4, weight, "value")]
    return svg("The attention weights under the causal mask", shapes)
