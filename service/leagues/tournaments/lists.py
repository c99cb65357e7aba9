"""Which tournaments each player and app has. All of it is derived from the chains."""

from collections.abc import Iterator

from ninelives.events.store.bounded_sets import BoundedSets
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.terms import Visibility
from ninelives.projections.stored.generation import TIME_DIGITS, by_time
from ninelives.projections.stored.model import Page, Paging, next_cursor
from ninelives.service.games.failures import report_damage
from ninelives.service.leagues.tournaments.chains import Chains, Loaded
from ninelives.service.leagues.tournaments.events import Terms
from ninelives.service.refusals import Code, Refusal

MAX_OPEN_TOURNAMENTS, MAX_OPEN_TOURNAMENTS_OF_AN_APP = 50, 1_000
EVERY = "every"
# A place that was asked for this long ago and is not taken belongs to a request that died.
_UNTAKEN_MS = 30_000


def public_list(app_id: str | None) -> str:
    return f"public:{app_id or ''}"


class TournamentLists:
    def __init__(self, store: Store, chains: Chains, clock: Clock) -> None:
        self._store = store
        self._chains = chains
        self._clock = clock
        self.open = BoundedSets(store, "open-tournaments")

    def hold_for_organiser(self, tournament_id: str, terms: Terms) -> None:
        most = MAX_OPEN_TOURNAMENTS_OF_AN_APP if terms.organiser_id == terms.app_id else MAX_OPEN_TOURNAMENTS
        self._hold(terms.organiser_id, tournament_id, most)

    def add_player(self, loaded: Loaded, player_id: str) -> None:
        self._hold(player_id, loaded.state.id, MAX_OPEN_TOURNAMENTS)
        self._store.write("ZADD", _key(player_id), 0, by_time(loaded.state.created_ms, loaded.state.id))

    def list_everywhere(self, loaded: Loaded) -> None:
        state, terms = loaded.state, loaded.state.terms
        public = public_list(terms.app_id) if terms.visibility is Visibility.PUBLIC else None
        owners = filter(None, {EVERY, public, terms.app_id, terms.organiser_id, *state.players})
        self._store.batch([("ZADD", _key(each), 0, by_time(state.created_ms, state.id)) for each in owners])

    def page(self, owner: str, paging: Paging) -> Page[Loaded]:
        """Newest first."""
        start = f"({paging.cursor}" if paging.cursor else "+"
        found = self._store.call("ZREVRANGEBYLEX", _key(owner), start, "-", "LIMIT", 0, paging.limit + 1)
        members = [each.decode() for each in found]
        loaded = (self.sound(member[TIME_DIGITS:]) for member in members[: paging.limit])
        return Page(list(filter(None, loaded)), next_cursor(members, paging))

    def every_one_of(self, owner: str) -> Iterator[Loaded]:
        members = self._store.call("ZRANGE", _key(owner), 0, -1)
        return filter(None, (self.sound(member[TIME_DIGITS:].decode()) for member in members))

    def rebuild(self) -> None:
        """It also has a worker look at each, which sets when it is next due."""
        for loaded in filter(None, map(self.sound, set(self._chains.ids()))):
            state = loaded.state
            self.list_everywhere(loaded)
            if not state.over:
                self.open.hold_for_all([state.terms.organiser_id, *state.active], state.id, state.created_ms)
            self._chains.wake(state.id)

    def sound(self, tournament_id: str) -> Loaded | None:
        try:
            return self._chains.find(tournament_id)
        except Damaged as damage:
            report_damage(damage)
            return None

    def _hold(self, owner_id: str, tournament_id: str, most: int) -> None:
        now_ms = self._clock.now_ms()
        if self.open.hold(owner_id, tournament_id, now_ms, most):
            return
        held = self.open.held(owner_id)
        self.open.release(
            owner_id, *(each for each in held if self._is_done(owner_id, each, now_ms - held[each]))
        )
        if not self.open.hold(owner_id, tournament_id, now_ms, most):
            raise Refusal(
                Code.LIMIT_REACHED, f"The limit is {most} tournaments at once, entered or organised."
            )

    def _is_done(self, owner_id: str, tournament_id: str, asked_ms_ago: int) -> bool:
        loaded = self.sound(tournament_id)
        if loaded is None or owner_id not in (loaded.state.terms.organiser_id, *loaded.state.players):
            return asked_ms_ago > _UNTAKEN_MS
        state = loaded.state
        return state.over or not (state.is_active(owner_id) or owner_id == state.terms.organiser_id)


def _key(owner: str) -> str:
    return f"nl:tournaments:{{{owner}}}"
