"""The folders and notes of the collection's vaults, to be ticked."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator

from aqt import qt

from .exams import Topic
from .schema import Origin

_TICKED, _UNTICKED = qt.Qt.CheckState.Checked, qt.Qt.CheckState.Unchecked
_OPEN_UP_TO = 25  # rows


class TopicTree(qt.QTreeWidget):
    """`origins` has one for each card, in reading order."""

    def __init__(self, origins: Iterable[Origin], chosen: Iterable[Topic]) -> None:
        super().__init__()
        self.setHeaderLabels(["Folders and notes", "Cards"])
        self.rows: dict[Topic, qt.QTreeWidgetItem] = {}
        cards = Counter(topic for origin in origins for topic in _topics_down_to(origin))
        for topic, number in cards.items():  # each comes after its folder
            name = posixpath.basename(topic.path).removesuffix(".md") or topic.root
            parent = self.rows[topic._replace(path=posixpath.dirname(topic.path))] if topic.path else self
            row = self.rows[topic] = qt.QTreeWidgetItem(parent, [name, f"{number:,}"])
            row.setFlags(row.flags() | qt.Qt.ItemFlag.ItemIsUserCheckable | qt.Qt.ItemFlag.ItemIsAutoTristate)
            row.setCheckState(0, _UNTICKED)
            row.setExpanded(not topic.path or len(cards) <= _OPEN_UP_TO)
        # One whose notes are away, or still to be written, stays chosen.
        self.absent = [topic for topic in chosen if topic not in self.rows]
        for topic in self.rows.keys() & set(chosen):
            self.rows[topic].setCheckState(0, _TICKED)
        if header := self.header():
            header.setStretchLastSection(False)
            header.setSectionResizeMode(0, qt.QHeaderView.ResizeMode.Stretch)

    def topics(self) -> tuple[Topic, ...]:
        """A folder stands for its notes if all are ticked, and then also takes those that are added later."""
        ticked = [topic for topic, row in self.rows.items() if row.checkState(0) == _TICKED]
        above = (self.rows[topic].parent() for topic in ticked)
        return (*(t for t, row in zip(ticked, above) if not row or row.checkState(0) != _TICKED), *self.absent)


def _topics_down_to(origin: Origin) -> Iterator[Topic]:
    parts = origin.card.source.split("/") if origin.card.source else []
    return (Topic(origin.root, "/".join(parts[:depth])) for depth in range(len(parts) + 1))
