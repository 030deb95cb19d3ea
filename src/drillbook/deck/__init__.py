"""From the selected cards to a package: their order, their HTML and the .apkg."""
