"""The checks without their allowances, for working that we write ourselves."""

from drillbook.checks import arithmetic, verdicts
from drillbook.checks.excuses import Difference


def check_strictly(monkeypatch):
    """Our own working has no unknowns, units or rounding to allow for, and gives no name a second value."""
    monkeypatch.setattr(Difference, "is_excused", lambda _: False)
    monkeypatch.setattr(arithmetic, "may_be_rounded", lambda *_: False)
    for condition in ("_is_claimed", "_may_be_held_against"):
        monkeypatch.setattr(verdicts, condition, lambda *_: True)
