"""One module for each resource. A handler calls one use case and replies."""
