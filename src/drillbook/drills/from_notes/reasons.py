"""The reasons for making no drill that more than one module gives, or that the build looks for."""

IN_AN_EXAMPLE = "It belongs to an example."
NOT_ASSERTED = "The note questions it, or does not use ordinary arithmetic."
DOUBTED_EXAMPLE = "The check of the note also doubts one of its lines."  # ends the reason why an example gives no drill
