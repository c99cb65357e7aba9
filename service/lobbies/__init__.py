"""Getting to a table: hosted lobbies, quick match and rematches."""
