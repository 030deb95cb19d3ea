"""The Card type, and one extractor for each kind of card."""
