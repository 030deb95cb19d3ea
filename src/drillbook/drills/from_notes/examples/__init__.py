"""Drills from the worked examples of a note: its own steps, with new numbers."""
