"""One reading of a note's mathematics: its formulas, their scopes, and the chains and definitions in them."""
