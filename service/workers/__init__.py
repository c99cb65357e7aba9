"""Background work: deadlines, bots, feeds, webhooks and archiving."""
