"""Playing, reading, listing and archiving games."""
