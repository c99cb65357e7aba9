"""Reading one game: its views past and present, its events, its annex and its record."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ninelives.events.chain import Json
from ninelives.events.record import Record, with_public_keys
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.stored_game import StoredGame, head_of
from ninelives.projections.history import state_at
from ninelives.projections.state import State
from ninelives.projections.visibility import ALL_CARDS, SPECTATOR, Viewer, shown_annex, shown_entries
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.audit.authorship import authorship_of, moves_in
from ninelives.service.audit.verifier import Verdict, verify
from ninelives.service.cache import Cache
from ninelives.service.games.access import may_see_all, require_all_cards, require_over, viewer_of
from ninelives.service.games.annex import Annexes
from ninelives.service.games.games import Game, Games, no_such_game
from ninelives.service.games.updates import Updates
from ninelives.service.refusals import invalid

_VERDICT_FIELDS = (
    *("sound", "chain", "seq", "reason", "rules_version", "seeded_by", "sealed_by", "failed_checks"),
    *("checks_missed_by", "missed_reveals", "extensions", "pauses", "sealed_seats", "unsealed_seats"),
    "stale_concessions",
)


class CardsAsked(NamedTuple):
    """Whose cards are asked for. By default, the caller's own."""

    seat: int | None = None
    reveal: bool = False


@dataclass
class Reading:
    games: Games
    log: Log
    updates: Updates
    annexes: Annexes
    accounts: Accounts
    keyring: Keyring
    _verdicts: Cache[Verdict] = field(default_factory=lambda: Cache(1_000))

    def read_view(self, who: Account, game_id: str, asked: CardsAsked, at: int | None) -> Json:
        game = self.games.read(game_id)
        viewer = _allowed(who, game.state, asked)
        state = game.state
        if at is not None:
            self.updates.check_cursor(game, at)
            state = state_at(game_id, self.games.entries_after(game, 0), at)
        self._note(who, game.state, viewer, state.version)
        return self.updates.view_of(state, viewer_then(viewer, game.state, state), game.voided)

    def read_events(
        self, who: Account, game: Game, asked: CardsAsked, after: int, after_hash: str | None
    ) -> Json:
        viewer = _allowed(who, game.state, asked)
        self.updates.check_cursor(game, after, after_hash)
        self._note(who, game.state, viewer, game.state.version)
        return self.updates.update_of(game, viewer, after)

    def check_reader(
        self, who: Account, game: Game, asked: CardsAsked, after: int, after_hash: str | None
    ) -> None:
        """Refuse now what would be refused after a wait."""
        _allowed(who, game.state, asked)
        self.updates.check_cursor(game, after, after_hash)

    def read_annex(self, who: Account, game_id: str) -> Json:
        state = self.games.get(game_id).state
        viewer = viewer_of(who, state)
        if viewer.seat is None or may_see_all(who, state):
            require_all_cards(who, state)
            viewer = ALL_CARDS
            self.annexes.note_staff_read(who, state, state.version, None)
        annex, _ = self.log.annex(game_id)
        events = shown_annex(annex["events"], viewer, state.over)
        staff = names_of(
            self.accounts,
            dict.fromkeys(each["data"]["staff_id"] for each in events if "staff_id" in each["data"]),
        )
        return {
            "events": events,
            "receipt": annex["receipt"] if viewer.all_cards else None,
            "staff": [{"id": staff_id, "name": name} for staff_id, name in staff.items()],
        }

    def read_record(self, who: Account, game_id: str) -> Record:
        stored = self.load(game_id)
        require_over(who, self.games.folded(stored).state)
        return with_public_keys(stored.record, self.keyring.public_keys().values())

    def read_verdict(self, who: Account, game_id: str) -> Json:
        return self.verdict_on(self.read_record(who, game_id), over=True)

    def verdict_on(self, record: Record, over: bool, viewer: Viewer = SPECTATOR) -> Json:
        """Verifies a stored record. Until the end, only the devices' keys that `viewer` sees are given."""
        # The record has been checked against its receipts, which therefore stand for all of it.
        heads = f"{record['receipt']['hash']} {head_of(record['annex']['receipt']).hash}"
        if (verdict := self._verdicts.get(heads)) is None:
            self._verdicts.put(heads, verdict := verify(record, self.keyring.public_keys(), running=not over))
        moves = moves_in(
            shown_entries(record["events"][: verdict.events], ALL_CARDS if over else viewer, over)
        )
        shown = {name: getattr(verdict, name) for name in _VERDICT_FIELDS}
        shown |= {"authorship": authorship_of(moves, len(verdict.authorship)), "moves": moves}
        if not over and not verdict.sound:
            # The reason may tell of cards, and a place in the annex counts the entries before it.
            shown |= {"reason": "The reason is shown once the game is over.", "seq": None}
        return shown

    def load(self, game_id: str) -> StoredGame:
        if stored := self.log.load(game_id, to_show=True):
            return stored
        raise no_such_game()

    def _note(self, who: Account, state: State, viewer: Viewer, seq: int) -> None:
        if viewer not in (SPECTATOR, viewer_of(who, state)):
            self.annexes.note_staff_read(who, state, seq, None if viewer.all_cards else viewer.seat)


def viewer_then(viewer: Viewer, now: State, then: State) -> Viewer:
    """Seats shift in a lobby, so a past view follows the player and not the number."""
    if viewer.seat is None:
        return viewer
    return viewer._replace(seat=then.seat_of(now.players[viewer.seat].id))


def _allowed(who: Account, state: State, asked: CardsAsked) -> Viewer:
    own = viewer_of(who, state)
    viewer = Viewer(own.seat if asked.seat is None else asked.seat, asked.reveal)
    if viewer != own:
        require_all_cards(who, state)
    if asked.seat is not None and asked.seat >= len(state.players):
        raise invalid("/seat", f"This game has {len(state.players)} seats, numbered from 0.")
    return viewer
