"""The user's notes: their files, their Markdown, and what each one holds."""
