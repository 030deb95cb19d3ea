"""Drillbook for Anki: builds your vaults when Anki opens, and does what an import cannot."""
