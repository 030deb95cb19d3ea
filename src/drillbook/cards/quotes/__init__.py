"""Quote cards: the learner or a model asks, and pieces of the note answer."""
