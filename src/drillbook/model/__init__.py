"""The values that the stages hand to each other: cards, problems and what is stored."""
