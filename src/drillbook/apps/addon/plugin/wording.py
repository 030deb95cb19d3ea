"""Words that the add-on's pages share."""

from datetime import date


def count(number: int, noun: str) -> str:
    """Such as "1 card" or "1,200 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """No prediction is sure, so it never says 100%."""
    return f"{min(share, 0.99):.0%}"


def minutes(seconds: float) -> int:
    """Any time at all is at least a minute."""
    return max(round(seconds / 60), 1 if seconds else 0)


def short_date(day: date) -> str:
    """Such as "7 Jun"."""
    return f"{day.day} {day:%b}"
