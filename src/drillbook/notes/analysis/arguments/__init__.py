"""A note's whole arguments, proofs and calculations, each as a task and the lines that carry it out."""
