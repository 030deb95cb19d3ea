"""How long work tells its caller where it is."""

from collections.abc import Callable

# Told what is being done, how many are done, and how many there are.
Progress = Callable[[str, int, int], None]


def quietly(task: str, done: int, total: int) -> None:
    """For a caller that does not care."""
