"""Values as TeX, and TeX as text for a terminal."""
