"""A tournament's record: its whole chain, as it is served, archived and verified."""

from ninelives.events.chain import Entry, Json
from ninelives.events.signing import Receipt

TOURNAMENT_FORMAT = "ninelives-tournament/1"
# The types of the events that end a tournament. Corrections may follow one.
TOURNAMENT_ENDINGS = ("tournament_finished", "tournament_cancelled")


def tournament_record_of(events: list[Entry], receipt: Receipt) -> Json:
    return {
        "format": TOURNAMENT_FORMAT,
        "tournament_id": receipt["game_id"],
        "events": events,
        "receipt": receipt,
    }
