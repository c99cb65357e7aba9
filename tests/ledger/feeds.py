"""Looking into the feeds."""

from ninelives.events.store.feeds import START, FeedCursor, Feeds, has_reached
from ninelives.projections.stored.generation import current_generation


def feed_entries(wired):
    """Every entry that holds a summary and has not been trimmed."""
    pages = Feeds(wired.store).after([FeedCursor(each, START) for each in wired.meta.partitions], 100_000)
    return [entry for page in pages.values() for entry in page.entries if entry.payload]


def is_projected(wired):
    partitions, writer = wired.meta.partitions, wired.projector.writer(current_generation(wired.store))
    return has_reached(writer.checkpoints(partitions), Feeds(wired.store).ends(partitions))
