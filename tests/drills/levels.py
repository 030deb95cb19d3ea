import pytest

from drillbook.drills.builtin.catalogue import catalogue

EVERY_LEVEL = pytest.mark.parametrize(
    ("name", "level"), [(name, level) for name, about in catalogue().items() for level in about.level_numbers]
)
