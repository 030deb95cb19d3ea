"""The box in which a card's formula can be typed: which cards get one, and what it is marked against."""
