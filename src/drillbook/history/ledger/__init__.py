"""What the builds of a vault remember: its records, its file, and how two versions of it are joined."""
