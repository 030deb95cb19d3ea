"""The cards in a browser."""
