"""Moved to builtin/catalogue.py. This goes when its importers have switched."""

from drillbook.drills.builtin.catalogue import catalogue, is_a_kind, module_of, require_kind

__all__ = ["catalogue", "is_a_kind", "module_of", "require_kind"]
