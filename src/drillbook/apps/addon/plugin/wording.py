"""Words that the add-on's pages share."""


def count(number: int, noun: str) -> str:
    """Such as "1 card" or "1,200 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
