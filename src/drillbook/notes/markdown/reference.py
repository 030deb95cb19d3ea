"""`[label]: address` defines a link and is not shown. `[A]: concentration` is text."""

import re

from markdown_it.rules_block import StateBlock, reference

_ADDRESS = re.compile(r"\[[^\]]*+\]:\s*+(?:[<#]|\S*?(?://|[A-Za-z]:\S|\.[A-Za-z]{2})|\.*/)")


def link_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for `[label]: address`, but only where that is an address."""
    has_an_address = _ADDRESS.match(state.src, state.bMarks[start] + state.tShift[start])
    return has_an_address is not None and reference(state, start, end, silent)
