"""The checks without their allowances, for working that we write ourselves."""

from drillbook.checks import allowed_differences, arithmetic, claims


def check_strictly(monkeypatch):
    """Our own working has no unknowns, units or rounding to allow for, and gives no name a second value."""
    monkeypatch.setattr(arithmetic, "may_be_rounded", lambda *_: False)
    monkeypatch.setattr(allowed_differences, "ALLOWED_DIFFERENCES", [])
    monkeypatch.setattr(claims, "REASONS_FOR_NO_CLAIM", [])
    monkeypatch.setattr(claims, "SIGNS_OF_A_STALE_VALUE", [])
