"""Matrices, linear systems and their factorisations."""
