"""Cards to HTML and media."""
