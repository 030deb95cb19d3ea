"""Drills. pool.py fills a pool from any DrillSource (drill.py): a built-in kind, a block, a formula or an example."""
