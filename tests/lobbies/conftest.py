from dataclasses import replace

import pytest

from ninelives.events.game import NO_STAKES
from ninelives.events.seeds import hash_of_seed
from ninelives.events.terms import Visibility
from ninelives.service.idempotency import Reservation
from ninelives.service.rules import commands as do
from ninelives.service.rules.terms import options_for
from ninelives.service.settings import read_settings
from ninelives.service.wiring import Services
from tests.support.processes import SIGNING_KEY, Redis, variables


class Clock:
    def __init__(self):
        self.at_ms = 1_600_000_000_000

    def now_ms(self):
        return self.at_ms

    def lead_ms(self):
        return 0

    def catch_up(self, seen_ms):
        pass

    def sync(self):
        pass


class Room:
    """The use cases on an empty Redis. Time stands still until `wait`, which does a worker's part."""

    def __init__(self, redis):
        redis.ask("FLUSHALL")
        self.clock, self._lobbies, self._seeds = Clock(), {}, {}
        settings = read_settings({"REDIS_URL": redis.url, **variables(signing_key=SIGNING_KEY)})
        self.wired = Services(settings, clock=self.clock)
        self.wired.check_in()
        self.wired.games.on_append = self._appended

    def players(self, count):
        return [self.wired.players.sign_up(f"Player {each}")[0] for each in range(count)]

    def queue(self, who, seats=2, *, key=None, bots_after_ms=None, rated=False, sealed=False, **options):
        seed_hash = self.seal() if sealed else None
        terms = self._terms(seats, options, seed_hash=seed_hash, stakes=replace(NO_STAKES, rated=rated))
        join, reservation = do.Join(who.id, seed_hash=seed_hash), self._key(key and f"{who.id} {key}")
        return self.wired.quick_match.ask(who, terms, join, bots_after_ms, reservation, self.now).state

    def host(self, players, seats=5, public=False, **options):
        terms = self._terms(seats, options, visibility=Visibility.PUBLIC if public else Visibility.PRIVATE)
        table = self.wired.lobbies.create(players[0], terms, self._key(None)).state
        for guest in players[1:]:
            self.join(guest, table)
        return self.look(table)

    def join(self, who, table):
        return self.wired.lobbies.join(who, table.id, table.invite_code, self.now).state

    def start(self, who, table):
        return self.wired.lobbies.start(who, table.id, None, self.now).state

    def played(self, players):
        """A game of these players that is over."""
        game = self.start(players[0], self.host(players))
        for each in players[1:]:
            self.wired.playing.concede(each, game.id, self.now)
        return game

    def rematch(self, who, game):
        return self.wired.rematches.ask(who, game.id, do.Join(who.id), self.now).state

    def seal(self):
        seed = f"{len(self._seeds):032x}"
        self._seeds[hash_of_seed(seed)] = seed
        return hash_of_seed(seed)

    def reveal(self, who, table):
        state = self.look(table)
        seed = self._seeds[state.players[state.seat_of(who.id)].seed_hash]
        return self.wired.lobbies.reveal(who, table.id, seed, self.seal(), self.now).state

    def block(self, who, other):
        self.wired.blocks.block(who.id, other.id, self.now)
        self.wired.waits.after_block(who.id, other.id)

    def request(self, who):
        """Any request, as its web process notes it."""
        connections = self.wired.hub.connections
        connections.flush()
        connections.saw(who.id)
        connections.flush()

    def wait(self, ms):
        until_ms, games = self.now + ms, self.wired.games
        while self._lobbies and (due_ms := min(self._lobbies.values())) <= until_ms:
            self.clock.at_ms = max(self.now, due_ms)
            game = games.get(min(self._lobbies, key=self._lobbies.get))
            if self.now >= game.state.deadline_ms:
                games.run(game.state.id, lambda _: do.Expire(), game.state.deadline_ms)
                continue
            next_ms = self.wired.matchmaker.attend(game)
            if self.look(game.state).version == game.state.version:
                assert next_ms > self.now
                self._lobbies[game.state.id] = next_ms
        self.clock.at_ms = until_ms

    @property
    def now(self):
        return self.clock.at_ms

    def look(self, table):
        return self.wired.games.get(table.id).state

    def seated(self, table):
        """The table's status, then the ids of its people."""
        state = self.look(table)
        return (state.status, *state.people)

    def last_event(self, table):
        return self.wired.games.get(table.id).tail[-1]

    def _appended(self, game_id, game):
        self._lobbies.pop(game_id, None)
        if game.state.status == "lobby":
            self._lobbies[game_id] = self.wired.games.timeouts.due(game.state).at_ms

    def _terms(self, seats, options, **terms):
        version = options.pop("rules_version", self.wired.seating.newest_rules)
        return do.Create((), seats, options=options_for(options, version), rules_version=version, **terms)

    def _key(self, name):
        return Reservation(self.wired.reservations, name)


@pytest.fixture(scope="package")
def bare_redis(tmp_path_factory):
    redis = Redis(tmp_path_factory.mktemp("lobbies"), "--appendonly", "no")
    yield redis
    redis.kill()


@pytest.fixture
def room(bare_redis):
    room = Room(bare_redis)
    yield room
    room.wired.store.close()
