"""Fitting a linear model."""
