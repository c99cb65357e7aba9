"""Views and Updates, for one viewer."""

from dataclasses import dataclass

from ninelives.events.chain import Json
from ninelives.events.store.clock import Clock
from ninelives.projections.state import State
from ninelives.projections.view import public_view, view
from ninelives.projections.visibility import Viewer, shown_entries
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.cache import Cache
from ninelives.service.games.access import viewer_of
from ninelives.service.games.games import Game, Games
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules.offers import offered_actions

# A move is shown to its author and then to each stream, and the public part is the same for them all.
_LATELY_SHOWN: Cache[tuple[tuple[object, ...], Json]] = Cache(256)


@dataclass
class Updates:
    games: Games
    accounts: Accounts
    clock: Clock

    def view_of(self, state: State, viewer: Viewer, voided: bool = False) -> Json:
        inputs = (
            state,
            names_of(self.accounts, [player.id for player in state.players]),
            voided and state.over,
        )
        shown = _LATELY_SHOWN.get(state.id)
        if shown is None or shown[0] != inputs:
            _LATELY_SHOWN.put(state.id, shown := (inputs, public_view(*inputs)))
        return view(shown[1], state, viewer, offered_actions, self.clock.now_ms())

    def update_of(self, game: Game, viewer: Viewer, after: int) -> Json:
        return {
            "events": shown_entries(self.games.entries_after(game, after), viewer, game.state.over),
            "view": self.view_of(game.state, viewer, game.voided),
            "receipt": game.receipt,
        }

    def update_for(self, who: Account, game: Game, after: int = 0) -> Json:
        return self.update_of(game, viewer_of(who, game.state), after)

    def check_cursor(self, game: Game, seq: int, known_hash: str | None = None) -> None:
        if seq > game.state.version:
            detail = f"The game has {game.state.version} events, not {seq}. Fetch it afresh."
            raise Refusal(Code.HISTORY_CHANGED, detail)
        if known_hash and seq and self.games.entries_after(game, seq - 1)[0]["hash"] != known_hash:
            raise Refusal(
                Code.HISTORY_CHANGED, f"Event {seq} is not the one that you hold. Fetch the game afresh."
            )
