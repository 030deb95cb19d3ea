"""Estimates from a sample."""
