"""Asking quick match again, when it has closed a table whose players still want a game."""

from ninelives_client.shapes import Event, Json, View, player_of

_REASONS = ("requeue", "not_ready")
# Someone who comes to the table later than this, or than a turn's length, is no longer waiting.
_RECENT_MS = 60_000


def requeue_terms(view: View, events: list[Event]) -> Json | None:
    """Gives the terms to ask with again, or None if this table has not ended that way."""
    last, player_id = events[-1], player_of(view)
    if last["type"] != "game_cancelled" or last["data"]["reason"] not in _REASONS:
        return None
    is_recent = view["server_time_ms"] - last["at_ms"] <= max(_RECENT_MS, view["options"]["turn_ms"])
    if not (view.get("quick_match") and player_id and is_recent):
        return None
    sat_ms, after_ms = events[0]["at_ms"], None
    for event in (each for each in events if each["data"].get("player_id") == player_id):
        if event["type"] == "player_joined":
            sat_ms, after_ms = event["at_ms"], None
        elif event["type"] == "bots_requested":
            after_ms = event["data"]["after_ms"]
    terms = {name: view.get(name) for name in ("max_players", "rated", "rules_version", "options")}
    # The time already waited counts.
    return terms | {"bots_after_ms": after_ms and max(0, after_ms - (last["at_ms"] - sat_ms))}
