"""In the source tree, the add-on's way to the shared schema. `bundle.py` ships the schema itself under this name."""

from drillbook.model.schema import *  # noqa: F403
