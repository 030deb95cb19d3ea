"""Obsidian Markdown: a lexer for verbatim spans, and markdown-it rules for the rest."""
