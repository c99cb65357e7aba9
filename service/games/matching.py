"""Ways to a table with no invite: quick match and rematch."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from ninelives.events.store.claims import Claims
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.terms import Entrant, Visibility
from ninelives.projections.state import State, Status
from ninelives.projections.stored.game_lists import GameLists
from ninelives.projections.stored.model import Paging
from ninelives.projections.summary import facts_of
from ninelives.service.accounts.accounts import Account
from ninelives.service.games.absences import Absences
from ninelives.service.games.access import own_seat
from ninelives.service.games.games import Game, Games
from ninelives.service.games.seating import Seating
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.hosting import admits, takes_people
from ninelives.service.rules.lobby import check_terms
from ninelives.service.rules.terms import rematch_options, rules_for
from ninelives.service.settings import Settings

MAX_REMATCH_LOBBIES = 10
MAX_TABLES_TRIED = 50
LOBBIES_CONSIDERED = 100
QUICK_MATCH_WAIT_S = 25
# A quick matcher did not pick the table, so one that will not have them, or their new seed, is passed over.
_TRY_ANOTHER = (Code.GAME_FULL, Code.NOT_IN_LOBBY, Code.FORBIDDEN, Code.ALREADY_SEEDED)
_QUEUES = tuple(threading.Lock() for _ in range(64))


@dataclass
class Matching:
    games: Games
    seating: Seating
    game_lists: GameLists
    tables: Claims
    absences: Absences
    settings: Settings

    def quick_match(
        self, who: Account, terms: do.Create, join: do.Join, reservation: Reservation, received_ms: int
    ) -> Game:
        terms = replace(
            terms,
            players=(Entrant(who.id),),
            visibility=Visibility.PUBLIC,
            app_id=who.app_id,
            auto_start=True,
            rules_version=rules_for(terms).version,
        )
        check_terms(terms)
        with _one_at_a_time(terms):
            return self._first_free_seat(
                who, terms, replace(join, quick_match=True), reservation, received_ms
            )

    def rematch(self, who: Account, game_id: str, join: do.Join, received_ms: int) -> Game:
        """The first to ask opens a private lobby on the same terms. It starts when all of them have asked."""
        old = self._ended(who, game_id)
        bots = (Entrant(player.id, bot=True) for player in old.players if player.bot)
        terms = do.Create(
            (Entrant(who.id), *bots),
            len(old.players),
            options=rematch_options(old.terms, self.seating.newest_rules),
            app_id=old.terms.app_id,
            auto_start=True,
            rematch_of=old.id,
            seed_hash=join.seed_hash,
        )
        new_id, lobby = self._rematch_lobby(old)
        if new_id is None:
            raise Refusal(
                Code.LIMIT_REACHED, f"{MAX_REMATCH_LOBBIES} rematch lobbies of this game were cancelled."
            )
        # Opening it would send an offer, in their name, to someone who has blocked them.
        others = [player.id for player in old.players]
        if lobby is None and self.seating.blocks.keep_out(who.id, others, either_way=False):
            raise Refusal(Code.FORBIDDEN, "A rematch of this game is not yours to offer.")
        return self._open_or_join(who, new_id, terms, join, received_ms)

    def find_rematch(self, who: Account, game_id: str) -> Game:
        _, game = self._rematch_lobby(self._ended(who, game_id))
        if game is None or not _is_open_to(who, game.state):
            raise Refusal(Code.NOT_FOUND, "No rematch is open to you.")
        return game

    def own_rematch_id(self, who: Account, game_id: str) -> str | None:
        """The rematch in which they have a seat, if any."""
        rematch_id, game = self._rematch_lobby(self._ended(who, game_id))
        return rematch_id if game and game.state.seat_of(who.id) is not None else None

    def _first_free_seat(
        self, who: Account, terms: do.Create, join: do.Join, reservation: Reservation, received_ms: int
    ) -> Game:
        tables = (game_id for game_id in self._tables(who, terms) if self._will_do(who, game_id, received_ms))
        tried = None
        for game_id in tables:
            tried = reservation.instead_of(tried, game_id) if tried else reservation.id(game_id)
            try:
                return self._open_or_join(who, tried, terms, join, received_ms)
            except Refusal as refusal:
                if refusal.code not in _TRY_ANOTHER:
                    raise
        raise Unavailable("every table filled before you could sit")

    def _open_or_join(
        self, who: Account, game_id: str, terms: do.Create, join: do.Join, received_ms: int
    ) -> Game:
        """Its opener adds no open seed: one seen before the server commits to its own proves nothing."""
        game = self.seating.open_game(game_id, terms)
        if game.state.seat_of(who.id) is not None:
            return game

        def intent(state: State) -> do.Join:
            if join.quick_match and not admits(state, join):
                raise Refusal(Code.GAME_FULL, "This table takes nobody else.")
            return join

        return self.seating.take_seat(who.id, game_id, intent, received_ms)

    def _tables(self, who: Account, terms: do.Create) -> Iterator[str]:
        """The lobbies that fit: one the player already waits in, then the fullest, then the oldest."""
        fitting = [
            (who.id not in summary.player_ids, -len(summary.player_ids), summary.created_ms, game_id)
            for game_id, summary in self.game_lists.lobbies(
                who.app_id, Paging(None, LOBBIES_CONSIDERED), terms.stakes.rated
            ).items
            if (summary.max_players, summary.options) == (terms.max_players, terms.options)
            and summary.rules_version == terms.rules_version
        ]
        yield from (game_id for *_, game_id in sorted(fitting))
        # That list lags, so players who arrive together would each open a lobby. They share this one instead.
        name, for_ms = _kind_of_table(terms), self.settings.lobby_idle_ms
        game_id = self.tables.claim(name, self.seating.new_game_id(), for_ms)
        for _ in range(MAX_TABLES_TRIED):
            yield game_id
            game_id = self.tables.swap(name, game_id, self.seating.new_game_id(), for_ms)

    def _will_do(self, who: Account, game_id: str, received_ms: int) -> bool:
        with suppress(Damaged):
            if (game := self.games.find(game_id)) is None:
                return True
            cleared = self.absences.clear(game, who.id, received_ms) if _has_room(game) else None
            return cleared is not None and _has_room(cleared)
        return False

    def _ended(self, who: Account, game_id: str) -> State:
        state = self.games.get(game_id).state
        own_seat(who, state)
        if not state.over or state.started_ms is None:
            raise Refusal(Code.NOT_OVER, "A rematch follows a game that was played and is over.")
        return state

    def _rematch_lobby(self, old: State) -> tuple[str | None, Game | None]:
        """Its id comes from the old game's, so that everyone who asks meets in the same lobby."""
        for attempt in range(MAX_REMATCH_LOBBIES):
            game_id = (
                old.id[:3]
                + hashlib.sha256(f"rematch {old.id} {attempt}".encode()).hexdigest()[: len(old.id) - 3]
            )
            game = self.games.find(game_id)
            if game is None or game.state.status is not Status.CANCELLED:
                return game_id, game
        return None, None


@contextmanager
def _one_at_a_time(terms: do.Create) -> Iterator[None]:
    """A crowd queues in its process. Otherwise all of it would race for each table, and most would lose."""
    queue = _QUEUES[hash(_kind_of_table(terms)) % len(_QUEUES)]
    if not queue.acquire(timeout=QUICK_MATCH_WAIT_S):
        raise Unavailable("the queue for a table is too long")
    try:
        yield
    finally:
        queue.release()


def _has_room(game: Game) -> bool:
    return takes_people(facts_of(game.state).summary)


def _kind_of_table(terms: do.Create) -> str:
    kind = repr((terms.app_id, terms.max_players, terms.options, terms.rules_version))
    return kind + " rated" * terms.stakes.rated


def _is_open_to(who: Account, state: State) -> bool:
    """A rematch is private: it shows only to those who sit in it, or still may."""
    return state.seat_of(who.id) is not None or (state.status is Status.LOBBY and who.id not in state.removed)
