"""The cards that the user wrote, in the syntax of any plugin that we know."""
