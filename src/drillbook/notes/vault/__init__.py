"""Finds notes, settings and attachments, and reads them."""
