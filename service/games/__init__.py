"""Getting to a table, playing, and reading and following games."""
