"""Grouping points that have no labels."""
