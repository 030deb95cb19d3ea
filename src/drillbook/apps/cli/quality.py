"""`drillbook drill --quality`."""

from drillbook.apps.cli.console import progress_bar, say, say_json
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.quality import SuccessRate, measure


def show_quality(kinds: list[str], only_level: int | None, seed: int, draws: int, as_json: bool) -> None:
    """Measures each level of these built-in kinds, and prints the figures."""
    levels = ((kind, level) for kind in kinds for level in catalogue()[kind].level_numbers)
    wanted = [(kind, level) for kind, level in levels if only_level in (None, level)]
    measured = []
    with progress_bar() as progress:
        for kind, level in wanted:
            measured.append(measure(kind, level, seed, draws))
            progress("Measuring", len(measured), len(wanted))
    if as_json:
        say_json(
            {
                **row._asdict(),
                **{name: [rate._asdict() for rate in getattr(row, name)] for name in ("guesses", "shortcuts")},
            }
            for row in measured
        )
        return
    for row in measured:
        say(f"{row.kind} level {row.level}: {row.distinct} distinct in {row.draws} draws; largest number {row.largest}")
        say("  best fixed guess: " + ", ".join(map(_rate, row.guesses)))
        for shortcut in row.shortcuts:
            say(f"  {_rate(shortcut)} for: {shortcut.method}")


def _rate(rate: SuccessRate) -> str:
    success = f"{rate.part} {rate.success:.0%}"
    return f"{success} (a choice of {rate.choices})" if rate.choices else success
