"""Marks a typed answer."""
