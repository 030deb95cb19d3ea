"""Drills made from the formulas and worked examples of a note."""
