"""A card's identity across builds.

The modules here are steps of a build. They rest on `anchors`, by which a choice follows its card, on `matching`, by
which reviews do, and on the `ledger`. `migrations` holds what only its first format needs.
"""
