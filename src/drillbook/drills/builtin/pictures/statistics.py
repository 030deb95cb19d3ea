"""Pictures of likelihoods, posteriors and confidence intervals."""

from collections.abc import Callable, Iterable
from typing import Any

from drillbook.drills.builtin.pictures.plot import HEIGHT, MARGIN, WIDTH, svg

Curve = Callable[[float], float]
_FLOOR, _CEILING = HEIGHT - MARGIN, 34
_STEPS = 40


class _Axis:
    """A number line along the floor, with curves above it."""

    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = float(low), float(high)
        self.shapes = [f'<path class="axis" d="M{MARGIN} {_FLOOR}H{WIDTH - MARGIN}"/>']

    def x(self, place: Any) -> int:
        return round(MARGIN + (float(place) - self.low) / (self.high - self.low) * (WIDTH - 2 * MARGIN))

    def places(self, *also: float) -> list[float]:
        return sorted({*also, *(self.low + (self.high - self.low) * step / _STEPS for step in range(_STEPS + 1))})

    def curve(self, height: Curve, top: float, role: str, places: Iterable[float]) -> None:
        corners = (f"{self.x(place)} {round(_FLOOR - height(place) / top * (_FLOOR - _CEILING))}" for place in places)
        self.shapes.append(f'<path class="{role}" d="M{" ".join(corners)}"/>')

    def upright(self, place: Any, role: str, share: float = 1) -> None:
        top = round(_FLOOR - share * (_FLOOR - _CEILING))
        self.shapes.append(f'<path class="{role}" d="M{self.x(place)} {_FLOOR + 3}V{top}"/>')

    def text(self, x: int, y: int, words: object, role: str = "") -> None:
        style = f' class="{role}"' if role else ""
        self.shapes.append(f'<text{style} x="{x}" y="{y}">{str(words).replace("-", "−")}</text>')

    def number(self, place: Any) -> None:
        """Under the axis, with the two ends where there is room for them."""
        self.text(self.x(place), _FLOOR + 15, place, "value")
        for end in (self.low, self.high):
            if abs(self.x(end) - self.x(place)) > 22:
                self.text(self.x(end), _FLOOR + 15, f"{end:g}")


def likelihood(height: Curve, peak: Any, high: float, parameter: str) -> str:
    axis, at = _Axis(0, high), float(peak)
    # The places beside the peak make a jump upright, and the first avoids a division by zero.
    axis.curve(height, height(at), "fit", [1e-3, *axis.places(at - 1e-6, at, at + 1e-6)[1:]])
    axis.upright(peak, "residual")
    axis.number(peak)
    axis.text(WIDTH // 2, 18, f"the likelihood as a function of {parameter}")
    return svg("The likelihood and its peak", axis.shapes)


def updated(prior: Curve, posterior: Curve, low: int, high: int, mean: Any) -> str:
    """Both are densities, and share one scale."""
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


def intervals(centre: Any, reaches: Iterable[tuple[str, Any]]) -> str:
    """A named bar for each distance from the centre. The last is the confidence interval."""
    bars = list(reaches)
    widest = max(reach for _, reach in bars)
    axis = _Axis(centre - widest, centre + widest)
    for row, (name, reach) in enumerate(bars, 1):
        left, right, y = axis.x(centre - reach), axis.x(centre + reach), _FLOOR * row // (len(bars) + 1)
        role, words = ("kept", "value") if row == len(bars) else ("dropped", "")
        axis.shapes.append(f'<rect class="{role}" x="{left}" y="{y}" width="{right - left}" height="8"/>')
        axis.text(WIDTH // 2, y - 6, name, words)
    for end, x, outwards in ((centre - reach, left, -10), (centre + reach, right, 10)):
        axis.shapes.append(f'<path class="residual" d="M{x} {y + 8}V{_FLOOR}"/>')
        axis.text(x + outwards * (right - left < 60), _FLOOR + 15, f"{float(end):g}", "value")
    axis.shapes.append(f'<circle cx="{WIDTH // 2}" cy="{_FLOOR}" r="4"/>')
    axis.text(WIDTH // 2, _FLOOR - 9, f"{float(centre):g}")
    return svg("The confidence interval beside the standard error", axis.shapes)


def shrinking_margin(needed: int) -> str:
    """The margin of error against the sample size, up to four times that which is needed."""
    axis = _Axis(0, 4 * needed)
    axis.curve(lambda n: (needed / n) ** 0.5, 2, "fit", axis.places(needed / 4)[3:])
    for size, share, words in ((needed, 1 / 2, "the margin wanted"), (4 * needed, 1 / 4, "half of it")):
        axis.upright(size, "residual", share)
        y = round(_FLOOR - share * (_FLOOR - _CEILING)) - 8
        axis.text(axis.x(size) + (48 if size == needed else -14), y, words, "slope")
    axis.text(axis.x(needed), _FLOOR + 15, needed, "value")
    axis.text(axis.x(4 * needed), _FLOOR + 15, f"4 × {needed}")
    axis.text(WIDTH // 2, 18, "the margin of error as a function of n")
    return svg("Half the margin needs four times the sample", axis.shapes)
