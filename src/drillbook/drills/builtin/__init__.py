"""One declaration for each kind of drill. docs/drills.md shows how to add one."""
