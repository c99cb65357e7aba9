"""The ninelives command."""
