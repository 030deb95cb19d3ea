"""The drill engine: draws instances, proves their answers and writes their working."""
