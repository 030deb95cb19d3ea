"""Moved to builtin/topics.py. This goes when its importers have switched."""

from drillbook.drills.builtin.topics import kinds_stated_in, place_drills, topic_scores

__all__ = ["kinds_stated_in", "place_drills", "topic_scores"]
