"""Derivatives, and the optimisation that rests on them."""
