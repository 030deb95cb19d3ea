"""The cards that we derive from a note: each extractor drafts, and the signals of a draft give it its tier."""
