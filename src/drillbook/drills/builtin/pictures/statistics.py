"""Pictures of likelihoods, posteriors and confidence intervals."""

from collections.abc import Callable, Iterable

from drillbook.drills.builtin.pictures.plot import (
    FLOOR,
    MARGIN,
    WIDTH,
    Coordinate,
    circle,
    floor_line,
    path,
    rectangle,
    svg,
    text,
)

Curve = Callable[[float], float]
_CEILING = 34
_STEPS = 40


class _Axis:
    """A number line along the floor, with curves above it."""

    def __init__(self, low: Coordinate, high: Coordinate) -> None:
        self.low, self.high = float(low), float(high)
        self.shapes = [floor_line()]

    def x(self, place: Coordinate) -> int:
        return round(MARGIN + (float(place) - self.low) / (self.high - self.low) * (WIDTH - 2 * MARGIN))

    def places(self, *also: float) -> list[float]:
        return sorted({*also, *(self.low + (self.high - self.low) * step / _STEPS for step in range(_STEPS + 1))})

    def curve(self, height: Curve, top: float, role: str, places: Iterable[float]) -> None:
        corners = (f"{self.x(place)} {round(FLOOR - height(place) / top * (FLOOR - _CEILING))}" for place in places)
        self.shapes.append(path(role, "M" + " ".join(corners)))

    def upright(self, place: Coordinate, role: str, share: float = 1) -> None:
        top = round(FLOOR - share * (FLOOR - _CEILING))
        self.shapes.append(path(role, f"M{self.x(place)} {FLOOR + 3}V{top}"))

    def text(self, x: int, y: int, words: object, role: str = "") -> None:
        self.shapes.append(text(x, y, words, role))

    def number(self, place: Coordinate) -> None:
        """Under the axis, with the two ends where there is room for them."""
        self.text(self.x(place), FLOOR + 15, place, "value")
        for end in (self.low, self.high):
            if abs(self.x(end) - self.x(place)) > 22:
                self.text(self.x(end), FLOOR + 15, f"{end:g}")


def likelihood(height: Curve, peak: Coordinate, high: float, parameter: str) -> str:
    """A likelihood from 0 to `high`, with its peak marked."""
    axis, at = _Axis(0, high), float(peak)
    # The places beside the peak make a jump upright, and the first avoids a division by zero.
    axis.curve(height, height(at), "fit", [1e-3, *axis.places(at - 1e-6, at, at + 1e-6)[1:]])
    axis.upright(peak, "residual")
    axis.number(peak)
    axis.text(WIDTH // 2, 18, f"the likelihood as a function of {parameter}")
    return svg("The likelihood and its peak", axis.shapes)


def updated(prior: Curve, posterior: Curve, low: int, high: int, mean: Coordinate) -> str:
    """The densities of a prior and its posterior, on one scale."""
    axis = _Axis(low, high)
    places = axis.places(float(mean))
    top = max(*map(prior, places), *map(posterior, places))
    axis.curve(prior, top, "residual", places)
    axis.curve(posterior, top, "fit", places)
    axis.upright(mean, "axis", posterior(float(mean)) / top)
    axis.number(mean)
    axis.text(70, 18, "prior (dashed)", "slope")
    axis.text(190, 18, "posterior and its mean", "value")
    return svg("The densities of the prior and the posterior", axis.shapes)


def intervals(centre: Coordinate, reaches: Iterable[tuple[str, Coordinate]]) -> str:
    """A named bar for each distance from the centre. The last is the confidence interval."""
    bars = list(reaches)
    widest = max(reach for _, reach in bars)
    axis = _Axis(centre - widest, centre + widest)
    for row, (name, reach) in enumerate(bars, 1):
        left, right, y = axis.x(centre - reach), axis.x(centre + reach), FLOOR * row // (len(bars) + 1)
        role, words = ("kept", "value") if row == len(bars) else ("dropped", "")
        axis.shapes.append(rectangle(role, left, y, right - left, 8))
        axis.text(WIDTH // 2, y - 6, name, words)
    for end, x, outwards in ((centre - reach, left, -10), (centre + reach, right, 10)):
        axis.shapes.append(path("residual", f"M{x} {y + 8}V{FLOOR}"))
        axis.text(x + outwards if right - left < 60 else x, FLOOR + 15, f"{float(end):g}", "value")
    axis.shapes.append(circle("", WIDTH // 2, FLOOR))
    axis.text(WIDTH // 2, FLOOR - 9, f"{float(centre):g}")
    return svg("The confidence interval beside the standard error", axis.shapes)


def shrinking_margin(needed: int) -> str:
    """The margin of error against the sample size, up to four times that which is needed."""
    axis = _Axis(0, 4 * needed)
    axis.curve(lambda n: (needed / n) ** 0.5, 2, "fit", axis.places(needed / 4)[3:])
    for size, share, words in ((needed, 1 / 2, "the margin wanted"), (4 * needed, 1 / 4, "half of it")):
        axis.upright(size, "residual", share)
        y = round(FLOOR - share * (FLOOR - _CEILING)) - 8
        axis.text(axis.x(size) + (48 if size == needed else -14), y, words, "slope")
    axis.text(axis.x(needed), FLOOR + 15, needed, "value")
    axis.text(axis.x(4 * needed), FLOOR + 15, f"4 × {needed}")
    axis.text(WIDTH // 2, 18, "the margin of error as a function of n")
    return svg("Half the margin needs four times the sample", axis.shapes)
