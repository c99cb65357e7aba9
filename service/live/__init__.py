"""Live updates: who follows what, waking them, and who is connected."""
