"""Says which of the ledger's entries a card is, also after an edit. Start at `matcher.py`."""
