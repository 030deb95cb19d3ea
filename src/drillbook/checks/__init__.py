"""Finds what is wrong in a note: its arithmetic, its shapes, its TeX, and cards that will study badly."""
