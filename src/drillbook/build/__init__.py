"""The stages of a build, with their cache and their workers. Start at `stages.py`."""
