"""The built-in kinds of drill, by subject, and what only they use. docs/adding-a-kind.md shows how to add one."""
