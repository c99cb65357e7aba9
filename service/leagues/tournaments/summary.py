"""What a list shows of a tournament. It stays in Redis when the chain has gone to the archive."""

from typing import NamedTuple

from ninelives.events.chain import Json
from ninelives.events.codec import plain
from ninelives.events.seeds import commitment_to
from ninelives.service.leagues.tournaments.repository import Loaded
from ninelives.service.leagues.tournaments.rules import next_round_ms


class TournamentSummary(NamedTuple):
    """A tournament in a list. It is stored as an array, so a new field goes at the end, with a default."""

    id: str
    name: str
    status: str
    version: int
    round: int
    created_ms: int
    next_round_ms: int | None
    seed_commitment: str
    cancel_reason: str | None
    terms: Json
    # For everyone who has entered, who withdrew them, if anyone did.
    withdrawn_by: dict[str, str | None]
    # The game of each player whose table has not ended.
    game_ids: dict[str, str]


def summary_of(loaded: Loaded) -> TournamentSummary:
    state, stored = loaded
    unended = state.unended if state.opened == len(state.rounds) else []
    return TournamentSummary(
        state.id,
        stored.name,
        state.status,
        len(stored.events),
        state.opened,
        state.created_ms,
        next_round_ms(state),
        commitment_to(state.seed),
        state.cancelled.reason if state.cancelled else None,
        plain(state.terms),
        {player_id: player.withdrawn_by for player_id, player in state.players.items()},
        {each: table.game_id for table in unended for each in table.player_ids if not state.is_removed(each)},
    )
