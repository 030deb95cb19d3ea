"""Note types and the .apkg: the only place that knows genanki."""

import functools
import sys

# genanki uses this backport of `functools.cached_property`, which would load all of asyncio into every build.
sys.modules.setdefault("cached_property", functools)
