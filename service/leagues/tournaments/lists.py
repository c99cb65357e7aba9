"""Which tournaments each player and app has. All of it is derived from the chains."""

from collections.abc import Callable, Iterator

import orjson

from ninelives.events.store import keys
from ninelives.events.store.bounded_sets import BoundedSets
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.store.node import Command
from ninelives.events.terms import Visibility
from ninelives.projections.stored.generation import TIME_DIGITS, by_time
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.pages import batches, whole_page
from ninelives.service.games.failures import report_damage
from ninelives.service.leagues.tournaments.events import Terms
from ninelives.service.leagues.tournaments.repository import Loaded, TournamentRepository
from ninelives.service.leagues.tournaments.summary import TournamentSummary, summary_of
from ninelives.service.refusals import Code, Refusal

MAX_OPEN_TOURNAMENTS, MAX_OPEN_TOURNAMENTS_OF_AN_APP = 50, 1_000
EVERY = "every"
# A place that was asked for this long ago and is not taken belongs to a request that died.
_UNTAKEN_MS = 30_000


def public_list(app_id: str | None) -> str:
    return f"public:{app_id or ''}"


class TournamentLists:
    def __init__(self, store: Store, repository: TournamentRepository, clock: Clock) -> None:
        self._store = store
        self._repository = repository
        self._clock = clock
        self.open = BoundedSets(store, "open-tournaments")

    def hold_for_organiser(self, tournament_id: str, terms: Terms) -> None:
        most = MAX_OPEN_TOURNAMENTS_OF_AN_APP if terms.organiser_id == terms.app_id else MAX_OPEN_TOURNAMENTS
        self._hold(terms.organiser_id, tournament_id, most)

    def add_player(self, loaded: Loaded, player_id: str) -> None:
        self._hold(player_id, loaded.state.id, MAX_OPEN_TOURNAMENTS)
        self._store.write("ZADD", _key(player_id), 0, by_time(loaded.state.created_ms, loaded.state.id))

    def update(self, loaded: Loaded) -> None:
        """Lists a tournament for all its owners. One that is over frees their places, and is summarised."""
        state, terms = loaded.state, loaded.state.terms
        member, people = by_time(state.created_ms, state.id), {terms.organiser_id, *state.players}
        owners = filter(None, {EVERY, terms.app_id, *people})
        commands: list[Command] = [("ZADD", _key(each), 0, member) for each in owners]
        if terms.visibility is Visibility.PUBLIC:
            public = _key(public_list(terms.app_id))
            commands.append(("ZREM", public, member) if state.cancelled else ("ZADD", public, 0, member))
        if state.over:
            commands += [("ZREM", self.open.key(each), state.id) for each in people]
            packed = orjson.dumps(tuple(summary_of(loaded)))
            commands.append(("HSET", _summaries_key(state.id), state.id, packed))
        self._store.batch(commands)

    def page(
        self, owner: str, paging: Paging, wanted: Callable[[TournamentSummary], bool]
    ) -> Page[TournamentSummary]:
        """Gives a whole page of those that are wanted, newest first. It needs no archive."""

        def found() -> Iterator[tuple[str, TournamentSummary]]:
            for members in batches(self._store, _key(owner), paging, newest_first=True):
                ids = [member[TIME_DIGITS:] for member in members]
                stored = self._store.batch([("HGET", _summaries_key(each), each) for each in ids])
                for member, tournament_id, packed in zip(members, ids, stored, strict=True):
                    summary = (
                        TournamentSummary(*orjson.loads(packed)) if packed else self._summary(tournament_id)
                    )
                    if summary and wanted(summary):
                        yield member, summary

        return whole_page(found(), paging)

    def all_of(self, owner: str) -> Iterator[Loaded]:
        members = self._store.call("ZRANGE", _key(owner), 0, -1)
        return filter(None, (self.find_undamaged(member[TIME_DIGITS:].decode()) for member in members))

    def rebuild(self) -> None:
        """Derives the lists afresh, and has a worker look at each tournament, which sets when it is due."""
        for loaded in filter(None, map(self.find_undamaged, set(self._repository.ids()))):
            state = loaded.state
            self.update(loaded)
            if not state.over:
                self.open.hold_for_all([state.terms.organiser_id, *state.active], state.id, state.created_ms)
            self._repository.wake(loaded)

    def find_undamaged(self, tournament_id: str) -> Loaded | None:
        """Loads a tournament, unless it is damaged: one must not stop a list of many."""
        try:
            return self._repository.find(tournament_id)
        except Damaged as damage:
            report_damage(damage)
            return None

    def _summary(self, tournament_id: str) -> TournamentSummary | None:
        loaded = self.find_undamaged(tournament_id)
        return summary_of(loaded) if loaded else None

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
        loaded = self.find_undamaged(tournament_id)
        if loaded is None or owner_id not in (loaded.state.terms.organiser_id, *loaded.state.players):
            return asked_ms_ago > _UNTAKEN_MS
        state = loaded.state
        return state.over or not (state.is_active(owner_id) or owner_id == state.terms.organiser_id)


def _summaries_key(tournament_id: str) -> str:
    """Names the hash of summaries, by id, of a partition's tournaments that are over."""
    return f"nl:{{p{keys.partition_of(tournament_id)}}}:tournament-summaries"


def _key(owner: str) -> str:
    return f"nl:tournaments:{{{owner}}}"
