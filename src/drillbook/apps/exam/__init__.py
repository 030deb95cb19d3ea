"""A mock exam on paper."""
