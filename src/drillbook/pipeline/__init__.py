"""The stages that `build.py` runs, where they join several packages."""
