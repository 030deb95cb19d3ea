"""Restores, in memory, the line breaks of a note that was pasted through a web page."""
