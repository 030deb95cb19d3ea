"""Classifiers, and how they are scored."""
