"""Pictures of a linear system and of singular values."""

import math

from drillbook.drills.builtin.pictures.plot import Plot, Point, svg
from drillbook.maths.evaluation.exact import Array

_CORNERS = 48  # of a polygon that passes for an ellipse


def crossing_lines(normals: Array, crossing: Point) -> str:
    """Lines with these normals, through one point."""
    x, y = crossing
    plot = Plot([(x - 2, y - 2), (x + 2, y + 2)], square=False)
    for a, b in normals:
        plot.line(crossing, (-b, a))
    plot.dot(crossing, "other")
    return svg("Each equation is a line, and the solution is where they cross", plot.shapes)


def stretched_circle(first: float, second: float) -> str:
    """The unit circle and its image, with the singular vectors as the axes."""
    angles = (math.tau * corner / _CORNERS for corner in range(_CORNERS + 1))
    circle = [(math.cos(angle), math.sin(angle)) for angle in angles]
    plot = Plot([(-first, -second), (first, second)], square=True)
    plot.curve(circle[::2], "area")
    plot.curve([(first * x, second * y) for x, y in circle], "fit")
    for name, tip in (("σ₁", (first, 0)), ("σ₂", (0, second))):
        plot.segment((0, 0), tip, "residual")
        plot.label(tip, name, 12, -6)
    return svg("The unit circle becomes an ellipse whose half-axes are the singular values", plot.shapes)
