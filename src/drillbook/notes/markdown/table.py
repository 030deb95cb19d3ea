"""A table directly under a list item, which CommonMark takes for more of the item's text."""

from markdown_it.rules_block import StateBlock, table


def table_anywhere(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Asked in `silent` whether a table ends the paragraph above, it counts one that is less indented too."""
    indent = state.blkIndent
    if silent:
        state.blkIndent = min(indent, max(0, state.sCount[start]))
    found = table(state, start, end, silent)
    state.blkIndent = indent
    return found
