"""The values and shapes of expressions, exact where possible."""
