"""A blueprint for each resource. A view calls one feature and replies."""
