"""Cards written for the plugin Obsidian_to_Anki. It reads a file as plain text, so these modules do too."""
