"""Note types and the .apkg: the only place that knows genanki."""
