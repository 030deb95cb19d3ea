"""Mermaid diagrams, drawn offline."""

import re

from drillbook.model import limits
from drillbook.model.problems import Refused

_SIZE = re.compile(r'viewBox="[-\d.]+ [-\d.]+ ([\d.]+) ([\d.]+)"')
# The languages of fences that a plugin shows in Obsidian as something other than their source.
DRAWN_BY_PLUGINS = frozenset(
    """tikz plantuml plantuml-svg plantuml-ascii dot graphviz d2 desmos-graph functionplot chart smiles chem wavedrom
    music-abc vega vega-lite plotly geogebra markmap dataview dataviewjs""".split()
)


def draw_diagram(source: str) -> str:
    """A Mermaid diagram as SVG. Raises Refused if it cannot be drawn."""
    try:
        import mmdr
    except ImportError:
        fix = 'Install Drillbook with its extra "diagrams" to have it drawn.'
        raise Refused("diagram", "A mermaid diagram is shown as its source.", fix) from None
    if len(source) > limits.DIAGRAM_CHARACTERS:
        raise Refused("diagram", f"A mermaid diagram of over {limits.DIAGRAM_CHARACTERS:,} characters is not drawn.")
    try:
        svg = mmdr.render(source).svg()
    except (ValueError, RuntimeError) as error:
        raise Refused("diagram", f"A mermaid diagram could not be drawn: {error}", "Check it in Obsidian.") from None
    # As an image it needs a size of its own.
    size = _SIZE.search(svg)
    return svg.replace('width="100%"', f'width="{size[1]}" height="{size[2]}"', 1) if size else svg
