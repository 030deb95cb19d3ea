"""TeX as tokens and as a tree."""
