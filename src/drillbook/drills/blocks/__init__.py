"""Drills that the user wrote in a `drill` block."""
