"""The Anki add-on. What is in `plugin/` runs inside Anki, on Anki's own Python and libraries."""
