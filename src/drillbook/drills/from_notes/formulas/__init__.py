"""Drills from the formulas of a note: the learner gets a name and givens, recalls the formula, and computes."""
