"""Exact arithmetic, and LaTeX read and written."""
