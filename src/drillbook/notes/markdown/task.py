"""`- [ ] open` and `- [x] done`."""

import re

from markdown_it.rules_core import StateCore

CHECKBOX = re.compile(r"\[([^A-WYZ0-9])\][ \t]+")  # `[A]` is a concentration or a choice, and `[1]` a source


def task_boxes(state: StateCore) -> None:
    """The rule that shows the box of each task."""
    for item, inline in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type == "list_item_open" and inline.type == "inline" and (box := CHECKBOX.match(inline.content)):
            item.attrSet("class", "task")
            inline.content = ("☐ " if box[1] == " " else "☑ ") + inline.content[box.end() :]
